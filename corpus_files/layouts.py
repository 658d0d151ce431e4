"""Find a table's header, and which column holds what."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from corpus_files.corpus import split_called
from corpus_files.rows import Row, Table, empty_file_error, name_key
from syntax_trees import InputError

HEADER_WITHIN = 20
SENTENCE_NAMES = ("sentence", "text", "question", "utterance", "source", "sentences", "src")

_SOURCES = ("source", "src", "original", "input", "sentence", "text", "question", "anchor")
_TARGETS = ("target", "tgt", "trg", "paraphrase", "paraphrased", "reference", "output", "rewrite", "positive")
_NUMBERED = ("sentence", "question", "text", "sent", "s", "q", "questionstext", "set")
_PAIR_NAMES = [
    *[(f"{a}{end}", f"{b}{end}") for end in ("", "text", "sentence") for a in _SOURCES for b in _TARGETS],
    *[(f"{stem}{a}", f"{stem}{b}") for stem in _NUMBERED for a, b in ("12", "ab")],
    *[("1string", "2string"), ("originalsentence", "paraphrase"), ("originaltext", "paraphrase")],
]
_LABEL_NAMES = ("label", "labels", "quality", "isduplicate", "isparaphrase")
_SPLIT_NAMES = ("split", "partition")
OPTIONAL_NAMES = frozenset({*_LABEL_NAMES, *_SPLIT_NAMES, "exemplar", "template"})


@dataclass(frozen=True)
class Layout:
    """Columns by their place. Without a target, the table holds single sentences."""

    header: Row | None
    width: int
    source: int
    target: int | None = None
    exemplar: int | None = None
    label: int | None = None
    split: int | None = None


def find_header(table: Table, choices: Sequence[Sequence[str]]) -> tuple[Row, list[int]] | None:
    """The first row that has all names of a choice, and the places of those names."""
    for row in table.sample[:HEADER_WITHIN]:
        keys = [name_key(cell) if len(cell) < 100 else "" for cell in row.cells]
        for names in choices:
            if all(name and name in keys for name in names):
                if any(keys.count(name) > 1 for name in names):
                    raise InputError(f"{table.name}, row {row.number}: two columns have the same name; rename one")
                return row, [keys.index(name) for name in names]
    return None


def _below(table: Table, header: Row) -> list[Row]:
    return [row for row in table.sample if row.number > header.number]


def _text_columns(rows: list[Row]) -> set[int]:
    """The columns where most cells have several words."""
    counts = Counter(place for row in rows for place, cell in enumerate(row.cells) if cell.count(" ") > 1)
    return {place for place, count in counts.items() if 2 * count > len(rows)}


def _with_header(table: Table, header: Row, places: list[int]) -> Layout:
    keys = [name_key(cell) for cell in header.cells]

    def place(*names: str) -> int | None:
        return next((keys.index(name) for name in names if name in keys and keys.index(name) not in places), None)

    split = place(*_SPLIT_NAMES)
    cells = [row.cells[split] for row in _below(table, header) if split is not None and split < len(row.cells)]
    split = split if any(map(split_called, cells)) or not any(cells) else None
    if len(places) == 1:
        return Layout(header, len(keys), places[0], split=split)
    label = places[2] if places[2:] else place(*_LABEL_NAMES)
    return Layout(header, len(keys), places[0], places[1], place("exemplar"), label, split)


def _width(table: Table) -> int:
    return max(Counter(len(row.cells) for row in table.sample).items(), key=lambda item: item[::-1])[0]


def first_full_row(table: Table) -> Row:
    """A title is narrower than the table."""
    width = _width(table)
    return next(row for row in table.sample if len(row.cells) >= width)


def _apparent_header(table: Table, places: Sequence[int]) -> Row | None:
    """The first full row, if it has short names where sentences follow."""
    first = first_full_row(table)
    names = [first.cells[place] for place in places]
    spaces = 0 if _width(table) == 1 else 1  # a lone "Hello there" is a sentence
    short = all(name.count(" ") <= spaces and not name.endswith(tuple(".?!")) for name in names)
    return first if not first.number or (short and set(places) <= _text_columns(_below(table, first))) else None


def _refusal(table: Table, what: str) -> InputError:
    first = first_full_row(table)
    return InputError(
        f"{table.name}, row {first.number or 1}: {what} among {first.preview()};"
        " name or number them with --columns SOURCE TARGET, or with --column for single sentences"
    )


def _chosen_layout(table: Table, columns: Sequence[str]) -> Layout:
    names = [name_key(column) for column in columns]
    if len(columns) > 1 and names[0] == names[1]:
        raise InputError(f"--columns names {columns[0]!r} twice; give the source's column, then the target's")
    if not all(column.isdecimal() and len(column) < 9 and 0 < int(column) <= _width(table) for column in columns):
        if found := find_header(table, [names]):
            return _with_header(table, *found)
        raise _refusal(table, f"no column {' with '.join(map(repr, columns))}")
    places = [int(column) - 1 for column in columns]
    known = find_header(table, _PAIR_NAMES)
    if header := known[0] if known else _apparent_header(table, places[:2]):
        return _with_header(table, header, places)
    roles = dict(zip(("source", "target", "label"), places, strict=False))
    return Layout(None, max(len(row.cells) for row in table.sample), **roles)


def names_a_pair(cells: Sequence[str]) -> bool:
    keys = set(map(name_key, cells))
    return any(a in keys and b in keys for a, b in _PAIR_NAMES)


def has_known_header(table: Table) -> bool:
    return find_header(table, _PAIR_NAMES) is not None


def _is_bare_pairs(table: Table) -> bool:
    """Whether two columns are both sentences from their first row on, and not names, numbers or labels."""
    is_header = _apparent_header(table, [0, 1]) or not any(" " in cell for cell in first_full_row(table).cells)
    has_numbers = any(all(row.cells[at].isdecimal() for row in table.sample if row.cells[1:]) for at in (0, 1))
    return not is_header and not has_numbers and len(_text_columns(table.sample)) != 1


def find_layout(table: Table, columns: Sequence[str] = ()) -> Layout:
    """`columns` names the source, the target and perhaps the label, or one column of sentences."""
    if not table.sample:
        raise empty_file_error(table.name)
    if columns:
        return _chosen_layout(table, columns)
    if found := find_header(table, _PAIR_NAMES):
        return _with_header(table, *found)
    if found := find_header(table, [[name] for name in SENTENCE_NAMES]):
        if not _text_columns(_below(table, found[0])) - set(found[1]):
            return _with_header(table, *found)
    elif (width := _width(table)) == 1:
        return Layout(_apparent_header(table, [0]), 1, 0)
    elif width == 2 and _is_bare_pairs(table):
        return Layout(None, 2, 0, 1)
    raise _refusal(table, "cannot tell the source and target columns")
