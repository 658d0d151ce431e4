"""Filter and split pairs, and shard their sentences. Memory holds a few numbers for each pair, and no text."""

from array import array
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np

from corpus_files import SPLITS, Corpus, Pair, Skipped
from dataset_builders.plan import Planner
from dataset_builders.splits import TRAIN, Ints, hold_out_pairs, pair_overlap, split_number, splits_to_draw
from dataset_builders.storage import MAY_BE_EXEMPLAR, text_key

PAIRS_FILE = "pairs.npy"
# The columns of that file. The first three are numbers of sentences, and -1 where there is no exemplar.
SOURCE, TARGET, EXEMPLAR, SPLIT = range(4)


def _skipped(pair: Pair, reason: str) -> Skipped:
    return Skipped(pair.file, pair.row, reason, f"{pair.source}\t{pair.target}")


def _read(corpus: Corpus, planner: Planner) -> tuple[Ints, Ints]:
    """Store the usable pairs. Return the draws of their three sentences, and their splits."""
    draws, splits = array("q"), array("q")

    def usable() -> Iterator[tuple[object, ...]]:
        for entry in corpus:
            if isinstance(entry, Skipped):
                planner.skip(entry)
                continue
            assert isinstance(entry, Pair)
            texts = entry[:3] if entry.exemplar else entry[:2]
            flaw = next(filter(None, (planner.flaw(text, planner.pretokenized) for text in texts)), None)
            mine, split = [*map(planner.draw, texts), -1][:3], split_number(entry.split)
            if not flaw and split == TRAIN and mine[SOURCE] == mine[TARGET]:
                flaw = "target equals source"
            if flaw:
                planner.skip(_skipped(entry, flaw))
            else:
                draws.extend(mine)
                splits.append(split)
                yield entry

    planner.database.execute("CREATE TABLE pairs (source, target, exemplar, split, file, row)")
    planner.database.executemany("INSERT INTO pairs VALUES (?, ?, ?, ?, ?, ?)", usable())
    return np.array(draws).reshape(-1, 3), np.array(splits)


def _chosen(same: Ints, splits: Ints, has_exemplar: np.ndarray, both_directions: bool) -> tuple[Ints, Ints]:
    """The pairs to keep, and those to add reversed. The user's own held-out rows stay exactly as they are."""
    training = np.flatnonzero(splits == TRAIN)
    firsts = training[np.unique(same[training], axis=0, return_index=True)[1]]
    kept = np.sort(np.concatenate([firsts, np.flatnonzero(splits != TRAIN)]))
    turned = np.sort(firsts[~has_exemplar[firsts]]) if both_directions else firsts[:0]
    count = same.max(initial=0) + 1
    known = same[firsts, SOURCE] * count + same[firsts, TARGET]
    return kept, turned[~np.isin(same[turned, TARGET] * count + same[turned, SOURCE], known)]


def _write_sentences(planner: Planner, is_kept: np.ndarray, roles: Ints) -> Ints:
    """Shard the distinct sentences of the kept pairs. Return each pair's three numbers of sentences."""
    numbers = np.full(roles.shape, -1)

    def occurrences() -> Iterator[tuple[int, str, int, int]]:
        for at, row in enumerate(planner.database.execute("SELECT * FROM pairs ORDER BY rowid")):
            if is_kept[at]:
                yield from ((text_key(text), text, at, side) for side, text in enumerate(row[:3]) if text)
            else:
                planner.skip(_skipped(Pair(*row), "repeated pair"))

    def distinct() -> Iterator[dict[str, Any]]:
        rows = planner.database.execute("SELECT text, pair, side FROM sentences ORDER BY key, text")
        for number, (text, copies) in enumerate(groupby(rows, lambda row: row[0])):
            role = 0
            for _, pair, side in copies:
                numbers[pair, side] = number
                role |= int(roles[pair, side])
            yield {"text": text, "roles": role}

    planner.database.execute("CREATE TABLE sentences (key, text, pair, side)")
    planner.database.executemany("INSERT INTO sentences VALUES (?, ?, ?, ?)", occurrences())
    planner.write_shards(distinct())
    return numbers


def plan_pairs(corpus: Corpus, planner: Planner) -> None:
    draws, splits = _read(corpus, planner)
    # Sentences that count as the same get one number, and the numbers are in the seed's random order.
    same = np.unique(draws, return_inverse=True)[1].reshape(draws.shape)
    kept, turned = _chosen(same, splits, draws[:, EXEMPLAR] >= 0, planner.settings.both_directions)
    rows = np.concatenate([kept, turned])
    own = sorted(set(splits.tolist()) - {TRAIN})
    sizes = splits_to_draw(int((splits[rows] == TRAIN).sum()), own, planner.settings)
    splits[rows] = hold_out_pairs(same[rows, :2], splits[rows], sizes)

    split_of_rows = splits[rows]
    held_out = np.isin(same, same[rows[split_of_rows != TRAIN], :2])
    roles = (1 << splits)[:, None] | np.where(held_out, 0, MAY_BE_EXEMPLAR)
    roles[:, EXEMPLAR] = 0
    numbers = _write_sentences(planner, np.isin(np.arange(len(splits)), kept), roles)
    # The user's exemplar gives way to a mined one if our split moved it out of training.
    moved = np.isin(same[:, EXEMPLAR], same[rows[np.isin(split_of_rows, list(sizes))], :2])
    numbers[moved & (splits == TRAIN), EXEMPLAR] = -1

    pairs = np.column_stack([numbers[rows], split_of_rows])
    pairs[len(kept) :, :2] = pairs[len(kept) :, 1::-1]
    # The user's own splits keep their order, and ours are shuffled.
    shuffled = np.random.default_rng(planner.seed).permutation(len(rows))
    keeps_order = np.isin(split_of_rows, [*own, TRAIN] if own else [])
    order = np.lexsort([np.where(keeps_order, np.arange(len(rows)), shuffled), split_of_rows])
    np.save(planner.folder / PAIRS_FILE, pairs[order].astype(np.int32))
    planner.plan.pairs, planner.plan.own_splits = len(rows), [SPLITS[split] for split in own]
    planner.plan.overlap = pair_overlap(same[rows, :2], split_of_rows)
