"""The YAML at the head of a card, which the Hub reads."""

import re
from typing import Any

from model_cards.record import DatasetRecord, MetricRecord, ModelRecord

OWN_ROW, BASELINE_ROW = "model", "copy the source"

_TAGS = ["paraphrase", "syntax", "scpg"]
# Datasets and weights keep the terms of their corpora, which the card's body lists.
_OF_THE_DATA = {"language": ["en"], "license": "other", "license_name": "terms-of-the-source-data"}


def dataset_metadata(record: DatasetRecord) -> dict[str, Any]:
    configs: list[dict[str, Any]] = [
        {"config_name": name, "data_files": [{"split": split, "path": paths} for split, paths in config.files.items()]}
        for name, config in record.configs.items()
    ]
    configs[0]["default"] = True
    return _OF_THE_DATA | {"task_categories": ["text-generation"], "tags": _TAGS, "configs": configs}


def _slug(name: str) -> str:
    return "-".join(re.findall(r"[a-z0-9_]+", name.lower())) or "data"


def _results(record: ModelRecord) -> list[dict[str, Any]]:
    rows = {row: scores for row, scores in record.scores.items() if row not in (BASELINE_ROW, "mean") and scores}
    if OWN_ROW in rows:  # the other rows are remarks on that one
        rows = {f"held-out rows of {', '.join(record.corpora) or 'its data'}": rows[OWN_ROW]}
    return [
        {
            "task": {"type": record.task},
            "dataset": {"name": row, "type": _slug(row)},
            "metrics": [{"type": _slug(name), "name": name, "value": value} for name, value in scores.items()],
        }
        for row, scores in rows.items()
    ]


def model_metadata(record: ModelRecord) -> dict[str, Any]:
    metadata: dict[str, Any] = _OF_THE_DATA | {"library_name": "transformers", "tags": _TAGS}
    if hub_id := next((name for name in (record.base_model, record.first_base) if "/" in name), None):
        metadata["base_model"] = hub_id
    if results := _results(record):
        metadata["model-index"] = [{"name": record.name, "results": results}]
    return metadata


def metric_metadata(record: MetricRecord) -> dict[str, Any]:
    return {"title": record.name, "sdk": "static", "license": "apache-2.0", "tags": ["evaluate", "metric"]}
