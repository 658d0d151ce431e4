"""Write a record, and the README that the Hub shows for it. Each writer is called when the other files are there."""

from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

import yaml

from model_cards.citations import BIBTEX
from model_cards.markdown import fenced, markdown_grid, markdown_list, markdown_table, markdown_text
from model_cards.metadata import dataset_metadata, metric_metadata, model_metadata
from model_cards.plot import plot
from model_cards.record import CARD_FILE, PLOT_FILE, DatasetRecord, MetricRecord, ModelRecord, Record
from model_cards.snippets import place

_DATASET_LIMITS = (
    "Its text has the errors and the biases of its source, and can be rude. Trees from a parser have that parser's"
    " errors. Scores on mined exemplars, or on splits that scpg drew, are not comparable with published ones."
)
_MODEL_BIAS = "It repeats the biases of its data, and nothing filters what it writes."
_MODEL_TERMS = "The weights are bound by the terms of what they learnt from:"


def _write(folder: Path, record: Record, metadata: dict[str, Any], sections: Mapping[str, str]) -> None:
    sections = {**sections, "Cite": fenced("\n\n".join(BIBTEX[paper] for paper in record.papers), "bibtex")}
    body = "".join(f"\n## {title}\n\n{text.strip()}\n" for title, text in sections.items() if text.strip())
    head = f"---\n{yaml.safe_dump(metadata, sort_keys=False)}---\n"
    card = f"{head}\n# {markdown_text(record.name)}\n\n{record.summary}\n{body}"
    (folder / CARD_FILE).write_text(card, encoding="utf-8")
    record.save(folder)


def write_dataset_card(folder: Path, record: DatasetRecord) -> None:
    rows = {
        name: {"holds": config.summary, "columns": ", ".join(config.columns), **config.rows}
        for name, config in record.configs.items()
    }
    columns = {name: holds for config in record.configs.values() for name, holds in config.columns.items()}
    origin = " ".join([f"Made from {record.source}.", *record.notes, "The sentences keep their licence and terms."])
    usage = f'from datasets import load_dataset\n\nprint(load_dataset({place(record.name)})["train"][0])'
    sections = {
        "Use": fenced(usage),
        "Configs and their rows": markdown_grid(rows, "config"),
        "Columns": markdown_table(["column", "holds"], columns.items()),
        "Source": f"{markdown_text(origin)}\n\n{markdown_list(record.credits)}",
        "Settings": markdown_table(["setting", "value"], [("parser", record.parser), *record.settings.items()]),
        "Dropped rows": markdown_table(["reason", "rows"], record.dropped.items()),
        "Overlap of splits": markdown_grid(record.overlap),
        "Exemplars": markdown_grid(record.exemplars),
        "Limits and bias": _DATASET_LIMITS,
    }
    _write(folder, record, dataset_metadata(record), sections)


def write_model_card(folder: Path, record: ModelRecord) -> None:
    training = (
        f"Trained from {markdown_text(record.base_model or 'scratch')} on {record.examples:,} examples,"
        f" in {record.seconds / 60:.1f} minutes on {markdown_text(record.hardware)}."
    )
    if record.curves:
        (folder / PLOT_FILE).write_text(plot(record.curves), encoding="utf-8")
        training += f"\n\n![Loss and validation scores by step]({PLOT_FILE})"
    scores = [markdown_grid(record.scores), markdown_text(record.signature), markdown_text(record.head_start)]
    sections = {
        "Use": fenced(record.usage),
        "Scores": "\n\n".join(scores) if record.scores else "",
        "Training": f"{training}\n\n{markdown_table(['setting', 'value'], record.settings.items())}",
        "Data": f"{_MODEL_TERMS}\n\n{markdown_list(record.credits)}" if record.credits else "",
        "Limits and bias": f"{record.limits} {_MODEL_BIAS}",
    }
    _write(folder, record, model_metadata(record), sections)


def write_metric_card(folder: Path, record: MetricRecord) -> None:
    """A static Space shows its `index.html`, so the card is also written as that."""
    name, summary, inputs, usage = map(escape, (record.name, record.summary, record.inputs, record.usage))
    (folder / "index.html").write_text(
        f'<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<title>{name}</title>\n'
        f'<body style="font-family: system-ui; max-width: 50em; margin: 2em auto">\n<h1>{name}</h1>\n<p>{summary}</p>\n'
        f'<pre style="white-space: pre-wrap">{inputs}\n{usage.replace("&quot;", chr(34))}</pre>\n</body>\n</html>\n',
        encoding="utf-8",
    )
    _write(folder, record, metric_metadata(record), {"Inputs and results": record.inputs, "Use": fenced(record.usage)})
