"""Stage 1: tasks on a tree's structure alone. Positions and heights count from 1, and words are nodes."""

from collections.abc import Iterator
from itertools import cycle
from random import Random

from dataset_builders.prompts import SEPARATOR
from dataset_builders.tasks.example import Example
from syntax_trees import Tree, Word

NODE_TOKENS = tuple(f"<node_{number}>" for number in range(100))
NO_PARENT = "<none>"


def anonymize(tree: Tree, rng: Random) -> Tree:
    """Give every node a token from a fresh shuffle. Past 100 nodes the tokens repeat."""
    nodes = [node for node, _ in tree.walk()]
    tokens = cycle(rng.sample(NODE_TOKENS, min(len(nodes), len(NODE_TOKENS))))
    built: list[Tree] = []
    for node in reversed(nodes):
        children = [built.pop() for _ in node.children]
        built.append(Tree(next(tokens), children) if children else Word(next(tokens)))
    return built[0]


def _positions(tree: Tree) -> Iterator[tuple[tuple[int, ...], Tree]]:
    stack: list[tuple[tuple[int, ...], Tree]] = [((), tree)]
    while stack:
        position, node = stack.pop()
        yield position, node
        stack += [((*position, rank), child) for rank, child in enumerate(node.children, 1)][::-1]


def productions(tree: Tree, with_words: bool) -> str:
    """In pre-order."""
    parents = (node for node, _ in tree.walk() if node.children and (with_words or not node.is_tag))
    rules = (f"{node.label} -> {' '.join(child.label for child in node.children)}" for node in parents)
    return f" {SEPARATOR} ".join(rules)


def treeposition_indexing(tree: Tree, rng: Random) -> Example:
    """Name the node at a position; deeper nodes are drawn more often."""
    places = list(_positions(tree))
    ((position, node),) = rng.choices(places, [len(position) for position, _ in places])
    return Example(f"treeposition indexing position: {' '.join(map(str, position))} tree: {tree}", node.label)


def tree_forming(tree: Tree, rng: Random) -> Example:
    """Write the tree that a list of productions describes."""
    return Example(f"tree forming: {productions(tree, with_words=True)}", str(tree))


def node_deletion(tree: Tree, rng: Random) -> Example:
    """Delete an inner node; its children move up in its place."""
    position, deleted = rng.choice(
        [(position, node) for position, node in _positions(tree) if position and node.children]
    )
    ancestors = [tree]
    for rank in position[:-1]:
        ancestors.append(ancestors[-1].children[rank - 1])
    nodes = deleted.children
    for parent, rank in zip(reversed(ancestors), reversed(position), strict=True):
        nodes = (Tree(parent.label, parent.children[: rank - 1] + nodes + parent.children[rank:]),)
    where = ", ".join(map(str, position))
    return Example(f"node deleting position: {where} node: {deleted.label} tree: {tree}", str(nodes[0]))


def height_selection(tree: Tree, rng: Random) -> Example:
    """List the nodes of one level, left to right; fuller levels are drawn more often."""
    nodes = list(tree.walk())
    _, height = rng.choice(nodes)
    labels = (node.label for node, at in nodes if at == height)
    return Example(f"height selection height: {height} tree: {tree}", " ".join(labels))


def tree_interpreting(tree: Tree, rng: Random) -> Example:
    """Write each node with its level, its rank among its siblings, and its parent."""
    parts = []
    stack: list[tuple[Tree, int, int, str] | None] = [(tree, 1, 1, NO_PARENT)]
    while stack:
        if (top := stack.pop()) is None:
            parts.append(")")
            continue
        node, height, rank, parent = top
        parts.append(f" {'(' if node.children else ''}{node.label} <H_{height}> <S_{rank}> {parent}")
        if node.children:
            stack.append(None)
            stack += [(child, height + 1, at, node.label) for at, child in enumerate(node.children, 1)][::-1]
    return Example(f"tree interpreting: {tree}", "".join(parts)[1:])
