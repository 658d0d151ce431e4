"""CKPara's dependency syntax matching."""

from statistics import fmean
from typing import Any

import evaluate

from evaluate_metrics.dependency_inputs import INPUTS as ROWS
from evaluate_metrics.dependency_inputs import base_relations, dependency_pairs
from evaluate_metrics.inputs import FEATURES, CheckedInputs, signature
from syntax_trees.dependencies import DependencyTree

DESCRIPTION = """\
Dependency syntax matching (Liu et al., Unsupervised Paraphrasing under Syntax Knowledge): the share of positions
whose head (UAS), or head and relation (LAS), equal the reference's, averaged over rows. A row scores 0 when the
lengths differ. Punctuation counts; relation subtypes and the words themselves do not.
"""

INPUTS = f"""{ROWS}
Returns shares from 0 to 1: `uas`, `las` and `malformed`. Also `row_uas`, `row_las` and `signature`.
"""

EXAMPLE = """\
block = "1 dogs _ _ _ _ 2 nsubj _ _\\n2 bark _ _ _ _ 0 root _ _"
print(metric.compute(predictions=[block.replace("nsubj", "obj")], references=[block]))
"""


def _attachment(found: DependencyTree | None, wanted: DependencyTree) -> tuple[float, float]:
    if found is None or len(found) != len(wanted):
        return 0.0, 0.0
    heads = [a == b for a, b in zip(found.heads, wanted.heads, strict=True)]
    relations = [a == b for a, b in zip(base_relations(found), base_relations(wanted), strict=True)]
    return fmean(heads), fmean(map(all, zip(heads, relations, strict=True)))


class Dsm(CheckedInputs, evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        return evaluate.MetricInfo(description=DESCRIPTION, citation="", inputs_description=INPUTS, features=FEATURES)

    def _compute(
        self, predictions: list[str], references: list[str], parser: Any = "builtin", pretokenized: bool = False
    ) -> dict[str, Any]:
        pairs, parser_name = dependency_pairs(predictions, references, parser, pretokenized)
        uas, las = map(list, zip(*(_attachment(*pair) for pair in pairs), strict=True))
        return {
            "uas": fmean(uas),
            "las": fmean(las),
            "malformed": fmean(found is None for found, _ in pairs),
            "row_uas": uas,
            "row_las": las,
            "signature": signature("dsm", protocol="standard", parser=parser_name),
        }
