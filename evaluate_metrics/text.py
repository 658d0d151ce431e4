"""Scores of text against text."""

from collections.abc import Sequence

from sacrebleu.metrics import BLEU


def bleu(predictions: Sequence[str], references: Sequence[str]) -> tuple[float, str]:
    """Lower-cased corpus BLEU from 0 to 100, and sacreBLEU's signature."""
    metric = BLEU(lowercase=True, force=True)
    return metric.corpus_score(list(predictions), [list(references)]).score, str(metric.get_signature())
