"""Read rows that have named fields: JSON Lines, JSON, Parquet, and anything else that yields mappings."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice, zip_longest

from corpus_files.layouts import OPTIONAL_NAMES
from corpus_files.rows import SAMPLE_ROWS, Row, Table, name_key
from syntax_trees import InputError
from syntax_trees.text_files import MAX_LINE, InputFile

MAX_JSON_DOCUMENT = 200_000_000

Records = Iterable[tuple[int, object]]

_JSON_START = re.compile(r'\s*(\{\s*"(?:[^"\\]|\\.)*"\s*:|\[\s*(\{\s*"|\[\s*["\d]|"(?:[^"\\]|\\.)*"\s*[,\]]))')
_PREAMBLE = re.compile(r"\s*(?:(?:```|//|#).*\n\s*)*")
_NESTED_LEVELS = 3
_NESTED_ITEMS = 32


class Numeral(str):
    """A JSON number as it was spelt."""


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value.strip().encode("utf-8", "replace").decode()  # JSON can spell half a character
    return str(value) if isinstance(value, int | float) and value == value else ""


def _flat(value: object, name: str = "", level: int = 0) -> Iterator[tuple[str, object]]:
    """Nested fields get names like `questions.text.1`; a list's items are numbered from 1."""
    if level == _NESTED_LEVELS or not isinstance(value, Mapping | list | tuple):
        yield name, value
        return
    items = value.items() if isinstance(value, Mapping) else enumerate(value, 1)
    for key, item in islice(items, _NESTED_ITEMS if level else None):
        yield from _flat(item, f"{name}.{key}" if level else str(key), level + 1)


def record_table(name: str, records: Callable[[], Records], sheet: str = "", lenient: bool = False) -> Table:
    """A record is a mapping, a list of cells, one text, or a row with a problem. The first decide the columns."""

    def fields(number: int, record: object) -> dict[str, object]:
        if isinstance(record, Row):
            return {}
        if not isinstance(record, Mapping | list | tuple | str):
            raise InputError(f'{name}, row {number}: not an object; write rows like {{"source": "…", "target": "…"}}')
        return dict(_flat({"text": record} if isinstance(record, str) else record))

    def rows() -> Iterator[Row]:
        remaining = iter(records())
        first = list(islice(remaining, SAMPLE_ROWS))
        names = list(dict.fromkeys(key for record in first for key in fields(*record)))
        if first and (isinstance(first[0][1], Row) or not isinstance(first[0][1], list | tuple)):
            yield Row(0, names)
        for number, record in chain(first, remaining):
            if isinstance(record, Row):
                yield record
                continue
            found = fields(number, record)
            if not lenient and (late := [key for key in found.keys() - names if name_key(key) in OPTIONAL_NAMES]):
                raise InputError(
                    f"{name}, row {number}: the field {min(late)!r} first appears here; give it in every row"
                )
            values = [found.get(key) for key in names]
            cells = list(map(_cell, values))
            nulls = (at for at, cell in enumerate(cells) if not cell and not isinstance(values[at], str))
            yield Row(number, cells, tuple(nulls), record if isinstance(record, Mapping) else None)

    return Table(name, rows, sheet)


def _json(text: str, name: str, line: int) -> object:
    try:
        return json.loads(text, parse_float=Numeral, parse_int=lambda text: (Numeral if text[18:] else int)(text))
    except json.JSONDecodeError as error:
        where = f"{name}, line {line + error.lineno - 1}"
        raise InputError(f"{where}: not valid JSON ({error.msg}); mend the line") from None
    except RecursionError:
        raise InputError(f"{name}, line {line}: the JSON is nested too deeply; give flat objects") from None


def _line_record(line: str, name: str, number: int, lenient: bool) -> object:
    try:
        record = _json(line, name, number)
    except InputError as error:
        if not lenient:
            raise
        return Row(number, [line], problem=str(error).removeprefix(f"{name}, line {number}: "))
    is_odd = lenient and not isinstance(record, Mapping | list | str)
    return Row(number, [line], problem="not an object; mend the line") if is_odd else record


def _is_json_lines(start: str) -> bool:
    """Whether a whole value stands on the first line, and more follows."""
    first, _, rest = start.lstrip().partition("\n")
    return bool(rest.strip()) and first.rstrip().endswith(("}", "]")) and rest.lstrip()[0] in '{["0123456789'


def has_object_lines(file: InputFile) -> bool:
    """Whether at least half of the first lines are objects, wherever the damaged ones stand."""
    lines = [line.rstrip() for line in file.start(100_000).split("\n") if line.strip()]
    return len(lines) > 1 and 2 * sum(line.startswith('{"') and line.endswith("}") for line in lines) >= len(lines)


def _lists_of_rows(document: object) -> dict[str, list]:
    """The rows of a JSON document, by the name of their list. This covers the layouts that pandas writes."""
    if not isinstance(document, dict):
        return {"": document if isinstance(document, list) else [document]}
    values = list(document.values())
    if isinstance(names := document.get("columns"), list) and isinstance(rows := document.get("data"), list):
        return {"": [dict(zip(map(str, names), row, strict=False)) if isinstance(row, list) else row for row in rows]}
    if all(isinstance(value, dict) for value in values):
        if not all(key.isdecimal() for value in values for key in value):
            return {"": values}
        index = dict.fromkeys(key for value in values for key in value)
        return {"": [{name: column.get(key) for name, column in document.items()} for key in index]}
    lists = {key: value for key, value in document.items() if isinstance(value, list) and value}
    if len(lists) < len(document) and "paraphrase" in document:
        return {"": [document]}
    if nested := {key: value for key, value in lists.items() if isinstance(value[0], dict | list)}:
        return nested
    if len(lists) == len(document):
        return {"": [dict(zip(lists, row, strict=True)) for row in zip_longest(*lists.values())]}
    return {"": [document]}


def looks_like_json(file: InputFile) -> bool:
    """Also under a comment or a Markdown fence, so that it is refused as JSON and not read as sentences."""
    return bool(_JSON_START.match(_PREAMBLE.sub("", file.start(10_000), count=1)))


def json_tables(file: InputFile, lenient: bool = False) -> list[Table]:
    """JSON Lines stream. A single document is loaded whole, and can hold several lists of rows."""
    if _is_json_lines(file.start(MAX_LINE + 100)) or (lenient and has_object_lines(file)):

        def records() -> Records:
            lines = ((at, line[:-1]) for at, line in enumerate(file.lines(), 1) if line.strip())
            return ((at, _line_record(line, file.name, at, lenient)) for at, line in lines)

        return [record_table(file.name, records, lenient=lenient)]
    lists = _lists_of_rows(_json(file.text(MAX_JSON_DOCUMENT, "save it as JSON Lines"), file.name, 1))

    def table(key: str) -> Table:
        return record_table(f"{file.name}:{key}" if key else file.name, lambda: enumerate(lists[key], 1), key, lenient)

    return list(map(table, lists))


def parquet_table(file: InputFile) -> Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def batches() -> Iterator[list[dict]]:
        with file.open() as data:
            try:
                yield from (batch.to_pylist() for batch in pq.ParquetFile(data).iter_batches(1024))
            except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
                raise InputError(f"{file.name}: the Parquet file is damaged; copy it again") from error

    return record_table(file.name, lambda: enumerate(chain.from_iterable(batches()), 1))
