"""Find the sentence whose shape is nearest to another's. The distances are those of a full scan.

Equal shapes are compared once. The sizes of two shapes and the counts of their labels give a lower
bound of their distance, and a candidate whose bound reaches the best distance so far is passed over.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from dataset_builders.levenshtein import LANES, START, VALUE, Tokens, prepare, within
from dataset_builders.shapes import CLOSE, Shapes

Ints = NDArray[np.int64]

_COUNTED_LABELS = 128
_MOST = 127
_LIKELY = 2
_QUERIES_A_JOB = 256
_FAR = 1 << 20


class _Groups(NamedTuple):
    """Sentences of one length and shape form a group. Groups are sorted by their nodes, then by length."""

    members: Ints
    member_starts: Ints
    tokens: Tokens
    starts: Ints
    keys: Ints
    """`nodes * _FAR + length`."""
    counts: NDArray[np.uint8]
    """By label, then by group. Labels past `_COUNTED_LABELS` share rows, which only loosens the bound."""
    most_nodes: int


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
def _lacking(counts: NDArray[np.uint8], wanted: NDArray[np.uint8], low: int, high: int) -> NDArray[np.uint8]:
    """For each group, how many of the wanted labels it lacks. A sum that overflows is smaller, so still a bound."""
    lacking = np.zeros(high - low, np.uint8)
    for label in range(len(wanted)):
        if wanted[label]:
            count, row = wanted[label], counts[label, low:high]
            for at in range(len(row)):
                lacking[at] += np.uint8(count - min(count, row[at]))
    return lacking


@numba.njit(cache=True, nogil=True)
def _choose(values: NDArray[np.uint8], least: int, most: int, turn: int) -> Ints:
    """The places of the values within the limits, starting at a turn of the array."""
    chosen, count = np.empty(len(values) + 1, np.int64), np.uint64(0)
    for start, end in ((turn, len(values)), (0, turn)):
        for at in range(start, end):
            chosen[count] = at
            count += np.uint64(np.uint64(values[np.uint64(at)] - least) < np.uint64(max(most - least + 1, 0)))
    return chosen[:count]


@numba.njit(cache=True, nogil=True)
def _nearest(shapes: Shapes, groups: _Groups, query: Ints, alphabet: int, window: int, max_overlap: float) -> tuple:
    source, target, floor, draw = query
    shape = shapes.tokens[shapes.starts[target] : shapes.starts[target + 1]]
    (pattern, lanes), size, starts = prepare(shape, alphabet), len(shape), groups.starts
    wanted = _count_labels(shape, np.array([0, size])).ravel()
    found, best = -1, _FAR
    for step in range(2 * max(size // 3, groups.most_nodes) + 2):
        # The first two steps have the target's size, and try the likeliest groups first. Then sizes spread out.
        more = step // 2 * (1 if (step + draw) % 2 else -1)
        enough = max(3 * abs(more), floor)  # a node is three tokens
        if best <= enough:
            break
        key = (size // 3 + more) * _FAR + shapes.lengths[target]
        low, high = np.searchsorted(groups.keys, key - window), np.searchsorted(groups.keys, key + window + 1)
        least, most = _LIKELY + 1 if step == 1 else 0, best - 1 - max(3 * more, -2 * more) if step else _LIKELY
        chosen = _choose(_lacking(groups.counts, wanted, low, high), least, most, draw % max(high - low, 1))
        for done in range(0, len(chosen), LANES):
            if best <= enough:
                break
            used = min(len(chosen) - done, LANES)
            for lane in range(used):
                lanes[START, lane] = starts[low + chosen[done + lane]]
            for lane in range(within(pattern, size, lanes, used, groups.tokens, size + 3 * more, best - 1)):
                if floor <= np.int64(lanes[VALUE, lane]) < best:
                    group = np.searchsorted(starts, np.int64(lanes[START, lane]))
                    members = groups.members[groups.member_starts[group] : groups.member_starts[group + 1]]
                    member = _allowed(shapes, members, source, target, draw, max_overlap)
                    if member >= 0:
                        found, best = member, int(np.int64(lanes[VALUE, lane]))
    return found, best if found >= 0 else -1


@numba.njit(cache=True, nogil=True)
def _search(shapes: Shapes, groups: _Groups, queries: Ints, alphabet: int, window: int, max_overlap: float) -> Ints:
    found = np.empty((len(queries), 2), np.int64)
    for at in range(len(queries)):
        found[at, 0], found[at, 1] = _nearest(shapes, groups, queries[at], alphabet, window, max_overlap)
    return found


class ShapeIndex:
    def __init__(self, shapes: Shapes, candidates: Ints, window: int, max_overlap: float) -> None:
        """An exemplar is one of `candidates`, within `window` words of the target's length."""
        self.shapes, self.window, self.max_overlap = shapes, window, max_overlap
        self._alphabet = int(shapes.tokens.max()) + 1
        members: dict[tuple[int, bytes], list[int]] = {}
        keys = np.diff(shapes.starts) // 3 * _FAR + shapes.lengths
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
            int(np.diff(starts).max(initial=0)) // 3,
        )

    def search(self, sources: Ints, targets: Ints, draws: Ints, floors: Ints | None = None) -> tuple[Ints, Ints]:
        """Each pair's exemplar and its distance to the target; -1 for both where there is none.

        The exemplar is the nearest that is at least the pair's floor away, and shares few enough words
        with both sides. The pair's draw, a random number, breaks ties.
        """
        queries = np.column_stack([sources, targets, np.zeros_like(draws) if floors is None else floors, draws])
        order = np.argsort(self.shapes.sizes(targets), kind="stable")  # neighbours use the same memory

        def work(rows: Ints) -> Ints:
            return _search(self.shapes, self._groups, queries[rows], self._alphabet, self.window, self.max_overlap)

        found = np.empty((len(queries), 2), np.int64)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            found[order] = np.concatenate(list(pool.map(work, np.array_split(order, len(order) // _QUERIES_A_JOB + 1))))
        return found[:, 0], found[:, 1]
