"""Write rows as JSON Lines, CSV, TSV or xlsx, in flat memory. No text becomes a formula."""

import csv
import json
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from corpus_files.records import Numeral
from syntax_trees import InputError

Rows = Iterable[Mapping[str, object]]
Writer = Callable[[Path, Sequence[str], Rows], None]

_MOST_SHEET_ROWS, _MOST_CELL_CHARACTERS = 1_048_576, 32_767
_FORMULA = re.compile(r"(?![-+]?\d+(?:\.\d+)?(?:e[-+]?\d+)?\Z)(?:[\t\r]|\s*[=+\-@])")
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _json(value: object) -> str:
    """Unlike `json.dumps`, it spells a number as its file did, and writes no NaN."""
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{_json(str(name))}: {_json(item)}' for name, item in value.items())}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_json, value))}]"
    if isinstance(value, float) and not math.isfinite(value):
        return "null"
    return str(value) if isinstance(value, Numeral) else json.dumps(value, ensure_ascii=False, default=str)


def json_line(row: Mapping[str, object]) -> str:
    """Half characters, and the separators at which some readers end a line, are escaped."""
    return (
        re.sub("[\x85\u2028\u2029\ud800-\udfff]", lambda match: ascii(match[0])[1:-1].replace("x", "u00"), _json(row))
        + "\n"
    )


def _text(value: object) -> str:
    return "" if value is None else _json(value) if isinstance(value, Mapping | list | tuple) else str(value)


def defused(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running a cell. Plain numbers need none."""
    return f"'{text}" if _FORMULA.match(text) else text


def _write_json_lines(path: Path, names: Sequence[str], rows: Rows) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(map(json_line, rows))


def _with_header(names: Sequence[str], rows: Rows) -> Iterable[Iterable[object]]:
    return chain([names], (map(row.get, names) for row in rows))


def _write_delimited(separator: str, path: Path, names: Sequence[str], rows: Rows) -> None:
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        lines = ([defused(_text(cell)) for cell in cells] for cells in _with_header(names, rows))
        csv.writer(file, delimiter=separator).writerows(lines)


def _write_workbook(path: Path, names: Sequence[str], rows: Rows) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("rows")

    def cell(value: object, number: int) -> object:
        if value is None or (isinstance(value, int | float) and abs(value) < 1e15):
            return value
        text = _NOT_IN_XML.sub("\ufffd", _text(value))
        if len(text) > _MOST_CELL_CHARACTERS or number > _MOST_SHEET_ROWS:
            sheet.close()
            raise InputError(f"row {number:,} does not fit in a sheet; write .jsonl or .csv")
        written = WriteOnlyCell(sheet, text)
        written.data_type = "s"
        return written

    for number, cells in enumerate(_with_header(names, rows), 1):
        sheet.append([cell(value, number) for value in cells])
    workbook.save(path)


_WRITERS: dict[str, Writer] = {
    ".jsonl": _write_json_lines,
    ".csv": partial(_write_delimited, ","),
    ".tsv": partial(_write_delimited, "\t"),
    ".xlsx": _write_workbook,
}


def table_writer(name: str) -> Writer:
    """The writer for a file of this name. Without an extension it writes JSON Lines."""
    suffix = Path(name).suffix.lower() or ".jsonl"
    if suffix not in _WRITERS:
        raise InputError(f"{name}: cannot write {suffix}; choose from {', '.join(_WRITERS)}")
    return _WRITERS[suffix]
