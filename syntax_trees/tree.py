"""The constituency tree that every package shares. Nothing here recurses, so any depth works."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

ROOT = "ROOT"

_ESCAPES = {"LRB": "(", "RRB": ")", "LSB": "[", "RSB": "]", "LCB": "{", "RCB": "}"}
_ESCAPED = re.compile(f"-({'|'.join(_ESCAPES)})-", re.IGNORECASE)
_SPACE = re.compile(r"\s", re.ASCII)


def escape(word: str) -> str:
    """Spell a word so that it is one item between brackets."""
    return word if word.isalnum() else _SPACE.sub("\u00a0", word.replace("(", "-LRB-").replace(")", "-RRB-"))


def unescape(word: str) -> str:
    """Turn the Penn spellings of brackets back, also inside a word."""
    return _ESCAPED.sub(lambda match: _ESCAPES[match[1].upper()], word) if "-" in word else word


class Tree:
    """A labelled node and its children. Words are nodes too, of the subclass `Word`.

    Treat a tree as immutable: operations return new trees that may share nodes with the old.
    """

    __slots__ = ("children", "label")
    is_word = False

    def __init__(self, label: str, children: Iterable[Tree] = ()) -> None:
        self.label = label
        self.children = tuple(children)

    @property
    def is_tag(self) -> bool:
        """Whether this is a part-of-speech node: a label over exactly one word."""
        return len(self.children) == 1 and self.children[0].is_word

    def walk(self) -> Iterator[tuple[Tree, int]]:
        """Yield each node with its height in pre-order. This node has height 1."""
        stack = [iter((self,))]
        while stack:
            for node in stack[-1]:
                yield node, len(stack)
                if node.children:
                    stack.append(iter(node.children))
                    break
            else:
                stack.pop()

    def fold(self, combine: Callable[[Tree, list[T]], T]) -> T:
        """Call `combine(node, results of its children)` in post-order; return the last result."""
        results: list[T] = []
        stack = [(self, False)]
        while stack:
            node, opened = stack.pop()
            if node.children and not opened:
                stack.append((node, True))
                stack.extend([(child, False) for child in reversed(node.children)])
            else:
                first = len(results) - len(node.children)
                results[first:] = [combine(node, results[first:])]
        return results[0]

    def words(self) -> list[str]:
        return [node.label for node, _ in self.walk() if node.is_word]

    def tags(self) -> list[str]:
        return [node.label for node, _ in self.walk() if node.is_tag]

    def depth(self) -> int:
        """The number of levels of labels; words do not count."""
        return max((height for node, height in self.walk() if not node.is_word), default=0)

    def __str__(self) -> str:
        """The tree on one line. A label without children is written `(NP )`."""
        parts = []
        stack = [iter((self,))]
        while stack:
            for node in stack[-1]:
                if node.children:
                    parts.append(f" ({node.label}")
                    stack.append(iter(node.children))
                    break
                parts.append(f" {escape(node.label)}" if node.is_word else f" ({node.label} )")
            else:
                stack.pop()
                parts.append(")")
        return "".join(parts)[1:-1]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}>"

    def _flat(self) -> tuple[tuple[str, bool, int], ...]:
        return tuple((node.label, node.is_word, len(node.children)) for node, _ in self.walk())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and self._flat() == other._flat()

    def __hash__(self) -> int:
        return hash(self._flat())

    def __reduce__(self) -> tuple[object, ...]:
        return _from_flat, (self._flat(),)


class Word(Tree):
    """A leaf that holds text, unescaped."""

    __slots__ = ()
    is_word = True


def _from_flat(nodes: tuple[tuple[str, bool, int], ...]) -> Tree:
    built: list[Tree] = []
    for label, is_word, count in reversed(nodes):
        built.append(Word(label) if is_word else Tree(label, [built.pop() for _ in range(count)]))
    return built[0]
