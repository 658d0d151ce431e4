"""A comparison as one HTML page that needs no other file and runs no script."""

import math
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from scpg.drawing import drawing
from scpg.scoring.comparison import Comparison
from scpg.scoring.measuring import LOWER_IS_BETTER
from scpg.scoring.tables import number, tables_of
from syntax_trees import read_tree_or_template

_WORST_ROWS = 10
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")


@dataclass(frozen=True)
class _Plot:
    """Values by system, and a scale that puts them all between 0 and 1."""

    metric: str
    series: list[list[float]]

    def at(self, value: float) -> float:
        values = [known for line in self.series for known in line]
        low, high = min(values), max(values)
        return round((value - low) / (high - low), 4) if high > low else 0.5


def _plots(comparison: Comparison) -> tuple[list[_Plot], list[_Plot]]:
    """For each metric: the value with its interval, and the value on ever longer rows."""
    intervals, slices = [], []
    for metric in comparison.metrics:
        cells = [system[metric] for system in comparison.cells.values()]
        intervals.append(_Plot(metric, [[cell.value, *(cell.interval or [cell.value] * 2)] for cell in cells]))
        if cells[0].longest:
            slices.append(_Plot(metric, [[cell.value, *cell.longest.values()] for cell in cells]))

    def drawable(plots: list[_Plot]) -> list[_Plot]:
        return [plot for plot in plots if all(math.isfinite(value) for line in plot.series for value in line)]

    return drawable(intervals), drawable(slices)


def _worst_rows(comparison: Comparison) -> tuple[str, list[dict]]:
    """The rows of the first run that are furthest from the shape asked for, or else from the reference."""
    scores, parses, benchmark = comparison.measured.runs[0], comparison.measured.parses, comparison.benchmark
    metric = next(name for name in ("ted_e", "ted_r", "rougeL", "self_bleu") if name in scores)
    values = scores[metric].rows
    run = next(iter(comparison.systems.values()))[0]
    worst = []
    for row in sorted(range(len(run)), key=values.__getitem__, reverse=metric in LOWER_IS_BETTER)[:_WORST_ROWS]:
        columns = {"source": benchmark.sources, "exemplar": benchmark.exemplars, "template": benchmark.templates}
        texts = {role: column[row] for role, column in columns.items() if column}
        texts |= {"reference": benchmark.references[row][0]} if benchmark.references else {}
        texts["prediction"] = run[row]
        trees = {role: parses[text].tree for role, text in texts.items() if role != "source" and text in parses}
        if parses and "template" in texts:
            trees["template"] = read_tree_or_template(texts["template"])
        drawings = {role: drawing(tree) for role, tree in trees.items()}
        worst.append({"number": row + 1, "value": values[row], "texts": texts, "drawings": drawings})
    return metric, worst


def as_html(comparison: Comparison) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters["number"] = number
    intervals, slices = _plots(comparison)
    worst_metric, worst_rows = _worst_rows(comparison)
    first = next(iter(comparison.cells.values()))
    return environment.from_string((Path(__file__).parent / "page.html").read_text(encoding="utf-8")).render(
        comparison=comparison,
        tables=tables_of(comparison, slices=True),
        colours=[_COLOURS[at % len(_COLOURS)] for at in range(len(comparison.cells))],
        lower_is_better=LOWER_IS_BETTER,
        intervals=intervals,
        slices=slices,
        slice_names=["all", *next(iter(first.values())).longest],
        worst_metric=worst_metric,
        worst_rows=worst_rows,
    )
