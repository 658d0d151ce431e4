"""Triplet mining beside RapidFuzz's scan, on QQP-Pos and on a tenth of it. The distances must be equal.

Every pair gets an exemplar. Our time is all of `mine`: reading the trees, the index, the search and the card's
statistics. The scan's time is `cdist` alone, on a random sample of the pairs.
FOLDER keeps the parses between runs.

    python benchmarks/mining.py FOLDER
"""

import os
import shutil
import sys
from collections import Counter
from pathlib import Path
from random import Random
from time import perf_counter

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from dataset_builders import TRIPLETS, Corpus, DataSettings, ParsedCorpus, parse_corpus, read_corpus
from dataset_builders.mining import mine, mined_exemplars
from dataset_builders.plan_pairs import SOURCE, TARGET
from dataset_builders.storage import MAY_BE_EXEMPLAR
from syntax_parsers import load_parser
from syntax_trees import read_tree, template

SCANNED_PAIRS = 2000
SETTINGS = DataSettings(datasets=(TRIPLETS,), min_ted_quantile=0)


def scan(parsed: ParsedCorpus) -> tuple[float, float]:
    """Check the sample. Return the pairs a second against all sentences, and against those of a fitting length."""
    everyone, letters = np.arange(parsed.plan.sentences), {}
    shapes, bags, lengths = [], [], []
    for tree in map(read_tree, parsed.look_up(everyone, "tree")):
        tokens = str(template(tree, None)).replace("(", " ( ").replace(")", " ) ").split()
        shapes.append("".join(letters.setdefault(token, chr(len(letters))) for token in tokens))
        bags.append(Counter(word.lower() for word in tree.words() if any(map(str.isalnum, word))))
        lengths.append(len(tree.words()))
    shapes, lengths = np.array(shapes, object), np.array(lengths)
    pool = np.flatnonzero(np.array(parsed.look_up(everyone, "roles")) & MAY_BE_EXEMPLAR)
    found = np.concatenate([mined_exemplars(parsed, shard) for shard in parsed.shards(parsed.plan.pairs)])
    rows = Random(0).sample(range(len(found)), SCANNED_PAIRS)
    sources, targets = parsed.pairs()[rows][:, [SOURCE, TARGET]].T

    def timed(queries: np.ndarray, choices: np.ndarray) -> tuple[np.ndarray, float]:
        start = perf_counter()
        table = cdist(shapes[queries], shapes[choices], scorer=Levenshtein.distance, dtype=np.int16, workers=-1)
        return table, perf_counter() - start

    table, whole = timed(targets, pool)
    for distances, source, target, ours in zip(table, sources, targets, found[rows], strict=True):
        near = np.flatnonzero(abs(lengths[pool] - lengths[target]) <= SETTINGS.length_window)
        allowed = (
            distances[at]
            for at in near[distances[near].argsort()]
            if all(
                4 * (bags[pool[at]] & bags[x]).total() <= (bags[pool[at]] + bags[x]).total() for x in (source, target)
            )
        )
        assert next(allowed, None) == (Levenshtein.distance(shapes[ours], shapes[target]) if ours >= 0 else None)
    windowed = sum(
        timed(targets[lengths[targets] == size], pool[abs(lengths[pool] - size) <= SETTINGS.length_window])[1]
        for size in set(lengths[targets])
    )
    return SCANNED_PAIRS / whole, SCANNED_PAIRS / windowed


def main(folder: str) -> None:
    pairs, parser = list(read_corpus(Path(os.environ["SCPG_DATA"]) / "qqp-pos/train.tsv.gz")), load_parser()
    print(f"{parser.signature}, {os.cpu_count()} cores")
    print("| pairs | seconds | pairs a second | scan | scan within the length window |")
    for size in (100, len(pairs) // 10, len(pairs)):  # the first loads the compiled code
        parsed = parse_corpus(Corpus.of(Random(0).sample(pairs, size)), parser, folder, SETTINGS, pretokenized=True)
        start = perf_counter()
        mined = mine(parsed)
        seconds = perf_counter() - start
        if size > SCANNED_PAIRS:
            speeds = " | ".join(f"{speed:,.0f}" for speed in (parsed.plan.pairs / seconds, *scan(parsed)))
            print(f"| {parsed.plan.pairs:,} | {seconds:.2f} | {speeds} |", flush=True)
        shutil.rmtree(parsed.folder)
    print(f"The distances are equal. Exemplars: {mined.statistics}")


if __name__ == "__main__":
    main(*sys.argv[1:])
