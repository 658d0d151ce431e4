"""Tree edit distance between the shapes of constituency trees."""

from typing import Any

import evaluate
import numpy as np

from evaluate_metrics.inputs import FEATURES, CheckedInputs, check_protocol, read_reference, signature
from evaluate_metrics.sentence_inputs import as_brackets
from syntax_trees.brackets import read_tree
from syntax_trees.edit_distance import edit_distances
from syntax_trees.forest import Forest

DESCRIPTION = """\
Tree edit distance (Zhang and Shasha 1989) between constituency trees without their words. Inserting, deleting and
relabelling a node each cost 1. Distances from different parsers' trees are not comparable.
"""

INPUTS = """\
- `predictions`, `references`: lists of bracketed trees, word-free templates or sentences. Against a template, a tree
  is first cut to the template's depth. A malformed or empty prediction costs the reference's node count; a malformed
  reference is an error.
- `protocol`: `standard` (the default), or `published`, which deletes every node labelled `S` first, as the script
  behind the tables of SGCP, AESOP and SI-SCP does.
- `parser` (default `builtin`) and `pretokenized`: how sentences are parsed. That needs scpg to be installed.

Returns `ted` (the mean, in edits), `distances` (one for each row), `malformed` (the share of predictions that are
malformed or empty) and `signature`.
"""

EXAMPLE = """\
print(metric.compute(predictions=["(ROOT (NP (DT a) (NN cat)))"], references=["(ROOT (NP (DT ) (JJ ) (NN )))"]))
"""


class Ted(CheckedInputs, evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        return evaluate.MetricInfo(description=DESCRIPTION, citation="", inputs_description=INPUTS, features=FEATURES)

    def _compute(
        self,
        predictions: list[str],
        references: list[str],
        protocol: str = "standard",
        parser: Any = "builtin",
        pretokenized: bool = False,
    ) -> dict[str, Any]:
        check_protocol(protocol)
        predictions, references, parser_name = as_brackets(predictions, references, parser, pretokenized)
        found, wanted = Forest.read(predictions), Forest.read(references)
        for row in np.flatnonzero(wanted.depths == 0):
            read_reference(references[row], int(row) + 1, read_tree)  # raises, and says what is wrong

        # A lone label, such as the `(ROOT )` of a blank row, must not pass for a template that fits every tree.
        empty = (found.depths == 0) | ((found.depths == 1) & ~found.has_words & (wanted.depths > 1))
        heights = (
            np.where(empty, 0, np.where(found.has_words & ~wanted.has_words, wanted.depths, found.depths)),
            np.where(wanted.has_words & ~found.has_words & ~empty, found.depths, wanted.depths),
        )
        distances = edit_distances(found, wanted, heights, delete="S" if protocol == "published" else None)
        return {
            "ted": float(distances.mean()),
            "distances": distances.tolist(),
            "malformed": float(empty.mean()),
            "signature": signature("ted", protocol=protocol, parser=parser_name),
        }
