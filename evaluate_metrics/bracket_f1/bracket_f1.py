"""Labelled bracket precision, recall and F1 of constituency trees."""

from collections import Counter

import evaluate

from evaluate_metrics.tree_inputs import FEATURES, CheckedInputs, tree_pairs
from syntax_trees.brackets import read_tree
from syntax_trees.spans import phrase_spans

DESCRIPTION = """\
Labelled bracket F1 of constituency trees, summed over all rows. It counts (label, start, end) phrase spans as a
multiset and keeps punctuation. ROOT, part-of-speech tags, function tags and traces do not count.
"""

INPUTS = """\
- `predictions`, `references`: lists of bracketed trees. A malformed prediction has no brackets; a malformed
  reference is an error.
- `has_tags`: whether a label over one word is a part-of-speech tag. By default it is, except in trees labelled
  `<node_0>`, `<node_1>` and so on, where every inner node counts.

Returns shares from 0 to 1: `precision`, `recall`, `f1`, `exact_match` (rows whose brackets are all right) and
`malformed` (rows whose prediction is no tree).
"""


class BracketF1(CheckedInputs, evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        return evaluate.MetricInfo(description=DESCRIPTION, citation="", inputs_description=INPUTS, features=FEATURES)

    def _compute(self, predictions: list[str], references: list[str], has_tags: bool | None = None) -> dict[str, float]:
        matched = predicted = wanted = exact = malformed = 0
        for prediction, reference in tree_pairs(predictions, references, read_tree):
            tagged = not reference.label.startswith("<node_") if has_tags is None else has_tags
            gold = Counter(phrase_spans(reference, tagged))
            wanted += gold.total()
            if prediction is None:
                malformed += 1
                continue
            found = Counter(phrase_spans(prediction, tagged))
            predicted += found.total()
            matched += (found & gold).total()
            exact += found == gold
        exact_match = exact / len(references)
        nothing_to_count = 0.0 if predicted + wanted else exact_match
        return {
            "precision": matched / predicted if predicted else nothing_to_count,
            "recall": matched / wanted if wanted else nothing_to_count,
            "f1": 2 * matched / (predicted + wanted) if matched else nothing_to_count,
            "exact_match": exact_match,
            "malformed": malformed / len(references),
        }
