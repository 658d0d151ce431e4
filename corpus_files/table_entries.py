"""Turn a table's rows into pairs or sentences."""

from collections.abc import Iterator, Sequence

from corpus_files.corpus import Corpus, Entry, Pair, Sentence, Skipped, one_line, split_called
from corpus_files.layouts import Layout, find_layout
from corpus_files.rows import Row, Table
from syntax_trees import InputError

_PARAPHRASE = frozenset({"1", "1.0", "1,0", "1.00", "true", "yes", "y", "paraphrase", "duplicate", "equivalent"})
_NO_PARAPHRASE = frozenset(
    {"0", "0.0", "0,0", "0.00", "false", "no", "n", "not_paraphrase", "not_duplicate", "not_equivalent"}
)
_NO_LABEL = frozenset({"", "-1", "-1.0", "nan", "na", "n/a"})


def _entry(name: str, row: Row, layout: Layout) -> Entry:
    def cell(place: int | None) -> str:
        return one_line(row.cells[place]) if place is not None and place < len(row.cells) else ""

    def skipped(reason: str) -> Skipped:
        return Skipped(name, row.number, reason, "\t".join(row.cells))

    if layout.header and row.number < layout.header.number:
        return skipped("above the header")
    if layout.header and row.cells == layout.header.cells:
        return skipped("repeated header")
    if any(row.cells[layout.width :]):
        return skipped("more cells than columns")
    source, target = cell(layout.source), cell(layout.target)
    if not source or (layout.target is not None and not target):
        return skipped("empty sentence" if layout.target is None else "empty source or target")
    split = split_called(cell(layout.split)) if cell(layout.split) else ""
    if split is None:
        raise InputError(
            f"{name}, row {row.number}: the split {cell(layout.split)[:30]!r} is not train, validation or test;"
            " mend it or rename its column"
        )
    if layout.target is None:
        return Sentence(source, split=split, file=name, row=row.number)
    label = "1" if layout.label is None else cell(layout.label).lower()
    if label in _PARAPHRASE:
        return Pair(source, target, cell(layout.exemplar), split, name, row.number)
    if label in _NO_PARAPHRASE or label in _NO_LABEL:
        return skipped("no label" if label in _NO_LABEL else "labelled as no paraphrase")
    raise InputError(f"{name}, row {row.number}: the label {label[:30]!r} is not 1 or 0; mend it or rename its column")


def _notes(table: Table, layout: Layout, columns: Sequence[str]) -> Iterator[str]:
    if layout.header and layout.header.number and (layout.width == 1 or any(map(str.isdecimal, columns))):
        yield f"Row {layout.header.number} was taken for a header."
    if layout.target is not None and layout.label is None:
        rows = [row.cells for row in table.sample if not layout.header or row.number > layout.header.number]
        for number, column in enumerate(zip(*rows, strict=False), 1):
            if len(column) > 2 and {cell.lower() for cell in column} in ({"0", "1"}, {"false", "true"}):
                yield f"Column {number} looks like a label and was not used; to use it, name it with --label."


def table_corpus(table: Table, columns: Sequence[str] = ()) -> Corpus:
    layout = find_layout(table, columns)

    def entries() -> Iterator[Entry]:
        return (_entry(table.name, row, layout) for row in table if row != layout.header)

    return Corpus(entries, layout.target is not None, table.name, list(_notes(table, layout, columns)))
