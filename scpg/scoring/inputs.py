"""Read the files of a scoring run, and check that their rows line up."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from corpus_files.text_columns import TextColumns
from syntax_trees import InputError, TreeError, read_tree_or_template
from syntax_trees.text_files import STDIN

_PREDICTION_NAMES = ("paraphrase", "prediction", "output", "hypothesis", "text", "sentence")
_NAMES = {
    "references": ("reference", "target"),
    "sources": ("source",),
    "exemplars": ("exemplar",),
    "templates": ("template",),
}

Systems = dict[str, list[list[str]]]
"""Each system's runs by name; a run is one prediction for each row."""


@dataclass(frozen=True)
class Benchmark:
    """What predictions are scored against. A column that is not given is empty."""

    references: list[list[str]] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    exemplars: list[str] = field(default_factory=list)
    templates: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Column:
    file: str
    rows: list[str]

    @property
    def filled(self) -> int:
        """The number of rows up to the last that is not blank."""
        return max((number for number, row in enumerate(self.rows, 1) if row.strip()), default=0)


def _read_predictions(file: str) -> tuple[_Column, dict[str, _Column]]:
    """A line file, or a table with `paraphrase`. Its other columns come with it; shapes only if none is blank."""
    columns = TextColumns(file)
    found = {role: columns.find(names) for role, names in _NAMES.items()}
    carried = {
        role: _Column(file, rows)
        for role, rows in found.items()
        if rows and (all(rows) if role in ("exemplars", "templates") else any(rows))
    }
    # `scpg paraphrase` writes null for a row that failed. Anywhere else a null is more likely a mistake.
    is_ours = any(row.record and "candidates" in row.record for table in columns.tables for row in table.sample)
    return _Column(file, columns.read(_PREDICTION_NAMES, allow_null=is_ours)), carried


def _read(file: str, role: str) -> _Column:
    return _Column(file, TextColumns(file).read([*_NAMES[role], "text", "sentence"]))


def _named(argument: str) -> tuple[str, str]:
    name, equals, file = argument.partition("=")
    return (name, file) if equals and name and not Path(argument).exists() else (argument, argument)


def _aligned(column: _Column, size: int, measure: str) -> list[str]:
    """Blank lines after the last row do no harm."""
    if not column.filled <= size <= len(column.rows):
        count = len(column.rows) if len(column.rows) < size else column.filled
        raise InputError(
            f"{column.file} has {count} rows and {measure} has {size}, so row {min(count, size) + 1} has no partner;"
            " give one line for each row"
        )
    return [row.strip() for row in column.rows[:size]]


def _check_same_rows(first: dict[str, _Column], other: dict[str, _Column]) -> None:
    for role in ("sources", "references"):
        if role in first and role in other:
            for number, (a, b) in enumerate(zip(first[role].rows, other[role].rows, strict=False), 1):
                if a != b:
                    raise InputError(
                        f"{other[role].file}, row {number}: its {role} are not those of {first[role].file};"
                        " give outputs for the same rows, in the same order"
                    )


def _check_filled(rows: Sequence[Sequence[str]], file: str) -> None:
    for number, row in enumerate(rows, 1):
        if not row:
            raise InputError(f"{file}, row {number}: it is blank; only a prediction may be")


def _check_templates(rows: list[str], file: str) -> None:
    for number, row in enumerate(rows, 1):
        try:
            read_tree_or_template(row)
        except TreeError as error:
            raise TreeError(f"{file}, row {number}, {str(error).removeprefix('line 1, ')}") from None


def read_scoring_files(
    predictions: Sequence[str],
    references: Sequence[str] = (),
    sources: str | None = None,
    exemplars: str | None = None,
    templates: str | None = None,
) -> tuple[Systems, Benchmark]:
    """A prediction file may be given as `NAME=FILE`; files of one name are runs of one system."""
    named = [_named(argument) for argument in predictions]
    if exemplars and templates:
        raise InputError("give --exemplars or --templates, not both")
    if [*(file for _, file in named), *references, sources, exemplars, templates].count(STDIN) > 1:
        raise InputError("only one file can be -, since standard input is read once")
    runs = [(name, *_read_predictions(file)) for name, file in named]

    for _, _, carried in runs[1:]:
        _check_same_rows(runs[0][2], carried)

    files = {"references": references, "sources": [sources], "exemplars": [exemplars], "templates": [templates]}
    columns = {role: [_read(file, role) for file in paths if file] for role, paths in files.items()}
    for role, column in runs[0][2].items():
        shape_is_given = role in ("exemplars", "templates") and (columns["exemplars"] or columns["templates"])
        if not columns[role] and not shape_is_given:
            columns[role] = [column]
    given = [column for found in columns.values() for column in found]
    if not given:
        raise InputError("nothing to score against; give --references, --sources, --exemplars or --templates")
    size, measure = given[0].filled, given[0].file
    if not size:
        raise InputError(f"{measure} is empty; give one sentence a line")

    aligned = {role: [_aligned(column, size, measure) for column in found] for role, found in columns.items()}
    benchmark = Benchmark(
        [list(filter(None, row)) for row in zip(*aligned["references"], strict=True)],
        *(next(iter(aligned[role]), []) for role in ("sources", "exemplars", "templates")),
    )
    for role, found in columns.items():
        if found:
            _check_filled(getattr(benchmark, role), found[0].file)
    if benchmark.templates:
        _check_templates(benchmark.templates, columns["templates"][0].file)
    systems: Systems = {}
    for name, column, _ in runs:
        systems.setdefault(name, []).append(_aligned(column, size, measure))
    return systems, benchmark
