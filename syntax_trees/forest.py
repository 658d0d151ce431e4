"""Many trees in two flat arrays, for compiled code."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numba
import numpy as np
from numpy.typing import NDArray

from syntax_trees.brackets import read_tree_or_template
from syntax_trees.errors import TreeError
from syntax_trees.labels import TAGS
from syntax_trees.pruning import template
from syntax_trees.tree import Tree

Ints = NDArray[np.int32]

CLOSE = -1
_WORD = -2
_UNUSUAL = -3


class _Codes(dict[bytes, int]):
    """Numbers each `(LABEL` from 0, the Penn tags first."""

    def __init__(self) -> None:
        super().__init__({b")": CLOSE, b"(": _UNUSUAL})
        self.labels: list[str] = []
        for tag in TAGS:
            self.of(tag)

    def of(self, label: str) -> int:
        return self[b"(" + label.encode(errors="surrogatepass") + (b"" if label else b" ")]

    def __missing__(self, item: bytes) -> int:
        code = _WORD
        if item.startswith(b"("):
            code = len(self.labels)
            self.labels.append(item[1:].decode(errors="surrogatepass").rstrip(" "))
        self[item] = code
        return code

    def of_tree(self, tree: Tree) -> list[int]:
        codes = []
        depth = 0
        for node, height in tree.walk():
            codes += [CLOSE] * (depth - height + 1)
            codes.append(self.of(node.label))
            depth = height
        return codes + [CLOSE] * depth


@numba.njit(cache=True, nogil=True)
def _survey(codes: Ints, offsets: NDArray[np.int64], tag_count: int) -> tuple[Ints, NDArray[np.bool_]]:
    """Each row's depth and whether it has words. The depth is 0 unless it is one tree with words only under tags."""
    depths = np.zeros(len(offsets) - 1, np.int32)
    has_words = np.zeros(len(depths), np.bool_)
    for row in range(len(depths)):
        depth = 0
        for at in range(offsets[row], offsets[row + 1]):
            code = codes[at]
            if code == _UNUSUAL or (depth == 0 and (code < 0 or at > offsets[row])):
                depth = -1
                break
            if code == _WORD and not 0 <= codes[at - 1] < tag_count:
                depth = -1
                break
            has_words[row] |= code == _WORD
            depth += 1 if code >= 0 else -1 if code == CLOSE else 0
            depths[row] = max(depths[row], depth)
        if depth:
            depths[row] = 0
    return depths, has_words


def _flatten(rows: Sequence[list[int]]) -> tuple[Ints, NDArray[np.int64]]:
    offsets = np.cumsum([0, *map(len, rows)], dtype=np.int64)
    return np.fromiter(chain.from_iterable(rows), np.int32, offsets[-1]), offsets


@dataclass(frozen=True)
class Forest:
    """Tree `i` is `codes[offsets[i]:offsets[i + 1]]`: an index into `labels` opens a node, and -1 closes it.

    Lower codes stand for words, and are passed over. A row without codes is the empty tree.
    """

    codes: Ints
    offsets: NDArray[np.int64]
    labels: list[str]
    depths: Ints
    has_words: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.depths)

    @classmethod
    def of(cls, trees: Iterable[Tree]) -> "Forest":
        """Every node is kept, words too; pass templates to leave them out."""
        numbers = _Codes()
        codes, offsets = _flatten([numbers.of_tree(tree) for tree in trees])
        return cls(codes, offsets, numbers.labels, *_survey(codes, offsets, len(TAGS)))

    @classmethod
    def read(cls, texts: Sequence[str]) -> "Forest":
        """The word-free shapes of trees and templates. A malformed one is empty, with depth 0.

        The usual spelling builds no `Tree`. All else goes through `read_tree_or_template`.
        """
        numbers = _Codes()
        number = numbers.__getitem__
        rows = [
            list(map(number, text.encode(errors="surrogatepass").replace(b"(", b" (").replace(b")", b" ) ").split()))
            for text in texts
        ]
        codes, offsets = _flatten(rows)
        depths, has_words = _survey(codes, offsets, len(TAGS))
        unusual = np.flatnonzero(depths == 0).tolist()
        for row in unusual:
            try:
                tree = read_tree_or_template(texts[row])
            except TreeError:
                rows[row], has_words[row] = [], False
            else:
                rows[row] = numbers.of_tree(template(tree, None))
                depths[row], has_words[row] = tree.depth(), bool(tree.words())
        if unusual:
            codes, offsets = _flatten(rows)
        return cls(codes, offsets, numbers.labels, depths, has_words)
