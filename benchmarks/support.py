"""What several benchmarks use."""

import os
from collections.abc import Iterator
from pathlib import Path
from random import Random

from corpus_files import Pair, read_corpus
from dataset_builders.mixing.exemplars import nearest_exemplars
from dataset_builders.parse_cache import ParseCache
from syntax_parsers import Parse, Parser, load_parser, split_words
from syntax_trees import DependencyTree, read_tree
from syntax_trees.text_files import read_lines

TRAINING_PAIRS = {"qqp-pos": "qqp-pos/train.tsv.gz", "paranmt-small": "paranmt-5m-sample/pairs.tsv.gz"}
POOL = 20_000


def data(name: str) -> Path:
    return Path(os.environ["SCPG_DATA"], name)


def lines(path: Path) -> list[str]:
    return [line.strip() for line in read_lines(path)]


def pairs_of(corpus: str, split: str) -> tuple[list[str], list[str]]:
    return lines(data(f"{corpus}/{split}.src.txt")), lines(data(f"{corpus}/{split}.ref.txt"))


class Remembering(Parser):
    """A parser whose parses are kept in a folder."""

    def __init__(self, name: str, folder: Path) -> None:
        self.cache = ParseCache(folder / ".parses", load_parser(name))

    @property
    def signature(self) -> str:
        return self.cache.parser.signature

    def parse_words(self, sentences: list[tuple[str, ...]]) -> Iterator[Parse]:
        rows = self.cache.parse_many(map(" ".join, sentences))
        for row in (rows[" ".join(words)] for words in sentences):
            tree = read_tree(row["tree"])
            yield Parse(tree, DependencyTree(*map(tuple, (row["tokens"], row["heads"], row["relations"], tree.tags()))))


def mined_exemplars(corpus: str, sources: list[str], references: list[str], parser: Parser) -> list[str]:
    """For each reference the nearest tree among `POOL` training sentences and the other references."""
    training = (pair for pair in read_corpus(data(TRAINING_PAIRS[corpus])) if isinstance(pair, Pair))
    pool = sorted({text for pair in training for text in pair[:2] if "<UNK>" not in text})
    pool = Random(0).sample(pool, min(POOL, len(pool)))
    sources, references, pool = (
        [" ".join(split_words(text, True)) for text in texts] for texts in (sources, references, pool)
    )
    texts = [*references, *pool]
    trees = {text: str(parse.tree) for text, parse in zip(texts, parser.parse(texts, pretokenized=True), strict=True)}
    found = nearest_exemplars(list(zip(sources, references, strict=True)), trees, Random(0))
    return [exemplar or pool[0] for exemplar in found]
