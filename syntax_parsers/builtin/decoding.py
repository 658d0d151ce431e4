"""The best constituency tree and the best dependency tree for the model's scores."""

import numba
import numpy as np
from numpy.typing import NDArray

_NEVER = -1e18


@numba.njit(cache=True, nogil=True)
def best_spans(scores: NDArray[np.float32], size: int) -> list[tuple[int, int]]:
    """CKY: the spans that cross nowhere and have the highest sum of `scores[start, end]`, all positive."""
    best = np.zeros((size + 1, size + 1))
    splits = np.zeros((size + 1, size + 1), np.int64)
    for width in range(1, size + 1):
        for start in range(size - width + 1):
            end = start + width
            inside = 0.0 if width == 1 else _NEVER
            for split in range(start + 1, end):
                if best[start, split] + best[split, end] > inside:
                    inside = best[start, split] + best[split, end]
                    splits[start, end] = split
            best[start, end] = inside + max(scores[start, end], 0.0)
    spans = []
    stack = [(0, size)]
    while stack:
        start, end = stack.pop()
        if scores[start, end] > 0:
            spans.append((start, end))
        if end - start > 1:
            stack.append((start, splits[start, end]))
            stack.append((splits[start, end], end))
    return spans


@numba.njit(cache=True, nogil=True)
def _find_cycle(heads: NDArray[np.int64], alive: NDArray[np.bool_]) -> NDArray[np.int64]:
    reached_from = np.zeros(len(heads), np.int64)
    for start in range(1, len(heads)):
        node = start
        while node and alive[node] and not reached_from[node]:
            reached_from[node] = start
            node = heads[node]
        if node and reached_from[node] == start:
            cycle = [node]
            while heads[cycle[-1]] != node:
                cycle.append(heads[cycle[-1]])
            return np.array(cycle)
    return np.zeros(0, np.int64)


@numba.njit(cache=True, nogil=True)
def best_heads(scores: NDArray[np.float32], size: int) -> NDArray[np.int64]:
    """Chu-Liu-Edmonds: the best tree, crossing arcs allowed, for `scores[word - 1, head]`.

    Every arc from the root pays a toll larger than any gain, so the tree has exactly one.
    """
    nodes = 2 * size + 1  # each contracted cycle is one more node
    weight = np.full((nodes, nodes), _NEVER)
    arc = np.zeros((nodes, nodes), np.int64)  # the original arc behind each weight, as word * nodes + head
    toll = 1.0 + 2.0 * size * np.abs(scores[:size, : size + 1]).max()
    for word in range(1, size + 1):
        for head in range(size + 1):
            if head != word:
                weight[word, head] = np.float64(scores[word - 1, head]) - (0.0 if head else toll)
                arc[word, head] = word * nodes + head
    alive = np.arange(nodes) <= size
    heads = np.zeros(nodes, np.int64)
    chosen = np.zeros(nodes, np.int64)
    merged_into = np.zeros(nodes, np.int64)
    new = size + 1
    while True:
        for node in range(1, new):
            if alive[node]:
                heads[node] = weight[node, :new].argmax()
                chosen[node] = arc[node, heads[node]]
        cycle = _find_cycle(heads[:new], alive)
        if not len(cycle):
            break
        kept = np.array([weight[node, heads[node]] for node in cycle])
        for node in cycle:
            alive[node] = False
            merged_into[node] = new
        for at, node in enumerate(cycle):
            for other in range(new):
                if alive[other] and weight[node, other] - kept[at] > weight[new, other]:
                    weight[new, other], arc[new, other] = weight[node, other] - kept[at], arc[node, other]
                if alive[other] and weight[other, node] > weight[other, new]:
                    weight[other, new], arc[other, new] = weight[other, node], arc[other, node]
            weight[:, node] = _NEVER
        alive[new] = True
        new += 1
    # Open the cycles, last first: the member that the entering arc reaches gives up its own arc.
    for group in range(new - 1, size, -1):
        member = chosen[group] // nodes
        while merged_into[member] != group:
            member = merged_into[member]
        chosen[member] = chosen[group]
    return chosen[1 : size + 1] % nodes
