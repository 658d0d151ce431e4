"""Cut trees to a height, with or without their words. The root is level 1."""

from typing import Literal

from syntax_trees.errors import InputError
from syntax_trees.tree import Tree, Word

DEFAULT_HEIGHT = 5


def _cut(tree: Tree, height: int | None, keep_words: bool) -> Tree:
    if height is not None and height < 1:
        raise InputError(f"the height must be 1 or more, not {height}")
    top = Tree(tree.label)
    stack = [(tree, top, 1)]
    while stack:
        node, copy, level = stack.pop()
        if level == height:
            copy.children = tuple(map(Word, node.words())) if keep_words else ()
            continue
        children = []
        for child in node.children:
            if not child.is_word:
                children.append(Tree(child.label))
                stack.append((child, children[-1], level + 1))
            elif keep_words:
                children.append(child)
        copy.children = tuple(children)
    return top


def prune(tree: Tree, height: int = DEFAULT_HEIGHT) -> Tree:
    """Keep `height` levels of labels; a node on the last level takes all its words as children."""
    return _cut(tree, height, keep_words=True)


def template(tree: Tree, height: int | None = DEFAULT_HEIGHT) -> Tree:
    """Keep `height` levels of labels (all for `None`) and no words."""
    return _cut(tree, height, keep_words=False)


def write_template(
    tree: Tree, height: int = DEFAULT_HEIGHT, spelling: Literal["bracketed", "dsmt"] = "bracketed"
) -> str:
    """Spell a tree's template. `bracketed` is AESOP's and QSTR's; `dsmt` leaves the last level bare."""
    if spelling not in ("bracketed", "dsmt"):
        raise InputError(f"unknown spelling {spelling!r}; choose bracketed or dsmt")
    cut = template(tree, height)
    if spelling == "dsmt":
        for parent in [node for node, level in cut.walk() if level == height - 1]:
            parent.children = tuple(Word(child.label) for child in parent.children)
    return str(cut)
