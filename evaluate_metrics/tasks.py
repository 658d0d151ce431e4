"""The metrics of the DSMT pre-training tasks, from 0 to 100, beside `bracket_f1` and `text.bleu`."""

from collections import Counter
from collections.abc import Sequence

from evaluate_metrics.inputs import signature
from evaluate_metrics.scores import Score
from evaluate_metrics.text import References, text_rows


def accuracy(predictions: Sequence[str], references: References) -> Score:
    """The share of rows that equal a reference, white space aside."""
    rows = [found.split() in map(str.split, texts) for found, texts in text_rows(predictions, references)]
    return Score.mean(rows, signature("accuracy"), 100)


def item_f1(predictions: Sequence[str], references: References, separator: str | None = "<sep>") -> Score:
    """The F1 of a row's items as a multiset, averaged over rows. With `separator=None` each word is an item."""

    def items(text: str) -> Counter[str]:
        return Counter(" ".join(item.split()) for item in text.split(separator) if item.strip())

    def f1(found: Counter[str], wanted: Counter[str]) -> float:
        return 2 * (found & wanted).total() / max((found + wanted).total(), 1)

    rows = [max(f1(items(found), items(text)) for text in texts) for found, texts in text_rows(predictions, references)]
    return Score.mean(rows, signature("item_f1", separator=separator or "space"), 100)
