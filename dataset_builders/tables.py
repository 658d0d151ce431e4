"""Read a table of text from TSV, CSV, JSON Lines, JSON or Parquet. Cells stay text."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from syntax_trees import InputError
from syntax_trees.text_files import decode, read_bytes

_SEPARATORS = "\t,;|"
_SAMPLE_ROWS = 200
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')


class Row(NamedTuple):
    number: int
    """Where the user finds it: the line of a text file, or the place in a JSON list or Parquet file."""
    cells: list[str]


def _trimmed(cells: Iterable[str]) -> list[str]:
    """Spreadsheets pad rows with empty cells."""
    kept = [cell.strip() for cell in cells]
    while kept and not kept[-1]:
        kept.pop()
    return kept


def _quoted_rows(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, strict=True, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield Row(line, _trimmed(cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: {error}; put cells in double quotes, and double the quotes inside") from None


def _bare_rows(text: str, separator: str) -> Iterator[Row]:
    return (Row(number, _trimmed(line.split(separator))) for number, line in enumerate(io.StringIO(text), 1))


def _uses_quoting(text: str) -> bool:
    """Most TSV has bare quotes. In a spreadsheet's TSV, every cell that holds a quote is quoted."""
    cell = r'(?:"(?:[^"]|"")*+"|[^"\t\n]*+)'
    return '"' in text and re.fullmatch(rf"(?:{cell}[\t\n])*+{cell}", text) is not None


def _separator(text: str) -> str:
    """The one that splits the most rows into the same number of cells; a tab wherever it splits most rows."""
    lines = list(islice(filter(str.strip, io.StringIO(text)), _SAMPLE_ROWS))
    if 2 * sum("\t" in line for line in lines) > len(lines):
        return "\t"

    def regularity(separator: str) -> int:
        widths = Counter(len(cells) for cells in csv.reader((line[:10_000] for line in lines), delimiter=separator))
        return max((rows for width, rows in widths.items() if width > 1), default=0)

    # On a tie the rarer sign wins: commas also occur inside sentences.
    return max(reversed(_SEPARATORS), key=regularity)


def _delimited_rows(text: str) -> Iterator[Row]:
    if hint := _SEPARATOR_HINT.match(text):
        separator, text = hint[1], "\n" + text[hint.end() :]
    else:
        separator = _separator(text)
    return (
        _bare_rows(text, separator) if separator == "\t" and not _uses_quoting(text) else _quoted_rows(text, separator)
    )


def _json(text: str, line: int) -> object:
    try:
        return json.loads(text, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        raise InputError(f"line {line + error.lineno - 1}: not valid JSON ({error.msg}); mend the line") from None
    except RecursionError:
        raise InputError(f"line {line}: the JSON is nested too deeply; give flat objects") from None


def _cell(value: object) -> str:
    """Lists and objects are no sentence, so they count as empty."""
    text = str(value).strip() if isinstance(value, str | int | float) else ""
    return text.encode("utf-8", "replace").decode()  # JSON can spell half a character


def _record_rows(records: Iterable[tuple[int, object]]) -> Iterator[Row]:
    objects = []
    for number, record in records:
        if not isinstance(record, dict):
            raise InputError(f'row {number}: not an object; write rows like {{"source": "...", "target": "..."}}')
        objects.append((number, record))
    names = list(dict.fromkeys(name for _, record in objects for name in record))
    yield Row(0, names)
    yield from (Row(number, [_cell(record.get(name)) for name in names]) for number, record in objects)


def _rows(data: bytes, path: str | Path) -> Iterator[Row]:
    if data.startswith(b"PAR1"):
        try:
            return _record_rows(enumerate(pq.read_table(pa.BufferReader(data)).to_pylist(), 1))
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"{path}: the Parquet file is damaged; copy it again") from error
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{path}: this is a workbook or a zip file; save the sheet as CSV")
    return _text_rows(decode(data, path))


def _text_rows(text: str) -> Iterator[Row]:
    start = _JSON_START.match(text)
    if not start:
        yield from _delimited_rows(text)
    elif start[1]:
        yield from _record_rows(enumerate(_json(text, 1), 1))  # type: ignore[arg-type]
    else:
        lines = enumerate(text.split("\n"), 1)
        yield from _record_rows((number, _json(line, number)) for number, line in lines if line.strip())


def read_table(path: str | Path) -> list[Row]:
    """The rows that are not blank. The content decides the format; JSON's and Parquet's names are row 0."""
    rows = _rows(read_bytes(path), path)
    try:
        return [row for row in rows if any(row.cells)]
    except InputError as error:
        raise InputError(f"{path}, {error}") from None
