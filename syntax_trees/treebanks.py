"""Read treebank files, and bring their trees to the form that parsers write."""

from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import TypeVar

from syntax_trees.brackets import read_trees
from syntax_trees.dependencies import DependencyTree, read_conllu
from syntax_trees.errors import TreeError
from syntax_trees.spans import ROOT_LABELS, TRACE, base_label
from syntax_trees.text_files import read_text
from syntax_trees.tree import ROOT, Tree

T = TypeVar("T")


def normalize(tree: Tree, drop: Collection[str] = (), splice: Collection[str] = ()) -> Tree:
    """Put the tree under ROOT, and remove function tags, traces and the phrases that they leave empty.

    Nodes labelled as in `drop` go with all below them. Those in `splice` go and leave their children.
    """

    def rebuild(node: Tree, parts: list[list[Tree]]) -> list[Tree]:
        if node.is_word:
            return [node]
        label = base_label(node.label)
        children = [child for part in parts for child in part]
        if label == TRACE or label in drop or (node.children and not children):
            return []
        if not label or label in splice or (node is tree and label in ROOT_LABELS):
            return children
        return [Tree(label, children)]

    return Tree(ROOT, tree.fold(rebuild))


def _load(path: str | Path, read: Callable[[str], Iterable[T]]) -> list[T]:
    try:
        return list(read(read_text(path)))
    except TreeError as error:
        raise TreeError(f"{path}, {error}") from None


def load_treebank(path: str | Path) -> list[Tree]:
    """Every tree of a bracketed file, normalised."""
    return [normalize(tree) for tree in _load(path, read_trees)]


def load_conllu(path: str | Path) -> list[DependencyTree]:
    """Every sentence of a CoNLL-U file."""
    return _load(path, read_conllu)
