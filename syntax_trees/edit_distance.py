"""Tree edit distance (Zhang and Shasha 1989), compiled and threaded. Insert, delete and relabel each cost 1."""

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
from numpy.typing import NDArray

from syntax_trees.errors import InputError
from syntax_trees.forest import CLOSE, Forest, Ints
from syntax_trees.tree import Tree

MAX_NODES = 2000

_PAIRS_A_THREAD = 256
_TOP = -1
_LABELS, _LEFT, _ROOTS, _STACK = range(4)


@numba.njit(cache=True, nogil=True)
def _lay_out(codes: Ints, height: int, deleted: int, mirrored: bool, out: Ints) -> tuple[int, int, int]:
    """Write a tree in post-order, under a dummy top: its labels, leftmost leaves and inner key roots.

    Return the number of nodes, the number of inner key roots, and the work that they will cause.
    """
    labels, left, roots, stack = out[_LABELS], out[_LEFT], out[_ROOTS], out[_STACK]
    size = depth = 0
    for step in range(len(codes)):
        code = codes[len(codes) - 1 - step] if mirrored else codes[step]
        if code < CLOSE:
            continue
        if (code == CLOSE) == mirrored:
            stack[depth], roots[depth] = size, code  # until the loop ends, `roots` holds the open labels
            depth += 1
        else:
            depth -= 1
            label = code if mirrored else roots[depth]
            if depth < height and label != deleted:
                labels[size], left[size] = label, stack[depth]
                size += 1
    labels[size], left[size] = _TOP, 0
    size += 1
    for node in range(size):
        stack[left[node]] = node
    count = work = 0
    for node in range(size):
        if stack[left[node]] == node and left[node] != node:
            roots[count] = node
            count += 1
            work += node - left[node] + 1
    return size, count, work


@numba.njit(cache=True, nogil=True)
def _leaf_distances(a: Ints, size_a: int, b: Ints, size_b: int, trees: Ints) -> None:
    """From a leaf to a subtree takes one edit for each node, less one if the subtree has the leaf's label."""
    for leaf in range(size_a):
        if a[_LEFT, leaf] == leaf:
            last_match = -1
            for node in range(size_b):
                if b[_LABELS, node] == a[_LABELS, leaf]:
                    last_match = node
                trees[leaf, node] = node - b[_LEFT, node] + (last_match < b[_LEFT, node])


@numba.njit(cache=True, nogil=True)
def _inner_distances(a: Ints, roots_a: int, b: Ints, roots_b: int, trees: Ints, forests: Ints) -> None:
    # Unsigned indices spare the check for negative ones.
    index = np.uint32
    for root_a in a[_ROOTS, :roots_a]:
        first_a = a[_LEFT, root_a]
        for root_b in b[_ROOTS, :roots_b]:
            first_b = b[_LEFT, root_b]
            for node_b in range(first_b, root_b + 2):
                forests[index(first_a), index(node_b)] = node_b - first_b
            for node_a in range(first_a, root_a + 1):
                i, before_a = index(node_a), index(a[_LEFT, node_a])
                below = index(node_a + 1)
                cost = node_a - first_a + 1
                forests[below, index(first_b)] = cost
                for node_b in range(first_b, root_b + 1):
                    j, beside = index(node_b), index(node_b + 1)
                    before_b = index(b[_LEFT, j])
                    cost = min(cost, forests[i, beside]) + 1
                    if before_a == first_a and before_b == first_b:
                        cost = min(cost, forests[i, j] + (a[_LABELS, i] != b[_LABELS, j]))
                        trees[i, j] = cost
                    else:
                        cost = min(cost, forests[before_a, before_b] + trees[i, j])
                    forests[below, beside] = cost


@numba.njit(cache=True, nogil=True)
def _distances(codes_a: Ints, codes_b: Ints, jobs: NDArray[np.int64], deleted: int, room: int) -> Ints:
    """Each job is the start, end and height of a tree in `codes_a`, then the same for `codes_b`."""
    layouts = np.empty((4, 4, room), np.int32)
    trees, forests = np.empty((room, room), np.int32), np.empty((room, room), np.int32)
    results = np.empty(len(jobs), np.int32)
    for at in range(len(jobs)):
        start_a, end_a, height_a, start_b, end_b, height_b = jobs[at]
        # Mirroring both trees keeps the distance, and right-branching trees are far cheaper mirrored.
        size_a, roots_a, work_a = _lay_out(codes_a[start_a:end_a], height_a, deleted, True, layouts[0])
        size_b, roots_b, work_b = _lay_out(codes_b[start_b:end_b], height_b, deleted, True, layouts[1])
        side = 0
        if work_a * work_b > 9 * size_a * size_b:
            _, plain_a, other_a = _lay_out(codes_a[start_a:end_a], height_a, deleted, False, layouts[2])
            _, plain_b, other_b = _lay_out(codes_b[start_b:end_b], height_b, deleted, False, layouts[3])
            if other_a * other_b < work_a * work_b:
                side, roots_a, roots_b = 2, plain_a, plain_b
        a, b = layouts[side], layouts[side + 1]
        _leaf_distances(a, size_a, b, size_b, trees)
        _leaf_distances(b, size_b, a, size_a, trees.T)
        _inner_distances(a, roots_a, b, roots_b, trees, forests)
        results[at] = trees[size_a - 1, size_b - 1]
    return results


def _forest(trees: Forest | Iterable[Tree]) -> Forest:
    return trees if isinstance(trees, Forest) else Forest.of(trees)


def _most_nodes(forest: Forest) -> int:
    counts = np.diff(np.concatenate([[0], np.cumsum(forest.codes >= 0)])[forest.offsets])
    if counts.max(initial=0) > MAX_NODES:
        raise InputError(
            f"row {counts.argmax() + 1}: a tree has {counts.max():,} nodes, and the limit is {MAX_NODES:,}"
        )
    return int(counts.max(initial=0))


def _run(a: Forest, b: Forest, jobs: NDArray[np.int64], delete: str | None) -> Ints:
    room = max(_most_nodes(a), _most_nodes(b)) + 2
    numbers = {label: number for number, label in enumerate(a.labels)}
    # The two entries at the end leave the negative codes as they are.
    renumber = np.array([*(numbers.setdefault(label, len(numbers)) for label in b.labels), -2, -1], np.int32)
    codes_b, deleted = renumber[b.codes], -1 if delete is None else numbers.get(delete, -1)
    threads = min(os.cpu_count() or 1, len(jobs) // _PAIRS_A_THREAD)
    if threads < 2:
        return _distances(a.codes, codes_b, jobs, deleted, room)
    with ThreadPoolExecutor(threads) as pool:
        parts = pool.map(lambda part: _distances(a.codes, codes_b, part, deleted, room), np.array_split(jobs, threads))
        return np.concatenate(list(parts))


def _spans(forest: Forest, heights: Ints | None = None) -> NDArray[np.int64]:
    return np.column_stack([forest.offsets[:-1], forest.offsets[1:], forest.depths if heights is None else heights])


def edit_distances(
    a: Forest | Iterable[Tree],
    b: Forest | Iterable[Tree],
    heights: tuple[Ints, Ints] | None = None,
    delete: str | None = None,
) -> Ints:
    """The distance of each tree of `a` to its partner in `b`.

    `heights` cuts each tree of each side first. Then nodes labelled `delete` go, and their children move up.
    """
    a, b = _forest(a), _forest(b)
    if len(a) != len(b):
        raise InputError(f"{len(a)} trees against {len(b)}; give a partner for each")
    cut_a, cut_b = heights or (None, None)
    return _run(a, b, np.hstack([_spans(a, cut_a), _spans(b, cut_b)]), delete)


def all_edit_distances(a: Forest | Iterable[Tree], b: Forest | Iterable[Tree], delete: str | None = None) -> Ints:
    """The table of distances from every tree of `a` (rows) to every tree of `b` (columns)."""
    a, b = _forest(a), _forest(b)
    table = np.empty((len(a), len(b)), np.int32)
    spans_a, spans_b = _spans(a), _spans(b)
    rows = max(1, 500_000 // max(len(b), 1))
    for at in range(0, len(a), rows):
        block = spans_a[at : at + rows]
        jobs = np.hstack([block.repeat(len(b), 0), np.tile(spans_b, (len(block), 1))])
        table[at : at + rows] = _run(a, b, jobs, delete).reshape(len(block), len(b))
    return table


def edit_distance(a: Tree, b: Tree) -> int:
    """The distance of one pair. Words count; pass templates to leave them out."""
    return int(edit_distances([a], [b])[0])
