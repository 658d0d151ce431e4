"""Read one file of any kind as a corpus."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from corpus_files.corpus import Corpus, split_called
from corpus_files.delimited import delimited_table, looks_delimited
from corpus_files.joining import join
from corpus_files.layouts import has_known_header
from corpus_files.line_entries import sentence_corpus, treebank_corpus
from corpus_files.rows import Row, Table, empty_file_error
from corpus_files.table_entries import table_corpus
from corpus_files.tables import DELIMITED, extension, sheet_names, structured_tables
from syntax_trees import InputError
from syntax_trees.text_files import InputFile


def sheets_corpus(name: str, tables: list[Table], columns: Sequence[str]) -> Corpus:
    """Sheets named after splits are those splits. Of other sheets, exactly one may hold the corpus."""
    if len(tables) == 1:
        return table_corpus(tables[0], columns)
    parts = [(split, table) for table in tables if (split := split_called(table.sheet))]
    if not parts:
        fitting = [table for table in tables if has_known_header(table)] or [t for t in tables if len(t.sample) > 3]
        if len(fitting) != 1:
            raise InputError(f"{name} has the parts {sheet_names(tables)}; name one, as in {tables[0].name}")
        parts = [("", fitting[0])]
    unused = [table for table in tables if all(table is not used for _, used in parts)]
    notes = [f"Not read: {sheet_names(unused)}."] if unused else []
    return join([(split, table_corpus(table, columns)) for split, table in parts], name, notes)


def _has_header_line(file: InputFile) -> bool:
    def valid_rows() -> Iterator[Row]:
        with suppress(InputError):  # sentences need not be valid CSV
            yield from delimited_table(file).all_rows()

    return has_known_header(Table(file.name, valid_rows))


def file_corpus(file: InputFile, columns: Sequence[str] = (), sheet: str = "") -> Corpus:
    if tables := structured_tables(file, sheet):
        return replace(sheets_corpus(file.name, tables, columns), name=file.name)
    if not any(map(str.strip, file.lines())):
        raise empty_file_error(file.name)
    if not columns and (treebank := treebank_corpus(file)):
        return treebank
    if columns or extension(file.name) in DELIMITED or looks_delimited(file) or _has_header_line(file):
        return table_corpus(delimited_table(file), columns)
    return sentence_corpus(file)
