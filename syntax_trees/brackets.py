"""Read bracketed trees and templates exactly as they are written."""

import re
from collections.abc import Iterable, Iterator

from syntax_trees.errors import TreeError
from syntax_trees.labels import PHRASE_LABELS, TAGS
from syntax_trees.tree import Tree, Word, escape, unescape

_ITEM = re.compile(r"[()]|[^\s()]+", re.ASCII)
_TAGS = frozenset(TAGS)
_LABELS = _TAGS.union(PHRASE_LABELS)


def _scan(lines: Iterable[str], bare_labels: bool = False) -> Iterator[tuple[Tree, int, int]]:
    """Yield each top-level tree with the line and column where it starts."""
    labels: list[str] = []
    children: list[list[Tree]] = []
    start = (0, 0)
    just_opened = False
    for number, line in enumerate(lines, 1):
        if not labels and line.lstrip().startswith("#"):
            continue
        for match in _ITEM.finditer(line):
            item = match[0]
            if item == "(":
                if not labels:
                    start = (number, match.start() + 1)
                labels.append("")
                children.append([])
            elif not labels:
                what = "')' closes nothing" if item == ")" else f"{item[:30]!r} is outside any bracket"
                raise TreeError(f"line {number}, column {match.start() + 1}: {what}")
            elif item == ")":
                node = Tree(labels.pop(), children.pop())
                if not node.label and not node.children:
                    raise TreeError(f"line {number}, column {match.start() + 1}: '()' is empty; give it a label")
                if labels:
                    children[-1].append(node)
                else:
                    yield node, *start
            elif just_opened:
                labels[-1] = item
            else:
                children[-1].append(Tree(item) if bare_labels else Word(unescape(item)))
            just_opened = item == "("
    if labels:
        raise TreeError(f"line {start[0]}, column {start[1]}: the tree that starts here lacks {len(labels)} ')'")


def _only_tree(text: str, bare_labels: bool) -> Tree:
    found = _scan(text.split("\n"), bare_labels)
    first = next(found, None)
    if first is None:
        raise TreeError("line 1, column 1: there is no tree; write one like (ROOT (NP (NN cat)))")
    for _, line, column in found:
        raise TreeError(f"line {line}, column {column}: a second tree starts here; give one")
    return first[0]


def read_trees(lines: Iterable[str] | str) -> Iterator[Tree]:
    """Read any number of trees, each on any number of lines. `#` between trees starts a comment."""
    return (tree for tree, _, _ in _scan(lines.split("\n") if isinstance(lines, str) else lines))


def read_tree(text: str) -> Tree:
    """Read one tree whose bare items are words."""
    return _only_tree(text, bare_labels=False)


def read_template(text: str) -> Tree:
    """Read one word-free tree in either spelling: `(NP (NP ) (PP ))` or DSMT's `(NP NP PP)`."""
    return _only_tree(text, bare_labels=True)


def read_tree_or_template(text: str) -> Tree:
    """Read either. Bare items are labels if all are Penn labels and none stands under a Penn tag."""
    tree = read_tree(text)
    bare = [(node.label, child.label) for node, _ in tree.walk() for child in node.children if child.is_word]
    if bare and all(parent not in _TAGS and escape(item) in _LABELS for parent, item in bare):
        return read_template(text)
    return tree
