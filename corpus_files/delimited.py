"""Read CSV and TSV, with any usual separator, with or without quoting."""

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import chain, islice

from corpus_files.layouts import HEADER_WITHIN, names_a_pair
from corpus_files.rows import SAMPLE_ROWS, Row, Table, name_key, trimmed
from syntax_trees import InputError
from syntax_trees.text_files import MAX_LINE, InputFile

_SEPARATORS = "\t,;|"
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_INSIDE = r'(?:[^"]++|"")*+'
_CELL = rf'(?:"{_INSIDE}"|[^"\t\n]*+)'
_WELL_QUOTED = re.compile(rf'(?:{_CELL}\t)*+(?:(?P<open>"{_INSIDE})\Z|{_CELL}\n)')


def _quoted_rows(name: str, lines: Iterable[str], separator: str, lenient: bool = False) -> Iterator[Row]:
    """If `lenient`, a row with a stray quote is its first line and has a problem. Reading goes on below it."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    remaining, taken, again, number = iter(lines), list[str](), deque[str](), 1

    def taking() -> Iterator[str]:
        while (line := again.popleft() if again else next(remaining, None)) is not None:
            taken.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(taking(), delimiter=separator, strict=True, skipinitialspace=True):
                yield Row(number, trimmed(cells))
                number += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            problem = f"{error}; put cells in double quotes, and double the quotes inside"
        if not lenient:
            raise InputError(f"{name}, line {number}: {problem}")
        yield Row(number, [taken[0].strip()], problem=problem)
        again.extendleft(reversed(taken[1:]))
        number += 1
        taken.clear()


def _bare_rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    return (Row(number, trimmed(line.split(separator))) for number, line in enumerate(lines, 1))


def _tsv_is_quoted(lines: Iterable[str]) -> bool:
    """Most TSV has bare quotes. In a spreadsheet's TSV, every cell that holds a quote is quoted.

    A quoted cell with both tabs and line breaks is taken to be several rows between two bare quotes.
    """
    seen = inside = False
    for line in lines:
        if inside and "\t" in line.partition('"')[0]:
            return False
        if '"' in line:
            match = _WELL_QUOTED.fullmatch(f'"{line}' if inside else line)
            if not match or "\t" in (match["open"] or ""):
                return False
            seen, inside = True, bool(match["open"])
    return seen and not inside


def _csv_is_bare(lines: Callable[[], Iterable[str]], separator: str) -> bool:
    """Whether it is no valid CSV, but splits evenly if quotes are text, and then has no cell in quotes."""
    widths = set()
    for line in filter(str.strip, lines()):
        cells = [cell.strip() for cell in line.split(separator)]
        widths.add(len(cells))
        if len(widths) > 1 or any(cell[1:] and cell[0] == cell[-1] == '"' for cell in cells):
            return False
    try:
        deque(_quoted_rows("", lines(), separator), maxlen=0)
    except InputError:
        return True
    return False


def _sample(file: InputFile) -> list[str]:
    return [line[:10_000] for line in islice(filter(str.strip, file.lines()), SAMPLE_ROWS)]


def _even_rows(lines: list[str], separator: str) -> int:
    """The most lines that split into the same number of cells."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):  # a quote that never closes
        widths.update(map(len, csv.reader(lines, delimiter=separator)))
    return max((rows for width, rows in widths.items() if width > 1), default=0)


def header_separator(lines: list[str]) -> str | None:
    """The separator that splits one of these lines into the usual names of a pair."""
    return next((sign for sign in _SEPARATORS if any(names_a_pair(line.split(sign)) for line in lines)), None)


def header_names(file: InputFile, names: Iterable[str]) -> bool:
    """Whether the first line has a cell with one of these names, whatever its separator."""
    cells = re.split(f"[{_SEPARATORS}]", file.start(1000).partition("\n")[0])
    return not set(map(name_key, names)).isdisjoint(map(name_key, cells))


def _separator(lines: list[str]) -> str:
    if separator := header_separator(lines[:HEADER_WITHIN]):
        return separator
    if 2 * sum("\t" in line for line in lines) > len(lines):
        return "\t"
    # On a tie the rarer sign wins: commas also occur inside sentences.
    return max(reversed(_SEPARATORS), key=lambda separator: _even_rows(lines, separator))


def looks_delimited(file: InputFile) -> bool:
    """Tell a table from one sentence a line, where commas are uneven and have a space after them."""
    lines = _sample(file)
    if not lines or _SEPARATOR_HINT.fullmatch(lines[0]):
        return bool(lines)
    separator = _separator(lines)
    if separator == "\t":
        return 2 * sum("\t" in line.strip() for line in lines) > len(lines)
    tight = re.compile(r"\|" if separator == "|" else rf'{separator}(?:\S| ")')
    return min(_even_rows(lines, separator), sum(bool(tight.search(line)) for line in lines)) >= 0.7 * len(lines)


def delimited_table(file: InputFile, lenient: bool = False, lone_names: Iterable[str] = ()) -> Table:
    """Under a first line that is one of `lone_names`, commas and semicolons are text."""
    hint, sample = _SEPARATOR_HINT.match(file.start(10)), _sample(file)
    is_one_column = sample and name_key(sample[0]) in map(name_key, lone_names) and set(sample[0]).isdisjoint(",;|")
    separator = hint[1] if hint else "\t" if is_one_column else _separator(sample)

    def lines() -> Iterable[str]:
        return chain(["\n"], islice(file.lines(), 1, None)) if hint else file.lines()

    @cache
    def is_bare() -> bool:
        return not _tsv_is_quoted(lines()) if separator == "\t" else _csv_is_bare(lines, separator)

    return Table(
        file.name,
        lambda: _bare_rows(lines(), separator) if is_bare() else _quoted_rows(file.name, lines(), separator, lenient),
    )
