"""A model's outputs on its test rows: their file, and their scores for its card."""

import json
from collections.abc import Sequence
from pathlib import Path
from statistics import stdev
from typing import Any

from corpus_files.writing import json_line
from model_cards.metadata import OWN_ROW
from model_kit.folders import replacing_file
from scpg.scoring.comparison import compare
from scpg.scoring.inputs import Benchmark
from scpg.scoring.measuring import ScoringOptions

Rows = list[dict[str, str]]


def write_outputs(path: Path, outputs: Rows) -> None:
    with replacing_file(path) as partial:
        partial.write_text("".join(map(json_line, outputs)), encoding="utf-8")


def read_outputs(path: Path) -> Rows:
    return list(map(json.loads, path.read_bytes().splitlines()))


def card_scores(runs: list[Rows], options: ScoringOptions, metrics: Sequence[str]) -> dict[str, Any]:
    """A model record's `scores` and `signature`."""
    if not (rows := runs[0]):
        return {"scores": {}, "signature": ""}
    exemplars = [row["exemplar"] for row in rows if "exemplar" in row]
    benchmark = Benchmark([[row["target"]] for row in rows], [row["source"] for row in rows], exemplars)
    found = compare({OWN_ROW: [[row["paraphrase"] for row in run] for run in runs]}, benchmark, options, samples=0)
    names = [name for name in metrics if name in found.metrics]
    scores = {system: {name: round(cells[name].value, 2) for name in names} for system, cells in found.cells.items()}
    if len(runs) > 1:
        deviations = {name: round(stdev(found.cells[OWN_ROW][name].runs), 2) for name in names}
        scores[f"the model's deviation over {len(runs)} seeds"] = deviations
    return {"scores": scores, "signature": found.signature}
