"""Find a step's data, and say what it is: for a fingerprint, and for a card."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

from datasets import Dataset

from model_cards import DatasetRecord
from model_kit.loading import public_name, record_of


def dataset_in(data: str, name: str) -> str:
    """Accept a run's folder in place of the dataset inside it."""
    return str(Path(data, name)) if Path(data, name).is_dir() else data


def content_hash(*datasets: Dataset) -> str:
    digest = hashlib.sha256()
    for dataset in datasets:
        for batch in dataset.iter(10_000):
            digest.update(repr(batch).encode())
    return digest.hexdigest()


def first_rows(dataset: Dataset, count: int) -> Dataset:
    return dataset.select(range(min(count, len(dataset))))


def corpus_names(files: Iterable[str]) -> list[str]:
    """A recipe's files for a card, which must not show a path of the user's."""
    is_local = re.compile(r"^(?:[/\\~]|\.\.|[A-Za-z]:)").match
    return list(dict.fromkeys(Path(name).name if is_local(name) else name for name in files))


def dataset_record(data: str) -> DatasetRecord | None:
    return record_of(DatasetRecord, data, "dataset")


def provenance(data: str) -> dict[str, list[str]]:
    """A model record's `corpora` and `credits`, for a model that learns from this dataset."""
    origin = dataset_record(data)
    if origin is None:
        return {"corpora": [public_name(data)], "credits": [public_name(data)]}
    return {"corpora": [origin.source], "credits": [f"{origin.name}, made from {origin.source}.", *origin.credits]}
