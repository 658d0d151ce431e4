"""BLEU and ROUGE, from 0 to 100. A row's reference is one string, or a list of them."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import sacrebleu
from nltk.stem.porter import PorterStemmer
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics import BLEU

from evaluate_metrics.inputs import check_lengths, check_protocol, signature, strings
from evaluate_metrics.scores import Floats, Score
from syntax_trees import InputError

References = Sequence[str | Sequence[str]]

_ROUGES = ("rouge1", "rouge2", "rougeL")
# The published scripts pass ROUGE-W's weight, and their library applies it to ROUGE-L too.
_PUBLISHED_WEIGHT = 1.2
_FUSED = re.compile(r"\b(gon(?=na\b)|wan(?=na\b)|got(?=ta\b)|gim(?=me\b)|lem(?=me\b))")


def text_rows(predictions: Sequence[str], references: References) -> list[tuple[str, list[str]]]:
    """Check the input, and give each prediction its list of references."""
    predictions = strings("predictions", predictions)
    if isinstance(references, str) or not hasattr(references, "__len__"):
        raise InputError(f"references must be a list, not {type(references).__name__}")
    check_lengths(predictions, references)
    rows = []
    for number, (prediction, row) in enumerate(zip(predictions, references, strict=True), 1):
        texts = list(row) if isinstance(row, list | tuple) else [row]
        if not texts or not all(isinstance(text, str) and text.strip() for text in texts):
            raise InputError(f"references, row {number}: expected text, or a list of texts, and none blank")
        rows.append((prediction.strip(), [str(text).strip() for text in texts]))
    return rows


def bleu(predictions: Sequence[str], references: References, protocol: str = "standard") -> Score:
    """Lower-cased corpus BLEU-4. `published` is Moses' multi-bleu: split at spaces, and unsmoothed."""
    check_protocol(protocol)
    tokenize, smoothing = ("none", "none") if protocol == "published" else ("13a", "exp")
    counter = BLEU(lowercase=True, tokenize=tokenize, effective_order=True)
    rows = text_rows(predictions, references)
    counted = [counter.sentence_score(*row) for row in rows]

    def combine(total: Floats) -> float:
        length, reference_length, *counts = (round(count) for count in total)
        return BLEU.compute_bleu(counts[:4], counts[4:], length, reference_length, smoothing).score

    return Score(
        np.array([[row.sys_len, row.ref_len, *row.counts, *row.totals] for row in counted], float),
        combine,
        signature("bleu", case="lc", tok=tokenize, smooth=smoothing, sacrebleu=sacrebleu.__version__),
    )


@cache
def _irregular_forms() -> dict[str, str]:
    lines = (Path(__file__).parent / "irregular_forms.txt").read_text(encoding="utf-8").splitlines()
    return dict(line.split() for line in lines if not line.startswith("#"))


class _Stems:
    """The words that ROUGE compares: rouge-score's, or for `published` those of py-rouge."""

    def __init__(self, published: bool) -> None:
        self.published = published
        self.irregular = _irregular_forms() if published else {}
        self.stem = lru_cache(None)(PorterStemmer("ORIGINAL_ALGORITHM" if published else "NLTK_EXTENSIONS").stem)

    def tokenize(self, text: str) -> list[str]:
        plain = re.sub("[^a-z0-9]+", " ", (" ".join(text.split()[:100]) if self.published else text).lower())
        words = (_FUSED.sub(r"\1 ", plain) if self.published else plain).split()
        return [word if len(word) <= 3 else self.irregular.get(word) or self.stem(word) for word in words]


def rouge(predictions: Sequence[str], references: References, protocol: str = "standard") -> dict[str, Score]:
    """`rouge1`, `rouge2` and `rougeL`: the stemmed F1 against a row's best reference, averaged over rows."""
    check_protocol(protocol)
    published = protocol == "published"
    scorer = RougeScorer(list(_ROUGES), tokenizer=_Stems(published))

    def f1s(prediction: str, reference: str) -> list[float]:
        scores = scorer.score(reference, prediction)
        precision, recall = (share ** (1 / _PUBLISHED_WEIGHT if published else 1) for share in scores["rougeL"][:2])
        longest = 2 * precision * recall / (precision + recall) if precision else 0.0
        return [scores["rouge1"].fmeasure, scores["rouge2"].fmeasure, longest]

    best = np.array(
        [
            np.max([f1s(prediction, text) for text in texts], 0)
            for prediction, texts in text_rows(predictions, references)
        ]
    )
    made = signature("rouge", stems="py-rouge" if published else "porter", weight=_PUBLISHED_WEIGHT if published else 1)
    return {name: Score.mean(best[:, column], made, 100) for column, name in enumerate(_ROUGES)}
