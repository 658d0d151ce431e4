"""Read one text for each row, from a line file or from a table's column. Blank rows keep their place."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from corpus_files.delimited import delimited_table, header_names, header_separator
from corpus_files.layouts import SENTENCE_NAMES, find_header, find_layout, first_full_row
from corpus_files.rows import Row, Table, name_key
from corpus_files.tables import DELIMITED, extension, split_off_part, structured_tables
from syntax_trees import InputError
from syntax_trees.text_files import InputFile


class Record(NamedTuple):
    number: int
    text: str
    fields: dict[str, object]
    """The whole row. Those of JSON and Parquet keep their types."""
    column: str
    """The field that holds the text."""
    problem: str = ""


def _starts_with_header(file: InputFile) -> bool:
    return header_separator([file.start(1000).partition("\n")[0]]) is not None


class TextColumns:
    """A file of texts. It is a table if its content or its extension says so, or else one text a line."""

    def __init__(self, path: str | Path, is_table: bool = False, lenient: bool = False) -> None:
        """`lenient` is for `records`: a row that cannot be split becomes a record with a problem."""
        self.name, sheet = split_off_part(path)
        self._file = InputFile(self.name)
        self._structured = structured_tables(self._file, sheet, lenient)
        delimited = is_table or extension(self.name) in DELIMITED
        delimited = delimited or (not self._structured and _starts_with_header(self._file))
        self.tables = self._structured or ([delimited_table(self._file, lenient)] if delimited else [])

    def find(self, names: Sequence[str], allow_null: bool = True) -> list[str] | None:
        """The cells under the first of these names that a table has."""
        for table in self.tables:
            if found := find_header(table, [[name_key(name)] for name in names]):
                return _cells(table, found[0], found[1][0], allow_null)
        return None

    def read(self, names: Sequence[str], allow_null: bool = True, cure: str = "give the column that name") -> list[str]:
        """The lines, the column with one of these names, or the only column."""
        if not self.tables:
            return [line[:-1] for line in self._file.lines()]
        if (cells := self.find(names, allow_null)) is not None:
            return cells
        table = self.tables[0]
        if any(row.cells[1:] for row in table.sample):
            first = table.sample[0]
            raise InputError(
                f"{table.name}, row {first.number or 1}: no column {' or '.join(map(repr, names[:2]))} among"
                f" {first.preview()}; {cure}"
            )
        return _cells(table, find_layout(table).header if table.sample else None, 0, allow_null)

    def records(self, names: Sequence[str]) -> Iterator[Record]:
        """The rows that are not blank. Their text is under the first of these names, or else it is a plain line.

        A name can also be a column's number, from 1.
        """
        if not self.tables and not header_names(self._file, names):
            lines = enumerate(map(str.strip, self._file.lines()), 1)
            return (Record(number, line, {names[0]: line}, names[0]) for number, line in lines if line)
        tables = self._structured or [delimited_table(self._file, lenient=True, lone_names=names)]
        if not tables[0].sample:
            return iter(())
        for table in tables:
            found = find_header(table, [[name_key(name)] for name in names])
            if found and found[0].number <= first_full_row(table).number:
                return _records(table, found[0], found[1][0])
        if names[0].isdecimal():
            layout = find_layout(tables[0], names[:1])
            return _records(tables[0], layout.header or Row(0, [""] * layout.width), layout.source)
        preview = tables[0].sample[0].preview()
        raise InputError(f"{self.name}: no column {names[0]!r} among {preview}; choose one with --column")


def _records(table: Table, header: Row, place: int) -> Iterator[Record]:
    names: list[str] = []
    for number, name in enumerate(header.cells, 1):
        names.append(name if name and name not in names else f"{name or 'column'}.{number}")
    for row in table.all_rows():
        if row.number <= header.number or not (any(row.cells) or row.record):
            continue
        if row.problem:
            yield Record(row.number, "", {names[place]: row.cells[0]}, names[place], row.problem)
            continue
        extra = [f"column.{number}" for number in range(len(names) + 1, len(row.cells) + 1)]
        cells = dict(zip_longest([*names, *extra], row.cells, fillvalue=""))
        problem = "more cells than columns; put cells in double quotes" if extra else ""
        yield Record(row.number, cells[names[place]], dict(row.record or cells), names[place], problem)


def _rows_below(table: Table, header: Row | None) -> Iterator[Row]:
    for row in table.all_rows():
        if header is None or row.number > header.number:
            if header and any(row.cells[len(header.cells) :]):
                raise InputError(f"{table.name}, row {row.number}: more cells than columns; put cells in double quotes")
            yield row


def _cells(table: Table, header: Row | None, place: int, allow_null: bool = True) -> list[str]:
    cells = []
    for row in _rows_below(table, header):
        if place in row.nulls and not allow_null:
            name = repr(header.cells[place]) if header else "the text"
            raise InputError(f'{table.name}, row {row.number}: {name} is missing or null; write "" for an empty one')
        cells.append(row.cells[place] if place < len(row.cells) else "")
    return cells


def read_column(path: str | Path, column: str | None = None) -> list[str]:
    """The lines of a file, or a table's column of sentences. `column` is its name, or its number from 1."""
    columns = TextColumns(path, is_table=column is not None)
    if column is None:
        return columns.read(SENTENCE_NAMES, cure="choose one with --column")
    layout = find_layout(columns.tables[0], [column])
    return _cells(columns.tables[0], layout.header, layout.source)
