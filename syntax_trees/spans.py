"""Trees as labelled spans, and back."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from syntax_trees.tree import ROOT, Tree, Word

ROOT_LABELS = frozenset({ROOT, "TOP", ""})
TRACE = "-NONE-"

_FUNCTION_TAGS = re.compile(r"(?<=[A-Za-z$])[-=].*")


class Span(NamedTuple):
    """A label over the words from `start` up to, but not including, `end`."""

    label: str
    start: int
    end: int


def base_label(label: str) -> str:
    """Drop function tags and indices: `NP-SBJ-1` is `NP`, and `-LRB-` stays."""
    return label if label.startswith("-") else _FUNCTION_TAGS.sub("", label)


def phrase_spans(tree: Tree, has_tags: bool = True) -> list[Span]:
    """List the phrases in post-order, without the root, traces and function tags.

    With `has_tags=False` a label over a single word is a phrase too. In a template, each label
    without children takes the place of a word and its tag.
    """
    spans = []
    position = 0
    stack: list[tuple[Tree, int | None]] = [(tree, None)]
    while stack:
        node, start = stack.pop()
        if start is not None:
            if position > start and node.label and not (node is tree and node.label in ROOT_LABELS):
                spans.append(Span(base_label(node.label), start, position))
        elif node.label == TRACE and not node.is_word:
            continue
        elif not node.children or (has_tags and node.is_tag):
            position += 1
        else:
            stack.append((node, position))
            stack.extend([(child, None) for child in reversed(node.children)])
    return spans


def tree_from_spans(words: Sequence[str], tags: Sequence[str], spans: Iterable[Span]) -> Tree:
    """Build the tree under ROOT. Spans must not cross; of two equal ones the inner comes first."""
    starts_here: list[Tree | None] = [Tree(tag, (Word(word),)) for word, tag in zip(words, tags, strict=True)]
    for label, start, end in sorted(spans, key=lambda span: span.end - span.start):
        phrase = Tree(label, filter(None, starts_here[start:end]))
        starts_here[start:end] = [phrase, *[None] * (end - start - 1)]
    return Tree(ROOT, filter(None, starts_here))
