"""Find the sentence whose shape is nearest to another's. The distances are those of a full scan.

Equal shapes are compared once. The counts of two shapes' labels give a lower bound of their distance,
so candidates are tried in the order of that bound, until it reaches the best distance found.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from dataset_builders.levenshtein import Tokens, distance, pattern_of
from dataset_builders.shapes import CLOSE, Shapes

Ints = NDArray[np.int64]

_COUNTED_LABELS = 128
_MOST = 127
_QUERIES_A_JOB = 256
_FAR = 1 << 20


class _Groups(NamedTuple):
    """Sentences of one length and shape form a group. Groups are sorted by length, then by size."""

    members: Ints
    member_starts: Ints
    tokens: Tokens
    starts: Ints
    keys: Ints
    """`length * _FAR + nodes`."""
    counts: NDArray[np.uint8]
    """By label, then by group. Labels past `_COUNTED_LABELS` share rows, which only loosens the bound."""


@numba.njit(cache=True, nogil=True)
def _count_labels(tokens: Tokens, starts: Ints) -> NDArray[np.uint8]:
    counts = np.zeros((_COUNTED_LABELS, len(starts) - 1), np.uint8)
    for group in range(len(starts) - 1):
        for token in tokens[starts[group] : starts[group + 1]]:
            if token > CLOSE and counts[token % _COUNTED_LABELS, group] < _MOST:
                counts[token % _COUNTED_LABELS, group] += 1
    return counts


@numba.njit(cache=True, nogil=True)
def _overlap(shapes: Shapes, a: int, b: int) -> float:
    """Bag-of-words F1."""
    i, end_a, j, end_b = shapes.bag_starts[a], shapes.bag_starts[a + 1], shapes.bag_starts[b], shapes.bag_starts[b + 1]
    total, shared = end_a - i + end_b - j, 0
    while i < end_a and j < end_b:
        x, y = shapes.bags[i], shapes.bags[j]
        shared, i, j = shared + (x == y), i + (x <= y), j + (y <= x)
    return 2 * shared / max(total, 1)


@numba.njit(cache=True, nogil=True)
def _allowed(shapes: Shapes, members: Ints, source: int, target: int, draw: int, max_overlap: float) -> int:
    for step in range(len(members)):
        member = members[(draw + step) % len(members)]
        if max(_overlap(shapes, member, source), _overlap(shapes, member, target)) <= max_overlap:
            return member
    return -1


@numba.njit(cache=True, nogil=True)
def _lacking(counts: NDArray[np.uint8], wanted: NDArray[np.uint8], low: int, high: int, out: NDArray[np.uint8]) -> None:
    """For each group, how many of the wanted labels it lacks. A sum that overflows is smaller, so still a bound."""
    part = out[low:high]
    part[:] = 0
    for label in range(len(wanted)):
        if count := wanted[label]:
            row = counts[label, low:high]
            for at in range(len(row)):
                part[at] += np.uint8(count - min(count, row[at]))


@numba.njit(cache=True, nogil=True)
def _search(shapes: Shapes, groups: _Groups, queries: Ints, alphabet: int, window: int, max_overlap: float) -> Ints:
    found = np.full((len(queries), 2), -1, np.int64)
    lacking = np.empty(len(groups.keys), np.uint8)
    tokens, starts = groups.tokens, groups.starts
    for at in range(len(queries)):
        source, target, floor, draw = queries[at]
        shape = shapes.tokens[shapes.starts[target] : shapes.starts[target + 1]]
        pattern, size, length = pattern_of(shape, alphabet), len(shape), shapes.lengths[target]
        wanted = _count_labels(shape, np.array([0, size]))[:, 0].copy()
        runs = []
        best, bound = _FAR, 0
        first, last = np.searchsorted(groups.keys, np.array([length - window, length + window + 1]) * _FAR)
        left = last - first
        while left and max(bound, floor) < best:
            # A node more or less costs three edits, so other sizes join the search as the bound grows.
            if bound % 3 == 0:
                for more in range(-(bound // 3), bound // 3 + 1, max(2 * (bound // 3), 1)):
                    for words in range(length - window, length + window + 1):
                        key = words * _FAR + max(size // 3 + more, 0)
                        low, high = np.searchsorted(groups.keys, key), np.searchsorted(groups.keys, key + 1)
                        if low < high:
                            _lacking(groups.counts, wanted, low, high, lacking)
                            runs.append((low, high, 3 * more if more > 0 else -2 * more, bound))
            for turn in range(len(runs)):
                low, high, fixed, opened = runs[(draw + turn) % len(runs)]
                most, middle = bound - fixed, low + draw % (high - low)
                least = 0 if opened == bound else most
                for step in range(high - low):
                    group = np.uint64(middle + step if middle + step < high else middle + step - (high - low))
                    if least <= lacking[group] <= most:
                        left -= 1
                        edits = distance(pattern, size, tokens, starts[group], starts[group + np.uint64(1)], best - 1)
                        if floor <= edits < best:
                            members = groups.members[
                                groups.member_starts[group] : groups.member_starts[group + np.uint64(1)]
                            ]
                            if (member := _allowed(shapes, members, source, target, draw, max_overlap)) >= 0:
                                found[at, 0], found[at, 1], best = member, edits, edits
                                if best <= max(bound, floor):
                                    break
                if best <= max(bound, floor):
                    break
            bound += 1
    return found


class ShapeIndex:
    def __init__(self, shapes: Shapes, candidates: Ints, window: int, max_overlap: float) -> None:
        """An exemplar is one of `candidates`, within `window` words of the target's length."""
        self.shapes, self.window, self.max_overlap = shapes, window, max_overlap
        self._alphabet = int(shapes.tokens.max()) + 1
        members: dict[tuple[int, bytes], list[int]] = {}
        keys = shapes.lengths * _FAR + np.diff(shapes.starts) // 3
        for sentence, key in zip(candidates.tolist(), keys[candidates].tolist(), strict=True):
            members.setdefault((key, shapes.shape(sentence).tobytes()), []).append(sentence)
        order = sorted(members)
        tokens = np.frombuffer(bytearray().join(shape for _, shape in order), np.uint16)
        starts = np.cumsum([0, *(len(shape) // 2 for _, shape in order)])
        self._groups = _Groups(
            np.array([sentence for group in order for sentence in members[group]], np.int64),
            np.cumsum([0, *(len(members[group]) for group in order)]),
            tokens,
            starts,
            np.array([key for key, _ in order], np.int64),
            _count_labels(tokens, starts),
        )

    def search(self, sources: Ints, targets: Ints, draws: Ints, floors: Ints | None = None) -> tuple[Ints, Ints]:
        """Each pair's exemplar and its distance to the target; -1 for both where there is none.

        The exemplar is the nearest that is at least the pair's floor away, and shares few enough words
        with both sides. The pair's draw, a random number, breaks ties.
        """
        queries = np.column_stack([sources, targets, np.zeros_like(draws) if floors is None else floors, draws])
        order = np.argsort(self.shapes.lengths[targets], kind="stable")  # neighbours use the same memory

        def work(rows: Ints) -> Ints:
            return _search(self.shapes, self._groups, queries[rows], self._alphabet, self.window, self.max_overlap)

        found = np.empty((len(queries), 2), np.int64)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            found[order] = np.concatenate(list(pool.map(work, np.array_split(order, len(order) // _QUERIES_A_JOB + 1))))
        return found[:, 0], found[:, 1]
