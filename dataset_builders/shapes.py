"""Sentences as arrays of numbers, for the exemplar search."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dataset_builders.levenshtein import Tokens
from syntax_trees import InputError
from syntax_trees.forest import CLOSE as FOREST_CLOSE
from syntax_trees.forest import Forest
from syntax_trees.tree import unescape

OPEN, CLOSE = 0, 1

_WORD = re.compile(r" ([^ ()]+)\)")
_MOST_LABELS = 2**16


class Shapes(NamedTuple):
    """Sentence `i` is `tokens[starts[i]:starts[i + 1]]` and `bags[bag_starts[i]:bag_starts[i + 1]]`."""

    tokens: Tokens
    """Each full tree without words: `OPEN`, a label and `CLOSE` for every node."""
    starts: NDArray[np.int64]
    bags: NDArray[np.int32]
    """The lower-cased words without punctuation, sorted."""
    bag_starts: NDArray[np.int64]
    lengths: NDArray[np.int64]
    """The number of words, with punctuation."""

    def shape(self, sentence: int) -> Tokens:
        return self.tokens[self.starts[sentence] : self.starts[sentence + 1]]

    def sizes(self, sentences: NDArray[np.int64]) -> NDArray[np.int64]:
        """How many tokens each of these has."""
        return self.starts[sentences + 1] - self.starts[sentences]


class _Vocabulary(dict[str, int]):
    """Spellings that differ in case share a number. Punctuation is -1."""

    def __missing__(self, word: str) -> int:
        plain = unescape(word).lower()
        self[word] = number = self.setdefault(plain, len(self)) if any(map(str.isalnum, plain)) else -1
        return number


def _tokens(trees: Sequence[str], labels: dict[str, int]) -> tuple[Tokens, NDArray[np.int64]]:
    forest = Forest.read(trees)
    numbers = np.array([labels.setdefault(label, len(labels) + 2) for label in forest.labels])
    if numbers.max() >= _MOST_LABELS:
        raise InputError(f"the trees have over {_MOST_LABELS:,} different labels; use a parser with Penn labels")
    opens = forest.codes >= 0
    ends = np.cumsum(2 * opens + (forest.codes == FOREST_CLOSE))
    tokens = np.full(ends[-1], CLOSE, np.uint16)
    tokens[ends[opens] - 2], tokens[ends[opens] - 1] = OPEN, numbers[forest.codes[opens]]
    return tokens, np.diff(np.concatenate([[0], ends])[forest.offsets])


def read_shapes(shards: Iterable[Sequence[str]]) -> Shapes:
    """Read full trees as we write them, one shard at a time."""
    labels: dict[str, int] = {}
    number = _Vocabulary().__getitem__
    parts = []
    for trees in shards:
        words = [sorted(map(number, _WORD.findall(tree))) for tree in trees]
        bags = np.array([word for row in words for word in row if word >= 0], np.int32)
        sizes = [len(row) - row.count(-1) for row in words]
        parts.append((*_tokens(trees, labels), bags, sizes, list(map(len, words))))
    tokens, counts, bags, sizes_of_bags, lengths = map(np.concatenate, zip(*parts, strict=True))
    return Shapes(tokens, np.append(0, counts).cumsum(), bags, np.append(0, sizes_of_bags).cumsum(), lengths)
