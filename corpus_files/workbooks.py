"""Read the sheets of an xlsx workbook. Formulas give their stored results and are never run."""

import warnings
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from functools import partial
from typing import Any
from zipfile import BadZipFile, ZipFile

from corpus_files.rows import Row, Table, trimmed
from syntax_trees import InputError
from syntax_trees.text_files import InputFile

MAX_UNPACKED_BYTES = 1_000_000_000

# `RuntimeError` is for a member that is encrypted, or packed by an unknown method.
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, LookupError, RuntimeError, ValueError, TypeError, SyntaxError)


@contextmanager
def _workbook(file: InputFile) -> Iterator[Any]:
    from openpyxl import load_workbook

    with file.open() as data:
        try:
            members = ZipFile(data).infolist()
            if not any(member.filename == "xl/workbook.xml" for member in members):
                raise InputError(f"{file.name}: this zip file is no xlsx workbook; unpack it, or save it as xlsx")
            if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
                raise InputError(f"{file.name}: it unpacks to over {MAX_UNPACKED_BYTES:,} bytes; save it as CSV")
            with warnings.catch_warnings(action="ignore"):  # about styles and extensions
                workbook = load_workbook(data, read_only=True, data_only=True)
            with closing(workbook):
                yield workbook
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(f"{file.name}: the workbook is damaged; save it again") from error


def _cell(value: object) -> str:
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)


def _rows(file: InputFile, title: str) -> Iterator[Row]:
    with _workbook(file) as workbook:
        sheet = workbook[title]
        sheet.reset_dimensions()  # some writers state a wrong size
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            yield Row(number, trimmed(map(_cell, values)))


def workbook_tables(file: InputFile) -> list[Table]:
    with _workbook(file) as workbook:
        titles = [sheet.title for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
    return [Table(f"{file.name}:{title}", partial(_rows, file, title), title) for title in titles]
