"""Write a record, and the README that the Hub shows for it."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import yaml

from model_cards.record import DatasetRecord, MetricRecord, ModelRecord, Record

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


def write_dataset_card(folder: Path, record: DatasetRecord) -> None:
    files = [{"split": split, "path": path} for split, path in record.files.items()]
    metadata = {
        "language": ["en"],
        "task_categories": ["text-generation"],
        "tags": ["paraphrase", "syntax", "scpg"],
        "configs": [{"config_name": "default", "data_files": files}],
    }
    origin = f"Made from {record.source}. Trees are model-labelled, by {record.parser}."
    terms = _list(record.credits) or "The sentences keep the licence and terms of that source."
    sections = {
        "Columns": markdown_table(["column", "holds"], record.columns.items()),
        "Splits": markdown_table(["split", "rows"], record.rows.items()),
        "Source": f"{markdown_text(origin)}\n\n{terms}",
        "Settings": markdown_table(["setting", "value"], record.settings.items()),
        "Dropped rows": markdown_table(["reason", "rows"], record.dropped.items()),
        "Statistics": markdown_table(["measure", "value"], record.statistics.items()),
    }
    _write(folder, record, metadata, sections)


def write_model_card(folder: Path, record: ModelRecord) -> None:
    metadata: dict[str, Any] = {"language": ["en"], "library_name": "transformers", "tags": ["syntax", "scpg"]}
    if "/" in record.base_model:
        metadata["base_model"] = record.base_model
    names = list(dict.fromkeys(name for scores in record.scores.values() for name in scores))
    rows = [[row, *(scores.get(name, "") for name in names)] for row, scores in record.scores.items()]
    training = (
        f"Trained from {markdown_text(record.base_model)} on {record.examples:,} examples,"
        f" in {record.seconds / 60:.1f} minutes on {markdown_text(record.hardware)}."
    )
    sections = {
        "Use": f"```python\n{record.usage.strip()}\n```",
        "Scores": f"{markdown_table(['', *names], rows)}\n\n{markdown_text(record.signature)}",
        "Training": f"{training}\n\n{markdown_table(['setting', 'value'], record.settings.items())}",
        "Data": _list(record.credits),
        "Limits": record.limits,
    }
    _write(folder, record, metadata, sections)


def write_metric_card(folder: Path, record: MetricRecord) -> None:
    metadata = {"title": record.name, "sdk": "static", "license": "apache-2.0", "tags": ["evaluate", "metric"]}
    sections = {"Inputs and results": record.inputs, "Use": f"```python\n{record.usage.strip()}\n```"}
    _write(folder, record, metadata, sections)
