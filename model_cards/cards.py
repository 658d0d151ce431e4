"""Write a record, and the README that the Hub shows for it."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import yaml

from model_cards.record import DatasetRecord, MetricRecord, ModelRecord, Record

_MARKUP = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")


def _text(value: object) -> str:
    """Show a value as it is, whatever Markdown or HTML it holds."""
    plain = f"{value:.2f}" if isinstance(value, float) and abs(value) >= 1 else str(value)
    return _MARKUP.sub(r"\\\g<0>", " ".join(plain.split()))


def _table(header: list[str], rows: Iterable[Iterable[object]]) -> str:
    lines = [f"| {' | '.join(map(_text, row))} |" for row in rows]
    return "\n".join([f"| {' | '.join(header)} |", "|---" * len(header) + "|", *lines]) if lines else ""


def _list(items: Iterable[str]) -> str:
    return "\n".join(f"- {_text(item)}" for item in items)


def _write(folder: Path, record: Record, metadata: dict[str, Any], sections: Mapping[str, str]) -> None:
    body = "".join(f"\n## {title}\n\n{text.strip()}\n" for title, text in sections.items() if text.strip())
    card = f"---\n{yaml.safe_dump(metadata, sort_keys=False)}---\n\n# {_text(record.name)}\n\n{record.summary}\n{body}"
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
    terms = _list(record.credits) or "The sentences keep the licence and terms of that source."
    sections = {
        "Columns": _table(["column", "holds"], record.columns.items()),
        "Splits": _table(["split", "rows"], record.rows.items()),
        "Source": f"Made from {_text(record.source)}. Trees are model-labelled, by {_text(record.parser)}.\n\n{terms}",
        "Settings": _table(["setting", "value"], record.settings.items()),
        "Dropped rows": _table(["reason", "rows"], record.dropped.items()),
        "Statistics": _table(["measure", "value"], record.statistics.items()),
    }
    _write(folder, record, metadata, sections)


def write_model_card(folder: Path, record: ModelRecord) -> None:
    metadata: dict[str, Any] = {"language": ["en"], "library_name": "transformers", "tags": ["syntax", "scpg"]}
    if "/" in record.base_model:
        metadata["base_model"] = record.base_model
    names = list(dict.fromkeys(name for scores in record.scores.values() for name in scores))
    rows = [[row, *(scores.get(name, "") for name in names)] for row, scores in record.scores.items()]
    training = (
        f"Trained from {_text(record.base_model)} on {record.examples:,} examples,"
        f" in {record.seconds / 60:.1f} minutes on {_text(record.hardware)}."
    )
    sections = {
        "Use": f"```python\n{record.usage.strip()}\n```",
        "Scores": f"{_table(['', *names], rows)}\n\n{_text(record.signature)}",
        "Training": f"{training}\n\n{_table(['setting', 'value'], record.settings.items())}",
        "Data": _list(record.credits),
        "Limits": record.limits,
    }
    _write(folder, record, metadata, sections)


def write_metric_card(folder: Path, record: MetricRecord) -> None:
    metadata = {"title": record.name, "sdk": "static", "license": "apache-2.0", "tags": ["evaluate", "metric"]}
    sections = {"Inputs and results": record.inputs, "Use": f"```python\n{record.usage.strip()}\n```"}
    _write(folder, record, metadata, sections)
