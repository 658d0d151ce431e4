"""Read treebank files, and bring their trees to the form that parsers write."""

from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from syntax_trees.brackets import read_trees
from syntax_trees.dependencies import DependencyTree, read_conllu
from syntax_trees.errors import TreeError
from syntax_trees.spans import ROOT_LABELS, TRACE, base_label
from syntax_trees.text_files import InputFile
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


def _stream(file: InputFile, read: Callable[[Iterable[str]], Iterable[T]]) -> Iterator[T]:
    try:
        yield from read(file.lines())
    except TreeError as error:
        raise TreeError(f"{file.name}, {error}") from None


def stream_treebank(file: InputFile) -> Iterator[Tree]:
    return map(normalize, _stream(file, read_trees))


def stream_conllu(file: InputFile) -> Iterator[DependencyTree]:
    return _stream(file, read_conllu)


def load_treebank(path: str | Path) -> list[Tree]:
    """Every tree of a bracketed file, normalised."""
    return list(stream_treebank(InputFile(path)))


def load_conllu(path: str | Path) -> list[DependencyTree]:
    """Every sentence of a CoNLL-U file."""
    return list(stream_conllu(InputFile(path)))
