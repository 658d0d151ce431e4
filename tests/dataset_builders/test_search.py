"""The compiled search against RapidFuzz and a plain scan."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from dataset_builders.levenshtein import START, VALUE, prepare, within
from dataset_builders.shape_index import ShapeIndex
from dataset_builders.shapes import read_shapes
from syntax_trees import Tree, Word, load_treebank, template
from tests.support import trees


@settings(max_examples=200)
@given(st.integers(0, 2**32), st.sampled_from([1, 5, 63, 64, 65, 128, 300]), st.integers(-70, 70))
def test_the_texts_within_a_limit_and_their_distances(seed, size, longer):
    rng, length = np.random.default_rng(seed), max(size + longer, 1)
    wanted = rng.integers(4, size=size).astype(np.uint16)
    texts = np.array([np.roll(np.resize(wanted, length), shift) for shift in rng.integers(-9, 9, size=40)])
    texts ^= rng.random(texts.shape) < rng.random((40, 1)) ** 2
    true = [Levenshtein.distance(wanted.tolist(), text) for text in texts.tolist()]
    for limit in (min(true) - 1, min(true), sorted(true)[20], 10**6):
        pattern, lanes = prepare(wanted, 4)
        lanes[START, :40] = np.arange(40) * length
        kept = within(pattern, size, lanes, 40, texts.ravel(), length, limit)
        expected = [[at * length, edits] for at, edits in enumerate(true) if edits <= limit]
        assert lanes[[START, VALUE], :kept].T.tolist() == expected


def assert_equals_a_scan(forest, queries, floors, window=2):
    shapes = [str(template(tree, None)).replace("(", " ( ").replace(")", " ) ").split() for tree in forest]
    lengths = [len(tree.words()) for tree in forest]
    bags = [Counter(word.lower() for word in tree.words() if any(map(str.isalnum, word))) for tree in forest]
    candidates, targets = np.arange(1, len(forest)), np.arange(queries)
    sources = np.roll(targets, 1)
    texts = list(map(str, forest))
    index = ShapeIndex(read_shapes(filter(None, [texts[:2], texts[2:]])), candidates, window, 0.5)
    found = zip(*index.search(sources, targets, 7919 * targets, floors), strict=True)
    for source, target, floor, (exemplar, edits) in zip(sources, targets, floors, found, strict=True):
        allowed = {
            at: apart
            for at in candidates
            if abs(lengths[at] - lengths[target]) <= window
            and all(4 * (bags[at] & bags[side]).total() <= (bags[at] + bags[side]).total() for side in (source, target))
            and (apart := Levenshtein.distance(shapes[at], shapes[target])) >= floor
        }
        assert edits == min(allowed.values(), default=-1) == allowed.get(exemplar, -1)


@given(st.lists(trees, min_size=1, max_size=12), st.integers(0, 9), st.integers(0, 4))
def test_random_trees(forest, floor, window):
    assert_equals_a_scan(forest, len(forest), np.full(len(forest), floor), window)


@pytest.mark.parametrize("spread", [0, 15])
def test_real_trees(data, spread):
    forest = load_treebank(data / "gum/const.dev.ptb.gz")
    assert_equals_a_scan(forest, 200, np.arange(200) % (spread + 1))


def test_more_labels_and_nodes_than_the_counts_hold():
    def flat(labels, word):
        return Tree("ROOT", [Tree(name, [Word(word)]) for name in labels])

    many = [f"L{number}" for number in range(300)]
    rows = [many, many[::-1], many[3:], ["NN"] * 300, ["NN"] * 299 + ["DT"], ["DT"] * 298]
    assert_equals_a_scan([flat(labels, f"w{at}") for at, labels in enumerate(rows)], 6, np.zeros(6, int), window=3)


def test_draws_spread_the_ties():
    shapes = read_shapes([[f"(ROOT (NN w{number}))" for number in range(9)]])
    zeros = np.zeros(50, int)
    found, _ = ShapeIndex(shapes, np.arange(9), 0, 0.5).search(zeros, zeros, np.arange(50))
    assert set(found) == set(range(1, 9))
