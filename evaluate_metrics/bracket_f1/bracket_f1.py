"""Labelled bracket precision, recall and F1 of constituency trees."""

from collections import Counter
from statistics import fmean
from typing import Any, NamedTuple

import evaluate

from evaluate_metrics.inputs import FEATURES, CheckedInputs, signature, tree_pairs
from evaluate_metrics.sentence_inputs import as_brackets, holds_sentences, is_bracketed
from syntax_trees.brackets import read_tree
from syntax_trees.spans import phrase_spans
from syntax_trees.tree import Tree

DESCRIPTION = """\
Labelled bracket F1 of constituency trees, summed over all rows. It counts (label, start, end) phrase spans as a
multiset and keeps punctuation. ROOT, part-of-speech tags, function tags and traces do not count.
"""

INPUTS = """\
- `predictions`, `references`: lists of bracketed trees, or both of sentences. A malformed or empty prediction has no
  brackets; a malformed reference is an error.
- `has_tags`: whether a label over one word is a part-of-speech tag. By default it is, except in trees labelled
  `<node_0>`, `<node_1>` and so on, where every inner node counts.
- `parser` (default `builtin`) and `pretokenized`: how sentences are parsed. That needs scpg to be installed.

Returns shares from 0 to 1: `precision`, `recall`, `f1`, `exact_match` (rows whose brackets are all right) and
`malformed` (rows whose prediction is malformed or empty). Also `row_f1`, whose mean is how the DSMT paper reports its
tasks, and `signature`.
"""

EXAMPLE = """\
print(metric.compute(predictions=["(ROOT (NP (DT a) (NN cat)))"], references=["(ROOT (S (NP (DT a) (NN cat))))"]))
"""


class _Counts(NamedTuple):
    matched: int
    found: int
    wanted: int
    malformed: int

    def share(self, total: float) -> float:
        """Where there was nothing to find, a tree without brackets is right."""
        return self.matched / total if total else float(not (self.found or self.wanted or self.malformed))

    @property
    def f1(self) -> float:
        return self.share((self.found + self.wanted) / 2)


def _count(prediction: Tree | None, reference: Tree, has_tags: bool | None) -> _Counts:
    tagged = not reference.label.startswith("<node_") if has_tags is None else has_tags
    wanted = Counter(phrase_spans(reference, tagged))
    if prediction is None or (reference.children and not prediction.children):
        return _Counts(0, 0, wanted.total(), 1)
    found = Counter(phrase_spans(prediction, tagged))
    return _Counts((found & wanted).total(), found.total(), wanted.total(), 0)


class BracketF1(CheckedInputs, evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        return evaluate.MetricInfo(description=DESCRIPTION, citation="", inputs_description=INPUTS, features=FEATURES)

    def _compute(
        self,
        predictions: list[str],
        references: list[str],
        has_tags: bool | None = None,
        parser: Any = "builtin",
        pretokenized: bool = False,
    ) -> dict[str, Any]:
        parser_name = "none"
        # Text against trees is a model's failure to write a tree, not a sentence to parse.
        if holds_sentences(references, is_bracketed) and not all(map(is_bracketed, predictions)):
            predictions, references, parser_name = as_brackets(predictions, references, parser, pretokenized)
        rows = [_count(*pair, has_tags) for pair in tree_pairs(predictions, references, read_tree)]
        total = _Counts(*map(sum, zip(*rows, strict=True)))
        return {
            "precision": total.share(total.found),
            "recall": total.share(total.wanted),
            "f1": total.f1,
            "exact_match": fmean(row.f1 == 1 for row in rows),
            "malformed": total.malformed / len(rows),
            "row_f1": [row.f1 for row in rows],
            "signature": signature("bracket_f1", protocol="standard", parser=parser_name),
        }
