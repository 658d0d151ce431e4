"""A comparison as tables of text, and those as terminal output, Markdown, LaTeX or JSON."""

import io
import json
import math
import re
from collections.abc import Callable
from dataclasses import asdict, dataclass
from statistics import stdev
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table as RichTable

from model_cards import FORMAT_VERSION
from model_cards.markdown import markdown_table, markdown_text
from scpg.scoring.comparison import Cell, Comparison
from scpg.scoring.measuring import METRICS
from syntax_trees.text_files import printable

_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "±": r"$\pm$"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"}
_LATEX |= {sign: f"\\{sign}" for sign in "&%$#_{}"}


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]

    def transposed(self) -> "Table":
        header, *rows = map(list, zip(self.header, *self.rows, strict=True))
        return Table(self.title, header, rows)


def number(value: float | None, digits: int = 2) -> str:
    return "-" if value is None or math.isnan(value) else f"{value:.{digits}f}"


def _p(value: float | None) -> str:
    return "<0.001" if value is not None and value < 0.001 else number(value, 3)


def tables_of(comparison: Comparison, slices: bool = False) -> list[Table]:
    """One row a system in each table."""
    first, *others = comparison.cells
    some = {name: next(iter(cells.values())) for name, cells in comparison.cells.items()}

    def table(title: str, names: list[str], show: Callable[[Cell], str]) -> Table:
        rows = [[name, *map(show, comparison.cells[name].values())] for name in names]
        return Table(title, ["", *comparison.metrics], rows)

    def value(cell: Cell) -> str:
        has_spread = len(cell.runs) > 1 and not math.isnan(cell.value)
        return number(cell.value) + (f" ± {number(stdev(cell.runs))}" if has_spread else "")

    everyone = [first, *others]
    spread = " (mean ± standard deviation of runs)" if any(len(cell.runs) > 1 for cell in some.values()) else ""
    seeded = [name for name in others if some[name].seeds_p_value is not None]
    tables = [table(f"Scores on {comparison.rows} rows{spread}", everyone, value)]
    if some[first].interval:
        tables += [
            table("95% bootstrap intervals", everyone, lambda cell: " to ".join(map(number, cell.interval or ()))),
            table(f"p against {first}, paired bootstrap over rows", others, lambda cell: _p(cell.p_value)),
        ]
    tables.append(table(f"p against {first}, t-test over runs", seeded, lambda cell: _p(cell.seeds_p_value)))
    for count in some[first].longest if slices else ():
        tables.append(table(f"The longest {count} rows", everyone, lambda cell, n=count: number(cell.longest[n])))  # type: ignore[misc]
    return [table for table in tables if table.rows]


def as_terminal(tables: list[Table], notes: list[str], width: int = 120) -> str:
    console = Console(file=io.StringIO(), width=width, markup=False, highlight=False, emoji=False, color_system=None)
    with console.capture() as captured:
        for table in tables:
            drawn = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
            for column, name in enumerate(table.header):
                drawn.add_column(printable(name), justify="right" if column else "left", overflow="fold")
            for row in table.rows:
                drawn.add_row(*map(printable, row))
            console.print(printable(table.title), drawn, "", sep="\n")
    return captured.get() + "\n".join(map(printable, notes))


def as_markdown(tables: list[Table], notes: list[str]) -> str:
    blocks = [f"**{markdown_text(table.title)}**\n\n{markdown_table(table.header, table.rows)}" for table in tables]
    return "\n\n".join([*blocks, *map(markdown_text, notes)])


def as_latex(tables: list[Table], notes: list[str]) -> str:
    def escape(text: str) -> str:
        return re.sub(".", lambda match: _LATEX.get(match[0], match[0]), printable(text))

    lines = [r"% Needs \usepackage{booktabs}.", *(f"% {printable(note)}" for note in notes)]
    for table in tables:
        header, *rows = (" & ".join(map(escape, row)) + r" \\" for row in [table.header, *table.rows])
        lines += [r"\begin{table*}", r"\centering\small", rf"\caption{{{escape(table.title)}}}"]
        lines += [rf"\begin{{tabular}}{{l{'r' * (len(table.header) - 1)}}}", r"\toprule", header, r"\midrule", *rows]
        lines += [r"\bottomrule", r"\end{tabular}", r"\end{table*}"]
    return "\n".join(lines)


def to_json(fields: dict[str, Any]) -> str:
    """JSON has no NaN, so it becomes null."""
    return json.dumps(json.loads(json.dumps(fields), parse_constant=lambda _: None), indent=2)


def as_json(comparison: Comparison) -> str:
    """The first system's scores at the top, with null for a metric that did not run; all systems under `systems`."""
    first = next(iter(comparison.cells.values()))
    systems = {
        name: {"empty": comparison.empty[name], "scores": {metric: asdict(cell) for metric, cell in cells.items()}}
        for name, cells in comparison.cells.items()
    }
    return to_json(
        {name: first[name].value if name in first else None for name in METRICS}
        | {"signature": comparison.signature, "rows": comparison.rows, "skipped": comparison.measured.skipped}
        | {"systems": systems, "format_version": FORMAT_VERSION}
    )
