"""Paraphrase every row of a file."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from corpus_files.layouts import SENTENCE_NAMES
from corpus_files.rows import name_key
from corpus_files.text_columns import TextColumns
from corpus_files.writing import json_line, table_writer
from model_kit.folders import replacing_file
from scpg.paraphrasing.asking import Options, Request
from scpg.paraphrasing.columns import ERROR, SHAPE_COLUMNS, Added, request_of
from scpg.paraphrasing.journal import Entry, NoRowWorks, Requests, journal
from syntax_trees import InputError
from syntax_trees.text_files import printable

if TYPE_CHECKING:
    from scpg.paraphrasing.paraphraser import Paraphraser

_SHOWN_ERRORS = 20


class FileWork:
    """Making this checks the input and the output, and needs no model."""

    def __init__(
        self, file: str, column: str | None, default: Request, output: Path | None, added: Added, row_shapes: bool
    ) -> None:
        self.file, self.default, self.output, self.added = file, default, output, added
        self.write = table_writer(output.name) if output else None
        self.source = TextColumns(file, is_table=bool(column), lenient=True)
        self.row_shapes = row_shapes
        self.choices = [column] if column else ["source", *SENTENCE_NAMES]
        self.names: dict[str, None] = {}
        self.requests = Requests(self._requests)
        if not self.requests.count:
            raise InputError(f"{file} is empty; give a file with a sentence in each row")

    def _requests(self) -> Iterator[Request | InputError]:
        for record in self.source.records(self.choices):
            self.names |= dict.fromkeys(record.fields)
            others = {name: cell for name, cell in record.fields.items() if self.row_shapes and name != record.column}
            yield InputError(record.problem) if record.problem else request_of(record.text, others, self.default)

    def _rows(self, entries: Iterable[Entry]) -> Iterator[dict[str, Any]]:
        failed = flagged = 0
        shown = self.requests.count if self.added.explode else _SHOWN_ERRORS  # only exploded rows lack an error column
        for record, entry in zip(self.source.records(self.choices), entries, strict=True):
            failed += "error" in entry
            flagged += any(best["flags"] for best in entry["candidates"][:1])
            if "error" in entry and failed <= shown:
                print(printable(f"scpg: {self.file}, row {record.number}: {entry['error']}"), file=sys.stderr)
            own = {self.added.new_name(name, self.names): cell for name, cell in record.fields.items()}
            for cells in self.added.cells(entry):
                yield own | {name: cell for name, cell in cells.items() if name != ERROR or cell}
        if failed == self.requests.count:
            has_shapes = self.row_shapes and any(name_key(name) in SHAPE_COLUMNS for name in self.names)
            hint = ", or give --no-row-shapes" * has_shapes
            raise NoRowWorks(f"{self.file}: no row could be paraphrased; mend those named above{hint}")
        if failed or flagged:
            counts = f"{failed:,} failed, and {flagged:,} have a flag on their best result"
            print(f"scpg: of {self.requests.count:,} rows, {counts}", file=sys.stderr)

    def run(self, paraphraser: "Paraphraser", options: Options) -> None:
        """With an output file it resumes, and the file appears only when it is whole."""
        if not (self.output and self.write):
            sys.stdout.writelines(map(json_line, self._rows(self.requests.entries(paraphraser, options))))
            return
        names = [*(self.added.new_name(name, self.names) for name in self.names), *self.added.names]
        is_device = self.output.exists() and not self.output.is_file()
        with (
            journal(
                paraphraser, self.requests, options, None if is_device else self.output.resolve().parent
            ) as entries,
            nullcontext(self.output) if is_device else replacing_file(self.output.resolve()) as path,
        ):
            self.write(path, names, self._rows(entries))
