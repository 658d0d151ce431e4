"""Write a record, and the README that the Hub shows for it."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import yaml

from model_cards.plot import plot
from model_cards.record import DatasetRecord, MetricRecord, ModelRecord, Record

PLOT_FILE = "training.svg"

_MARKUP = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")


def markdown_text(value: object) -> str:
    """Show a value as it is, whatever Markdown or HTML it holds."""
    plain = f"{value:.2f}" if isinstance(value, float) and abs(value) >= 1 else str(value)
    return _MARKUP.sub(r"\\\g<0>", " ".join(plain.split()))


def markdown_table(header: list[str], rows: Iterable[Iterable[object]]) -> str:
    lines = [f"| {' | '.join(map(markdown_text, row))} |" for row in rows]
    return (
        "\n".join([f"| {' | '.join(map(markdown_text, header))} |", "|---" * len(header) + "|", *lines])
        if lines
        else ""
    )


def _list(items: Iterable[str]) -> str:
    return "\n".join(f"- {markdown_text(item)}" for item in items)


def _write(folder: Path, record: Record, metadata: dict[str, Any], sections: Mapping[str, str]) -> None:
    body = "".join(f"\n## {title}\n\n{text.strip()}\n" for title, text in sections.items() if text.strip())
    head = f"---\n{yaml.safe_dump(metadata, sort_keys=False)}---\n"
    card = f"{head}\n# {markdown_text(record.name)}\n\n{record.summary}\n{body}"
    (folder / "README.md").write_text(card, encoding="utf-8")
    record.save(folder)


def _grid(rows: Mapping[str, Mapping[str, object]], corner: str = "") -> str:
    names = list(dict.fromkeys(name for cells in rows.values() for name in cells))
    return markdown_table([corner, *names], [[row, *(rows[row].get(name, "") for name in names)] for row in rows])


def write_dataset_card(folder: Path, record: DatasetRecord) -> None:
    configs: list[dict[str, Any]] = [
        {"config_name": name, "data_files": [{"split": split, "path": paths} for split, paths in config.files.items()]}
        for name, config in record.configs.items()
    ]
    configs[0]["default"] = True
    metadata = {
        "language": ["en"],
        "task_categories": ["text-generation"],
        "tags": ["paraphrase", "syntax", "scpg"],
        "configs": configs,
    }
    rows = {
        name: {"holds": config.summary, "columns": ", ".join(config.columns), **config.rows}
        for name, config in record.configs.items()
    }
    columns = {name: holds for config in record.configs.values() for name, holds in config.columns.items()}
    origin = " ".join([f"Made from {record.source}.", *record.notes])
    terms = _list(record.credits) or "The sentences keep the licence and terms of that source."
    sections = {
        "Configs and their rows": _grid(rows, "config"),
        "Columns": markdown_table(["column", "holds"], columns.items()),
        "Source": f"{markdown_text(origin)}\n\n{terms}",
        "Settings": markdown_table(["setting", "value"], [("parser", record.parser), *record.settings.items()]),
        "Dropped rows": markdown_table(["reason", "rows"], record.dropped.items()),
        "Overlap of splits": _grid(record.overlap),
        "Exemplars": _grid(record.exemplars),
    }
    _write(folder, record, metadata, sections)


def write_model_card(folder: Path, record: ModelRecord) -> None:
    metadata: dict[str, Any] = {"language": ["en"], "library_name": "transformers", "tags": ["syntax", "scpg"]}
    if "/" in record.base_model:
        metadata["base_model"] = record.base_model
    training = (
        f"Trained from {markdown_text(record.base_model or 'scratch')} on {record.examples:,} examples,"
        f" in {record.seconds / 60:.1f} minutes on {markdown_text(record.hardware)}."
    )
    if record.curves:
        (folder / PLOT_FILE).write_text(plot(record.curves), encoding="utf-8")
        training += f"\n\n![Loss and validation scores by step]({PLOT_FILE})"
    scores = [_grid(record.scores), markdown_text(record.signature), markdown_text(record.head_start)]
    sections = {
        "Use": f"```python\n{record.usage.strip()}\n```",
        "Scores": "\n\n".join(scores) if record.scores else "",
        "Training": f"{training}\n\n{markdown_table(['setting', 'value'], record.settings.items())}",
        "Data": _list(record.credits),
        "Limits": record.limits,
    }
    _write(folder, record, metadata, sections)


def write_metric_card(folder: Path, record: MetricRecord) -> None:
    metadata = {"title": record.name, "sdk": "static", "license": "apache-2.0", "tags": ["evaluate", "metric"]}
    sections = {"Inputs and results": record.inputs, "Use": f"```python\n{record.usage.strip()}\n```"}
    _write(folder, record, metadata, sections)
