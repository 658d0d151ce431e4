from contextlib import suppress
from itertools import combinations, product

import numpy as np
import pytest

from syntax_parsers.builtin.decoding import best_heads, best_spans
from syntax_trees import DependencyTree, TreeError


def all_trees(size):
    for heads in product(range(size + 1), repeat=size):
        with suppress(TreeError):
            yield DependencyTree(("",) * size, heads, ("",) * size, ("",) * size).heads


@pytest.mark.parametrize("size", [1, 2, 3, 4, 5])
def test_best_heads_equals_brute_force(size):
    candidates = np.array(list(all_trees(size)))
    rng = np.random.default_rng(size)
    for _ in range(300):
        scores = rng.normal(size=(size, size + 1)).astype(np.float32)
        totals = scores[np.arange(size), candidates].sum(1)
        assert best_heads(scores, size).tolist() == candidates[totals.argmax()].tolist()


def test_best_heads_gives_a_tree_when_all_scores_tie():
    heads = tuple(best_heads(np.zeros((60, 61), np.float32), 60).tolist())
    assert DependencyTree(("",) * 60, heads, ("",) * 60, ("",) * 60).heads.count(0) == 1


def test_best_spans_equals_brute_force():
    size = 4
    spans = list(combinations(range(size + 1), 2))
    sets = [
        chosen
        for count in range(2 * size)
        for chosen in combinations(spans, count)
        if not any(a < c < b < d for (a, b), (c, d) in combinations(chosen, 2))
    ]
    rng = np.random.default_rng(0)
    for _ in range(100):
        scores = rng.normal(size=(size + 1, size + 1)).astype(np.float32)
        assert tuple(sorted(best_spans(scores, size))) == max(sets, key=lambda chosen: sum(map(scores.item, chosen)))
