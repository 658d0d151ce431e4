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


def _read(corpus: Corpus, planner: Planner) -> tuple[Ints, Ints, Ints]:
    """Store the usable pairs. Return the draws of their three sentences, their splits, and a hash of their text."""
    draws, splits, hashes = array("q"), array("q"), array("q")

    def usable() -> Iterator[tuple[object, ...]]:
        for entry in corpus:
            if isinstance(entry, Skipped):
                planner.skip(entry)
                continue
            assert isinstance(entry, Pair)
            texts = [entry.source, entry.target, *filter(None, [entry.exemplar])]
            flaw = next(filter(None, (planner.flaw(text, planner.pretokenized) for text in texts)), None)
            mine, split = [*map(planner.draw, texts), -1][:3], split_number(entry.split)
            if not flaw and split == TRAIN and mine[SOURCE] == mine[TARGET]:
                flaw = "target equals source"
            if flaw:
                planner.skip(_skipped(entry, flaw))
            else:
                draws.extend(mine)
                splits.append(split)
                hashes.append(text_key("\t".join(texts).lower()))
                yield entry

    planner.database.execute(f"CREATE TABLE pairs ({', '.join(Pair._fields)})")
    planner.database.executemany("INSERT INTO pairs VALUES (?, ?, ?, ?, ?, ?)", usable())
    return np.array(draws).reshape(-1, 3), np.array(splits), np.array(hashes)


def _without_repeats(hashes: Ints, splits: Ints) -> Ints:
    """The pairs to keep. The user's own held-out rows stay exactly as they are."""
    training = np.flatnonzero(splits == TRAIN)
    firsts = training[np.unique(hashes[training], return_index=True)[1]]
    return np.sort(np.concatenate([firsts, np.flatnonzero(splits != TRAIN)]))


def _lacking_their_reverse(same: Ints, training: Ints) -> Ints:
    sources, targets, count = same[training, SOURCE], same[training, TARGET], same.max(initial=0) + 1
    return training[~np.isin(targets * count + sources, sources * count + targets)]


def _roles(same: Ints, splits: Ints, held_out: np.ndarray, is_own: np.ndarray) -> Ints:
    """The exemplars of the user's own held-out rows belong to those splits too, and so are not mined."""
    barred = held_out | np.isin(same, same[is_own, EXEMPLAR])
    roles = (1 << splits)[:, None] | np.where(barred, 0, MAY_BE_EXEMPLAR)
    roles[:, EXEMPLAR] = 0
    return roles


def _order(splits: Ints, own: list[int], seed: int) -> Ints:
    """By split. The user's own splits keep their order, and ours are shuffled."""
    shuffled = np.random.default_rng(seed).permutation(len(splits))
    keeps_order = np.isin(splits, [*own, TRAIN] if own else [])
    return np.lexsort([np.where(keeps_order, np.arange(len(splits)), shuffled), splits])


def _write_sentences(planner: Planner, is_kept: np.ndarray, roles: Ints) -> Ints:
    """Shard the distinct sentences of the kept pairs. Return each pair's three numbers of sentences."""
    numbers = np.full(roles.shape, -1)

    def occurrences() -> Iterator[tuple[int, str, int, int]]:
        for at, row in enumerate(planner.database.execute("SELECT * FROM pairs ORDER BY rowid")):
            pair = Pair._make(row)
            if is_kept[at]:
                sides = {SOURCE: pair.source, TARGET: pair.target, EXEMPLAR: pair.exemplar}
                yield from ((text_key(text), text, at, side) for side, text in sides.items() if text)
            else:
                planner.skip(_skipped(pair, "repeated pair"))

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
    draws, splits, hashes = _read(corpus, planner)
    # Sentences that count as the same get one number, and the numbers are in the seed's random order.
    same = np.unique(draws, return_inverse=True)[1].reshape(draws.shape)
    is_own, rows = splits != TRAIN, _without_repeats(hashes, splits)
    own, kept = np.unique(splits[is_own]).tolist(), len(rows)
    if planner.settings.both_directions:
        turned = _lacking_their_reverse(same, rows[~is_own[rows]])
        rows = np.concatenate([rows, turned[draws[turned, EXEMPLAR] < 0]])
    sizes = splits_to_draw(int((~is_own[rows]).sum()), own, planner.settings)
    splits[rows] = hold_out_pairs(same[rows, :2], splits[rows], sizes)

    held_out = np.isin(same, same[splits != TRAIN, :2])
    numbers = _write_sentences(planner, np.isin(np.arange(len(splits)), rows), _roles(same, splits, held_out, is_own))
    numbers[held_out[:, EXEMPLAR] & (splits == TRAIN), EXEMPLAR] = -1  # a mined one takes its place

    pairs = np.column_stack([numbers[rows], splits[rows]])
    pairs[kept:, [SOURCE, TARGET]] = pairs[kept:, [TARGET, SOURCE]]
    np.save(planner.folder / PAIRS_FILE, pairs[_order(splits[rows], own, planner.seed)].astype(np.int32))
    planner.plan.pairs, planner.plan.own_splits = len(rows), [SPLITS[split] for split in own]
    planner.plan.overlap = pair_overlap(same[rows, :2], splits[rows])
