"""Human evaluation on CKPara's scale: write a blind sheet, and read the filled copies back."""

import csv
import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

from corpus_files import read_table
from corpus_files.writing import defused
from evaluate_metrics.agreement import krippendorff_alpha
from model_cards.record import FORMAT_VERSION, fingerprint
from scpg.scoring.inputs import Benchmark, Systems
from syntax_trees import InputError
from syntax_trees.text_files import read_text

# For each scale: its highest rating, and its heading on the sheet.
SCALES = {
    "quality": (
        2,
        "quality (0 not a paraphrase / 1 a paraphrase with grammatical errors / 2 a grammatical paraphrase)",
    ),
    "syntax": (1, "syntax (1 follows the shape / 0 does not)"),
}


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts with one of these signs."""
    plain = " ".join(cell.split())
    return defused(plain)


def write_sheet(systems: Systems, benchmark: Benchmark, sheet: Path, key: Path, rows: int = 100, seed: int = 0) -> int:
    """Write a shuffled CSV without system names, and the key to it. Return the number of items.

    All systems are rated on the same rows, in their first run. Equal outputs for a row are one item.
    """
    if not benchmark.sources:
        raise InputError("raters need the sources; give --sources")
    for path in (sheet, key):
        if path.exists():
            raise InputError(f"{path} exists, and may belong to ratings already made; move it or choose another name")
    if sheet.resolve() == key.resolve():
        raise InputError("the sheet and the key must be two files")
    shapes = benchmark.exemplars or benchmark.templates or [row[0] for row in benchmark.references]
    rng = Random(seed)
    authors = defaultdict(list)
    for row in rng.sample(range(len(benchmark.sources)), min(rows, len(benchmark.sources))):
        for name, runs in systems.items():
            authors[row, runs[0][row]].append(name)
    items = rng.sample(list(authors), len(authors))
    # The prefix ties a sheet to its key, and keeps a spreadsheet from reading an id as a number.
    prefix = f"item-{fingerprint(items, list(systems))[:6]}"
    ids = [f"{prefix}-{number}" for number in range(1, len(items) + 1)]

    entries = {id_: {"row": item[0] + 1, "systems": authors[item]} for id_, item in zip(ids, items, strict=True)}
    with sheet.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow(["id", "source", "shape", "output", *(heading for _, heading in SCALES.values())])
        for id_, (row, output) in zip(ids, items, strict=True):
            texts = (benchmark.sources[row], shapes[row] if shapes else "", output)
            writer.writerow([id_, *map(_as_text, texts), *[""] * len(SCALES)])
    key.write_text(json.dumps({"format_version": FORMAT_VERSION, "systems": list(systems), "items": entries}, indent=1))
    return len(items)


def _read_key(path: str | Path) -> tuple[list[str], dict[str, list[str]]]:
    text = read_text(path)
    try:
        key = json.loads(text)
        if key["format_version"] <= FORMAT_VERSION:
            return list(key["systems"]), {id_: list(item["systems"]) for id_, item in key["items"].items()}
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{path} is not a key; give the file that `scpg rate write` made") from None
    raise InputError(f"{path} has format {key['format_version']}; upgrade scpg to read it")


def _read_sheet(path: str | Path, known: dict[str, list[str]]) -> dict[tuple[str, str], int]:
    """One rater's ratings by scale and item. A blank cell is no rating."""
    table = read_table(path)
    names = [[cell.lower().partition("(")[0].strip() for cell in row.cells] for row in table]
    top = next((at for at, cells in enumerate(names) if {"id", *SCALES} <= set(cells)), None)
    if top is None:
        raise InputError(f"{path} has no header with id, quality and syntax; give a filled copy of the sheet")
    ratings, seen = {}, set()
    for row in table[top + 1 :]:
        cells = dict(zip(names[top], row.cells, strict=False))
        id_ = cells.get("id", "")
        if id_ not in known or id_ in seen:
            cure = (
                "is there twice; give each rater a file" if id_ in seen else "is not in the key; give this sheet's key"
            )
            raise InputError(f"{path}, row {row.number}: the id {id_[:30]!r} {cure}")
        seen.add(id_)
        for scale, (highest, _) in SCALES.items():
            if cell := cells.get(scale):
                whole, _, decimals = cell.replace(",", ".").partition(".")
                if whole not in map(str, range(highest + 1)) or decimals.strip("0"):
                    raise InputError(f"{path}, row {row.number}: {scale} is {cell[:20]!r}; write 0 to {highest}")
                ratings[scale, id_] = int(whole)
    if not ratings:
        raise InputError(f"{path} holds no rating; fill in its last two columns")
    return ratings


def read_ratings(sheets: Sequence[str | Path], key: str | Path) -> dict[str, Any]:
    """For each scale: each system's mean over its items, how many were rated, and Krippendorff's alpha."""
    systems, authors = _read_key(key)
    raters = [_read_sheet(sheet, authors) for sheet in sheets]
    result: dict[str, Any] = {"format_version": FORMAT_VERSION, "raters": len(raters), "items": len(authors)}
    for scale in SCALES:
        given = {
            id_: found for id_ in authors if (found := [rater[scale, id_] for rater in raters if (scale, id_) in rater])
        }
        means = {name: [fmean(found) for id_, found in given.items() if name in authors[id_]] for name in systems}
        result[scale] = {
            "mean": {name: fmean(values) if values else None for name, values in means.items()},
            "rated": {name: len(values) for name, values in means.items()},
            "alpha": krippendorff_alpha(given.values()),
        }
    return result
