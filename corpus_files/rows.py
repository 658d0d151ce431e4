"""What every format is read into: numbered rows of text cells."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from syntax_trees import InputError

SAMPLE_ROWS = 200


class Row(NamedTuple):
    number: int
    """Where the user finds it: the line, the sheet's row, or the place in a list. Names of fields are row 0."""
    cells: list[str]
    nulls: tuple[int, ...] = ()
    """The places of the cells that are empty because a record lacks the field, or holds no text in it."""
    record: Mapping[str, object] | None = None
    """The fields as JSON or Parquet had them."""
    problem: str = ""
    """Why a lenient reader could not split it. Its one cell is then the line."""

    def preview(self) -> str:
        """Its first cells, for a message."""
        return ", ".join(repr(cell[:30]) for cell in self.cells[:10])


@dataclass(frozen=True)
class Table:
    """Rows that can be read many times. Iterating passes over blank ones."""

    name: str
    all_rows: Callable[[], Iterable[Row]]
    sheet: str = ""

    def __iter__(self) -> Iterator[Row]:
        return (row for row in self.all_rows() if any(row.cells))

    @cached_property
    def sample(self) -> list[Row]:
        return list(islice(self, SAMPLE_ROWS))


def empty_file_error(name: str) -> InputError:
    return InputError(f"{name} is empty; give a file with a sentence or a pair in each row")


def trimmed(cells: Iterable[str]) -> list[str]:
    """Spreadsheets pad rows with empty cells."""
    kept = [cell.strip() for cell in cells]
    while kept and not kept[-1]:
        kept.pop()
    return kept


def name_key(name: str) -> str:
    """Column names count as the same when their letters and digits are."""
    return re.sub(r"[\W_]", "", name.lower())
