"""CKPara's soft syntax matching."""

from statistics import fmean
from typing import Any

import evaluate
import numpy as np
from scipy.optimize import linear_sum_assignment

from evaluate_metrics.dependency_inputs import INPUTS as ROWS
from evaluate_metrics.dependency_inputs import base_relations, dependency_pairs
from evaluate_metrics.inputs import FEATURES, CheckedInputs, signature
from syntax_trees.dependencies import DependencyTree

DESCRIPTION = """\
Soft syntax matching (Liu et al., Unsupervised Paraphrasing under Syntax Knowledge). Each arc of the reference takes
its best match in the prediction: 1 / (1 + the difference in depth) for the same relation, else 0. The mean over arcs
is averaged over rows. The root's arc and punctuation count; relation subtypes do not.
"""

INPUTS = f"""{ROWS}\
- `one_to_one`: let each predicted arc serve only once, in the best assignment. The paper leaves this open.

Returns shares from 0 to 1: `ssm` and `malformed`. Also `row_ssm` and `signature`.
"""

EXAMPLE = """\
block = "1 dogs _ _ _ _ 2 nsubj _ _\\n2 bark _ _ _ _ 0 root _ _"
print(metric.compute(predictions=["1 bark _ _ _ _ 0 root _ _"], references=[block]))
"""


def _match(found: DependencyTree | None, wanted: DependencyTree, one_to_one: bool) -> float:
    if found is None:
        return 0.0
    same = np.array(base_relations(wanted))[:, None] == np.array(base_relations(found))
    scores = same / (1 + np.abs(np.subtract.outer(wanted.depths(), found.depths())))
    best = scores[linear_sum_assignment(scores, maximize=True)] if one_to_one else scores.max(1)
    return float(best.sum()) / len(wanted)


class Ssm(CheckedInputs, evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        return evaluate.MetricInfo(description=DESCRIPTION, citation="", inputs_description=INPUTS, features=FEATURES)

    def _compute(
        self,
        predictions: list[str],
        references: list[str],
        one_to_one: bool = False,
        parser: Any = "builtin",
        pretokenized: bool = False,
    ) -> dict[str, Any]:
        pairs, parser_name = dependency_pairs(predictions, references, parser, pretokenized)
        rows = [_match(*pair, one_to_one) for pair in pairs]
        return {
            "ssm": fmean(rows),
            "malformed": fmean(found is None for found, _ in pairs),
            "row_ssm": rows,
            "signature": signature("ssm", protocol="one-to-one" if one_to_one else "standard", parser=parser_name),
        }
