"""Tree edit distance between the shapes of constituency trees."""

from statistics import fmean
from typing import Any

import evaluate

from evaluate_metrics.tree_inputs import FEATURES, CheckedInputs, tree_pairs
from syntax_trees.brackets import read_tree_or_template
from syntax_trees.edit_distance import edit_distance
from syntax_trees.errors import InputError
from syntax_trees.pruning import template
from syntax_trees.tree import ROOT, Tree

DESCRIPTION = """\
Tree edit distance (Zhang and Shasha 1989) between constituency trees without their words. Inserting, deleting and
relabelling a node each cost 1. Distances from different parsers' trees are not comparable.
"""

INPUTS = """\
- `predictions`, `references`: lists of bracketed trees or word-free templates. Against a template, a tree is first
  cut to the template's depth. A malformed prediction, or the empty tree `(ROOT )`, costs the reference's node
  count; a malformed reference is an error.
- `protocol`: `standard` (the default), or `published`, which deletes every node labelled `S` first, as the script
  behind the tables of SGCP, AESOP and SI-SCP does.

Returns `ted` (the mean, in edits), `distances` (one for each row) and `malformed` (the share of predictions that
are no tree).
"""

PROTOCOLS = ("standard", "published")


def _shape(tree: Tree, height: int | None, protocol: str) -> Tree:
    """The labels to compare, under a dummy top that keeps them one tree when a root is deleted."""

    def without_s(node: Tree, parts: list[list[Tree]]) -> list[Tree]:
        children = [child for part in parts for child in part]
        return children if node.label == "S" else [Tree(node.label, children)]

    shape = template(tree, height)
    return Tree("", shape.fold(without_s) if protocol == "published" else [shape])


def _distance(prediction: Tree | None, reference: Tree, protocol: str) -> int:
    wanted = _shape(reference, None, protocol)
    if prediction is None or (prediction.label == ROOT and not prediction.children and reference.children):
        return sum(1 for _ in wanted.walk()) - 1
    if prediction.words() and not reference.words():
        return edit_distance(_shape(prediction, reference.depth(), protocol), wanted)
    if reference.words() and not prediction.words():
        wanted = _shape(reference, prediction.depth(), protocol)
    return edit_distance(_shape(prediction, None, protocol), wanted)


class Ted(CheckedInputs, evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        return evaluate.MetricInfo(description=DESCRIPTION, citation="", inputs_description=INPUTS, features=FEATURES)

    def _compute(self, predictions: list[str], references: list[str], protocol: str = "standard") -> dict[str, Any]:
        if protocol not in PROTOCOLS:
            raise InputError(f"unknown protocol {protocol!r}; choose {' or '.join(PROTOCOLS)}")
        distances = []
        malformed = 0
        for number, (prediction, reference) in enumerate(tree_pairs(predictions, references, read_tree_or_template), 1):
            malformed += prediction is None
            try:
                distances.append(_distance(prediction, reference, protocol))
            except InputError as error:
                raise InputError(f"row {number}: {error}") from None
        return {"ted": fmean(distances), "distances": distances, "malformed": malformed / len(references)}
