"""Tree edit distance (Zhang and Shasha 1989): insert, delete and relabel each cost 1."""

import numba
import numpy as np
from numpy.typing import NDArray

from syntax_trees.errors import InputError
from syntax_trees.tree import Tree

MAX_NODES = 2000

Ints = NDArray[np.int32]


def _postorder(tree: Tree, ids: dict[str, int]) -> tuple[Ints, Ints, Ints]:
    """Each node's label and leftmost leaf, and the key roots: the highest node above each leftmost leaf."""
    labels: list[int] = []
    leftmost: list[int] = []

    def visit(node: Tree, below: list[int]) -> int:
        leftmost.append(below[0] if below else len(labels))
        labels.append(ids.setdefault(node.label, len(ids)))
        return leftmost[-1]

    tree.fold(visit)
    if len(labels) > MAX_NODES:
        raise InputError(f"a tree has {len(labels):,} nodes, and the limit for edit distance is {MAX_NODES:,}")
    roots = sorted({leaf: node for node, leaf in enumerate(leftmost)}.values())
    return np.array(labels, np.int32), np.array(leftmost, np.int32), np.array(roots, np.int32)


@numba.njit(cache=True, nogil=True)
def _distance(labels_a: Ints, left_a: Ints, roots_a: Ints, labels_b: Ints, left_b: Ints, roots_b: Ints) -> int:
    trees = np.zeros((len(labels_a), len(labels_b)), np.int32)
    forests = np.zeros((len(labels_a) + 1, len(labels_b) + 1), np.int32)
    for root_a in roots_a:
        for root_b in roots_b:
            first_a, first_b = left_a[root_a], left_b[root_b]
            for column in range(root_b - first_b + 2):
                forests[0, column] = column
            for a in range(first_a, root_a + 1):
                row = a - first_a + 1
                forests[row, 0] = row
                for b in range(first_b, root_b + 1):
                    column = b - first_b + 1
                    cost = min(forests[row - 1, column], forests[row, column - 1]) + 1
                    if left_a[a] == first_a and left_b[b] == first_b:
                        cost = min(cost, forests[row - 1, column - 1] + (labels_a[a] != labels_b[b]))
                        trees[a, b] = cost
                    else:
                        cost = min(cost, forests[left_a[a] - first_a, left_b[b] - first_b] + trees[a, b])
                    forests[row, column] = cost
    return int(trees[-1, -1])


def edit_distance(a: Tree, b: Tree) -> int:
    """The fewest edits that turn one tree into the other. Words count; pass templates to leave them out."""
    ids: dict[str, int] = {}
    return _distance(*_postorder(a, ids), *_postorder(b, ids))
