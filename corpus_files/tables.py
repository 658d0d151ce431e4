"""Tell a file's format from its content, and open the tables in it. Cells stay text."""

from pathlib import Path

from corpus_files.delimited import delimited_table
from corpus_files.records import has_object_lines, json_tables, looks_like_json, parquet_table
from corpus_files.rows import Row, Table, empty_file_error
from corpus_files.workbooks import workbook_tables
from syntax_trees import InputError
from syntax_trees.text_files import InputFile

COMPRESSED = (".gz", ".bz2", ".xz")
DELIMITED = (".csv", ".tsv")
TABLES = (*DELIMITED, ".json", ".jsonl", ".parquet", ".xlsx")


def extension(name: str) -> str:
    """The suffix in lower case, under any compression."""
    path = Path(name.lower())
    return (path.with_suffix("") if path.suffix in COMPRESSED else path).suffix


def split_off_part(name: str | Path) -> tuple[str, str]:
    """`book.xlsx:Sheet2` names a sheet, and `org/name:config` a config."""
    whole, colon, part = str(name).rpartition(":")
    return (whole, part) if colon and len(whole) > 1 and not Path(name).exists() else (str(name), "")


def structured_tables(file: InputFile, sheet: str = "", lenient: bool = False) -> list[Table] | None:
    """The tables of Parquet, xlsx or JSON that have rows, or only `sheet`. For plain text, `None`."""
    head = file.head(4)
    if head == b"\xd0\xcf\x11\xe0":
        raise InputError(f"{file.name}: this is an old or encrypted Office file; save the sheet as xlsx or CSV")
    if head == b"PAR1":
        tables = [parquet_table(file)]
    elif head == b"PK\x03\x04":
        tables = workbook_tables(file)
    elif looks_like_json(file) or (lenient and has_object_lines(file)):
        tables = json_tables(file, lenient)
    elif sheet:
        raise InputError(f"{file.name} has no sheets; leave out ':{sheet}'")
    else:
        return None
    if sheet and all(table.sheet != sheet for table in tables):
        raise InputError(f"{file.name} has no sheet {sheet!r}; choose from {sheet_names(tables)}")
    if filled := [table for table in tables if sheet in ("", table.sheet) and table.sample]:
        return filled
    raise empty_file_error(file.name)


def sheet_names(tables: list[Table]) -> str:
    return ", ".join(repr(table.sheet) for table in tables)


def read_table(path: str | Path) -> list[Row]:
    """The rows that are not blank, of a file or of a workbook's first sheet."""
    name, sheet = split_off_part(path)
    file = InputFile(name)
    return list((structured_tables(file, sheet) or [delimited_table(file)])[0])
