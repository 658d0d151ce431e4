"""The checks that every metric on trees makes, which `evaluate` leaves out."""

from collections.abc import Callable, Iterator
from typing import Any

import datasets

from syntax_trees.errors import InputError, TreeError
from syntax_trees.tree import Tree

FEATURES = datasets.Features({"predictions": datasets.Value("string"), "references": datasets.Value("string")})


def _strings(name: str, column: Any) -> list[str]:
    if isinstance(column, str | bytes) or not hasattr(column, "__iter__"):
        raise InputError(f"{name} must be a list of strings, not {type(column).__name__}")
    rows = list(column)
    for number, row in enumerate(rows, 1):
        if not isinstance(row, str):
            raise InputError(f"{name}, row {number}: expected a string, got {type(row).__name__}")
    return rows


class CheckedInputs:
    """A mixin, not a base class: `evaluate` would load an imported subclass of its own in the metric's place."""

    def add_batch(self, *, predictions: Any = None, references: Any = None, **kwargs: Any) -> None:
        """Add rows to score at the next `compute`."""
        predictions, references = _strings("predictions", predictions), _strings("references", references)
        if len(predictions) != len(references):
            raise InputError(f"{len(predictions)} predictions for {len(references)} references; give one for each")
        if not references:
            raise InputError("there are no rows to score")
        super().add_batch(predictions=predictions, references=references, **kwargs)  # type: ignore[misc]

    def add(self, *, prediction: Any = None, reference: Any = None, **kwargs: Any) -> None:
        """Add one row to score at the next `compute`."""
        row = {"predictions": prediction, "references": reference, **kwargs}  # `combine` passes the plurals
        self.add_batch(**{name: [value] for name, value in row.items()})


def tree_pairs(
    predictions: list[str], references: list[str], read: Callable[[str], Tree]
) -> Iterator[tuple[Tree | None, Tree]]:
    """Read each row. A malformed prediction is `None`; a malformed reference is an error."""
    for number, (prediction, reference) in enumerate(zip(predictions, references, strict=True), 1):
        try:
            gold = read(reference)
        except TreeError as error:
            raise TreeError(f"references, row {number}, {error}") from None
        try:
            found = read(prediction)
        except TreeError:
            found = None
        yield found, gold
