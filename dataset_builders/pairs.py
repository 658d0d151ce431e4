"""Find the paraphrase pairs in a user's table."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from dataset_builders.tables import Row, read_table
from syntax_trees import InputError

_COLUMN_PAIRS = [
    *[("source", "target"), ("src", "tgt"), ("src", "trg"), ("input", "output"), ("input", "target")],
    *[("sourcetext", "targettext"), ("inputtext", "targettext"), ("sourcesentence", "targetsentence")],
    *[(first, "paraphrase") for first in ("source", "original", "sentence", "text")],
    *[(f"{stem}1", f"{stem}2") for stem in ("sentence", "question", "text", "sent", "s")],
    *[("sentencea", "sentenceb"), ("texta", "textb"), ("source", "reference"), ("1string", "2string")],
]
_LABEL_COLUMNS = ("label", "quality", "isduplicate", "isparaphrase")
_LABELS = {"1": True, "1.0": True, "true": True, "yes": True, "0": False, "0.0": False, "false": False, "no": False}
_HEADER_WITHIN = 20


class Pair(NamedTuple):
    source: str
    target: str
    row: int = 0


class Skipped(NamedTuple):
    row: int
    reason: str


@dataclass(frozen=True)
class Corpus:
    """Paraphrase pairs, and the rows of their file that gave none."""

    pairs: list[Pair]
    name: str = "pairs given in Python"
    skipped: list[Skipped] = field(default_factory=list)
    credits: list[str] = field(default_factory=list)


class _Layout(NamedTuple):
    first_row: int
    width: int
    source: int
    target: int
    label: int | None = None


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _layout(rows: list[Row], columns: tuple[str, str] | None) -> _Layout:
    wanted = [(_key(columns[0]), _key(columns[1]))] if columns else _COLUMN_PAIRS
    for at, row in enumerate(rows[:_HEADER_WITHIN]):
        keys = [_key(cell) for cell in row.cells]
        for source, target in wanted:
            if source in keys and target in keys:
                if keys.count(source) > 1 or keys.count(target) > 1:
                    raise InputError(f"row {row.number}: two columns have the same name; rename one")
                label = next((keys.index(name) for name in _LABEL_COLUMNS if name in keys), None)
                return _Layout(at + 1, len(keys), keys.index(source), keys.index(target), label)

    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    if width == 1:
        raise InputError(f"row {rows[0].number}: only one column; separate source and target by a tab or a comma")
    if columns and all(column.isdecimal() and 0 < int(column) <= width for column in columns):
        return _Layout(0, width, int(columns[0]) - 1, int(columns[1]) - 1)
    # Two columns need no header, unless the first row looks like one: a single word in each cell.
    if not columns and width == 2 and rows[0].number and any(" " in cell for cell in rows[0].cells):
        return _Layout(0, 2, 0, 1)
    found = ", ".join(repr(cell[:30]) for cell in rows[0].cells[:10])
    what = f"no columns {columns[0]!r} and {columns[1]!r}" if columns else "cannot tell the source and target columns"
    raise InputError(
        f"row {rows[0].number or 1}: {what} among {found}; name or number them with --columns SOURCE TARGET"
    )


def _read_row(row: Row, layout: _Layout, header: list[str] | None) -> Pair | Skipped:
    if any(row.cells[layout.width :]):
        return Skipped(row.number, "more cells than columns")
    if row.cells == header:
        return Skipped(row.number, "repeated header")
    cells = row.cells + [""] * layout.width
    source, target = (" ".join(cells[column].split()) for column in (layout.source, layout.target))
    if not source or not target:
        return Skipped(row.number, "empty source or target")
    if layout.label is not None:
        label = cells[layout.label].lower()
        if not label:
            return Skipped(row.number, "no label")
        if label not in _LABELS:
            raise InputError(f"row {row.number}: the label {label[:30]!r} is not 1 or 0; mend it or rename its column")
        if not _LABELS[label]:
            return Skipped(row.number, "labelled as no paraphrase")
    return Pair(source, target, row.number)


def read_pairs(path: str | Path, columns: tuple[str, str] | None = None) -> Corpus:
    """Read a table of pairs. `columns` names the source and the target, or numbers them from 1."""
    rows = read_table(path)
    if not rows:
        raise InputError(f"{path} is empty; give a file with a sentence and its paraphrase in each row")
    if columns and _key(columns[0]) == _key(columns[1]):
        raise InputError(f"--columns names {columns[0]!r} twice; give the source's column, then the target's")
    try:
        layout = _layout(rows, columns)
        header = rows[layout.first_row - 1].cells if layout.first_row else None
        read = [_read_row(row, layout, header) for row in rows[layout.first_row :]]
    except InputError as error:
        raise InputError(f"{path}, {error}") from None
    above = [Skipped(row.number, "above the header") for row in rows[: max(layout.first_row - 1, 0)]]
    return Corpus(
        [item for item in read if isinstance(item, Pair)],
        "standard input" if str(path) == "-" else Path(path).name,
        above + [item for item in read if isinstance(item, Skipped)],
    )
