"""The checks that every metric makes, which `evaluate` leaves out."""

from collections.abc import Callable, Iterator, Sized
from typing import Any, TypeVar

import datasets

from syntax_trees.errors import InputError, TreeError

T = TypeVar("T")

# Raise this whenever a metric gives another number for the same input.
VERSION = 1
PROTOCOLS = ("standard", "published")
FEATURES = datasets.Features({"predictions": datasets.Value("string"), "references": datasets.Value("string")})


def strings(name: str, column: Any) -> list[str]:
    if isinstance(column, str | bytes) or not hasattr(column, "__iter__"):
        raise InputError(f"{name} must be a list of strings, not {type(column).__name__}")
    rows = list(column)
    for number, row in enumerate(rows, 1):
        if not isinstance(row, str):
            raise InputError(f"{name}, row {number}: expected a string, got {type(row).__name__}")
    return rows


def check_lengths(predictions: Sized, references: Sized) -> None:
    if len(predictions) != len(references):
        raise InputError(
            f"row {min(len(predictions), len(references)) + 1} has no partner:"
            f" {len(predictions)} predictions for {len(references)} references"
        )
    if not len(references):
        raise InputError("there are no rows to score")


class CheckedInputs:
    """A mixin, not a base class: `evaluate` would load an imported subclass of its own in the metric's place."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # Otherwise all processes of a user share one cache file, and wait for each other.
        if kwargs.get("num_process", 1) == 1:
            kwargs["keep_in_memory"] = True
        super().__init__(*args, **kwargs)

    def add_batch(self, *, predictions: Any = None, references: Any = None, **kwargs: Any) -> None:
        """Add rows to score at the next `compute`."""
        predictions, references = strings("predictions", predictions), strings("references", references)
        check_lengths(predictions, references)
        super().add_batch(predictions=predictions, references=references, **kwargs)  # type: ignore[misc]

    def add(self, *, prediction: Any = None, reference: Any = None, **kwargs: Any) -> None:
        """Add one row to score at the next `compute`."""
        row = {"predictions": prediction, "references": reference, **kwargs}  # `combine` passes the plurals
        self.add_batch(**{name: [value] for name, value in row.items()})


def read_or_none(text: str, read: Callable[[str], T]) -> T | None:
    """Read a prediction; a malformed one is `None`."""
    try:
        return read(text)
    except TreeError:
        return None


def read_reference(text: str, number: int, read: Callable[[str], T]) -> T:
    try:
        return read(text)
    except TreeError as error:
        raise TreeError(f"references, row {number}, {error}") from None


def tree_pairs(predictions: list[str], references: list[str], read: Callable[[str], T]) -> Iterator[tuple[T | None, T]]:
    for number, (prediction, reference) in enumerate(zip(predictions, references, strict=True), 1):
        yield read_or_none(prediction, read), read_reference(reference, number, read)


def check_protocol(protocol: str) -> None:
    if protocol not in PROTOCOLS:
        raise InputError(f"unknown protocol {protocol!r}; choose {' or '.join(PROTOCOLS)}")


def signature(metric: str, **fields: object) -> str:
    return "|".join([metric, f"version:{VERSION}", *(f"{name}:{value}" for name, value in fields.items())])
