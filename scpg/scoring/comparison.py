"""Set systems side by side, with intervals, tests and slices."""

from dataclasses import dataclass
from itertools import islice
from statistics import fmean

import numpy as np

from evaluate_metrics.scores import Floats, Score
from evaluate_metrics.significance import interval, paired_p_value, resample, seeds_p_value
from model_cards.metadata import BASELINE_ROW
from scpg import __version__
from scpg.scoring.inputs import Benchmark, Systems
from scpg.scoring.measuring import LOWER_IS_BETTER, Measured, ScoringOptions, measure
from syntax_trees import InputError

COPY = BASELINE_ROW

# Of ParaNMT's 800 test rows, these are the longest 400, 200 and 100 of the DSMT paper.
_SLICE_DIVISORS = (2, 4, 8)


@dataclass(frozen=True)
class Cell:
    """One system on one metric. The tests are against the first system."""

    value: float
    """The mean of its runs."""
    interval: tuple[float, float] | None
    p_value: float | None
    runs: list[float]
    seeds_p_value: float | None
    longest: dict[int, float]
    """The value on the longest rows, by their number."""


@dataclass(frozen=True)
class Comparison:
    cells: dict[str, dict[str, Cell]]
    """By system, then by metric."""
    empty: dict[str, int]
    """For each system, how many predictions were blank or too long to parse."""
    rows: int
    signature: str
    notes: list[str]
    systems: Systems
    benchmark: Benchmark
    measured: Measured

    @property
    def metrics(self) -> list[str]:
        return list(self.measured.runs[0])


def _longest_rows(benchmark: Benchmark) -> list[list[int]]:
    texts = [row[0] for row in benchmark.references] or benchmark.sources or benchmark.exemplars
    order = sorted(range(len(texts)), key=lambda row: -len(texts[row].split()))
    return [order[: len(order) // divisor] for divisor in _SLICE_DIVISORS if len(order) >= divisor]


def _cells(
    metric: str, systems: dict[str, list[Score]], slices: list[list[int]], protocol: str, samples: int, seed: int
) -> dict[str, Cell]:
    values = {name: [run.value for run in runs] for name, runs in systems.items()}
    resampled: dict[str, Floats] = {
        name: np.mean([resample(run, samples, seed) for run in runs], 0) for name, runs in systems.items()
    }
    first = next(iter(systems))
    cells = {}
    for name, runs in systems.items():
        p_value = over_seeds = None
        if name != first and samples:
            p_value = paired_p_value(fmean(values[name]) - fmean(values[first]), resampled[name] - resampled[first])
        if name != first and min(len(runs), len(systems[first])) > 1:
            over_seeds = seeds_p_value(values[name], values[first], protocol, metric not in LOWER_IS_BETTER)
        cells[name] = Cell(
            fmean(values[name]),
            interval(resampled[name]) if samples else None,
            p_value,
            values[name],
            over_seeds,
            {len(rows): fmean(run.select(rows).value for run in runs) for rows in slices},
        )
    return cells


def _notes(empty: dict[str, int], measured: Measured, options: ScoringOptions) -> list[str]:
    notes = [f"{name}: {count} predictions were blank or too long to parse." for name, count in empty.items() if count]
    notes += [f"{metric} was skipped: {reason}" for metric, reason in measured.skipped.items()]
    parser = options.parser.signature if options.parser and measured.parses else None
    if options.protocol == "published" and parser and not parser.startswith("corenlp-3.9.2:"):
        notes.append("The papers' TED comes from CoreNLP 3.9.2; to compare with it, use --parser corenlp:tagged-pcfg")
    return notes


def compare(
    systems: Systems,
    benchmark: Benchmark,
    options: ScoringOptions | None = None,
    copy: bool = True,
    samples: int = 1000,
    seed: int = 0,
) -> Comparison:
    """Score every run. With sources, `copy` adds copying as a last system. `samples=0` skips the bootstrap."""
    options = options or ScoringOptions()
    if copy and benchmark.sources:
        systems = {**systems, COPY: systems.get(COPY, [benchmark.sources])}
    runs = [run for system in systems.values() for run in system]
    measured = measure(runs, benchmark, options)
    if not measured.runs[0]:
        raise InputError("no metric fits these files; give --references or --sources, or allow syntax scores")
    remaining = iter(measured.runs)
    scores = {name: list(islice(remaining, len(system))) for name, system in systems.items()}
    slices = _longest_rows(benchmark)
    cells: dict[str, dict[str, Cell]] = {name: {} for name in systems}
    for metric in measured.runs[0]:
        column = {name: [run[metric] for run in found] for name, found in scores.items()}
        for name, cell in _cells(metric, column, slices, options.protocol, samples, seed).items():
            cells[name][metric] = cell

    unparsed = {text for text, parse in measured.parses.items() if not parse.dependencies}
    empty = {
        name: sum(not text.strip() or text in unparsed for run in system for text in run)
        for name, system in systems.items()
    }
    head = f"scpg:{__version__}|protocol:{options.protocol}|rows:{len(runs[0])}"
    head += f"|refs:{max(map(len, benchmark.references), default=0)}"
    head += f"|bootstrap:{samples}|seed:{seed}" if samples else ""
    signature = " ".join([head, *dict.fromkeys(score.signature for score in measured.runs[0].values())])
    return Comparison(
        cells, empty, len(runs[0]), signature, _notes(empty, measured, options), systems, benchmark, measured
    )
