"""Tree edit distance beside zss, edist and x-ted, on the full trees of real QQP pairs. All must agree.

Needs the `dev` and `peers` extras. Takes about ten minutes, nearly all of it in zss.

    python benchmarks/ted_speed.py
"""

import os
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

import evaluate
import xted
import zss
from edist.ted import standard_ted

import evaluate_metrics  # noqa: F401
from syntax_parsers import load_parser
from syntax_trees import Tree, read_tree, template
from syntax_trees.edit_distance import all_edit_distances, edit_distances
from syntax_trees.forest import Forest
from syntax_trees.text_files import read_lines

PAIRS = 10_000


def preorder(tree: Tree) -> tuple[list[int], list[str], list[list[int]]]:
    """Parents, labels and children: the forms that x-ted and edist take."""
    parents, labels, children, path = [], [], [], []
    for number, (node, height) in enumerate(tree.walk()):
        del path[height - 1 :]
        parents.append(path[-1] if path else -1)
        if path:
            children[path[-1]].append(number)
        labels.append(node.label)
        children.append([])
        path.append(number)
    return parents, labels, children


def zss_node(text: str) -> zss.Node:
    return template(read_tree(text), None).fold(lambda node, children: zss.Node(node.label, children))


def timed(name: str, work: Callable[[], list], repeats: int = 5) -> list[int]:
    """Print the speed of the best repeat."""
    seconds = []
    for _ in range(repeats):
        start = perf_counter()
        result = work()
        seconds.append(perf_counter() - start)
    print(f"| {name} | {len(result) / min(seconds):,.0f} |", flush=True)
    return [int(distance) for distance in result]


def main() -> None:
    pairs = [line.split("\t") for line in read_lines(Path(os.environ["SCPG_DATA"]) / "qqp-pos/train.tsv.gz")[:PAIRS]]
    parser = load_parser()
    sides = [[parse.tree for parse in parser.parse(side, True)] for side in zip(*pairs, strict=True)]
    texts = [list(map(str, side)) for side in sides]
    shapes = [[template(tree, None) for tree in side] for side in sides]
    forests = [Forest.of(side) for side in shapes]
    lists = [(preorder(a), preorder(b)) for a, b in zip(*shapes, strict=True)]
    for_xted = [(a[0], a[1], b[0], b[1]) for a, b in lists]
    nodes = sum(len(a[1]) + len(b[1]) for a, b in lists) / (2 * PAIRS)
    print(f"{PAIRS} pairs from {parser.signature}, {nodes:.1f} nodes a tree, {os.cpu_count()} cores")
    print("| method | pairs a second |")

    metric = evaluate.load("ted")
    results = [
        timed("scpg, ready trees", lambda: edit_distances(*forests)),
        timed("edist, ready trees", lambda: [standard_ted(a[1], a[2], b[1], b[2]) for a, b in lists]),
        timed("x-ted, ready trees, 1 thread", lambda: xted.x_ted_batch_compute(for_xted)),
        timed("x-ted, ready trees, 2 threads", lambda: xted.x_ted_batch_compute(for_xted, num_threads=2)),
        timed(
            "scpg, strings, evaluate", lambda: metric.compute(predictions=texts[0], references=texts[1])["distances"]
        ),
        timed(
            "zss, strings",
            lambda: [
                zss.simple_distance(zss_node(a), zss_node(b), label_dist=lambda x, y: int(x != y))
                for a, b in zip(*texts, strict=True)
            ],
            repeats=1,
        ),
    ]
    first, second = (Forest.of(side[:1000]) for side in shapes)
    timed("scpg, all pairs of 1,000 ready trees", lambda: all_edit_distances(first, second).ravel(), repeats=1)
    assert all(result == results[0] for result in results), "the methods disagree"
    print(f"All methods give the same {PAIRS} distances.")


if __name__ == "__main__":
    main()
