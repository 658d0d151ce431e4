"""A corpus in, `datasets` out: filter, splits, DSMT's tasks, prompts and triplet mining."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from corpus_files import Corpus, Pair, Sentence, read_corpus
    from dataset_builders.builders import DependencySentences, PretrainingTasks, ScpgPairs, ScpgTriplets
    from dataset_builders.building import Built, build_datasets
    from dataset_builders.parsed import ParsedCorpus, parse_corpus
    from dataset_builders.repositories import open_dataset
    from dataset_builders.settings import DEPENDENCIES, PAIRS, PRETRAINING, TRIPLETS, DataSettings
    from dataset_builders.tasks import TASKS

__all__ = [
    "DEPENDENCIES",
    "PAIRS",
    "PRETRAINING",
    "TASKS",
    "TRIPLETS",
    "Built",
    "Corpus",
    "DataSettings",
    "DependencySentences",
    "Pair",
    "ParsedCorpus",
    "PretrainingTasks",
    "ScpgPairs",
    "ScpgTriplets",
    "Sentence",
    "build_datasets",
    "open_dataset",
    "parse_corpus",
    "read_corpus",
]

_HOMES = ("settings", "tasks", "parsed", "repositories", "builders", "building")


def __getattr__(name: str) -> Any:
    """Names load on first use, since paraphrasing needs only `prompts`, and `datasets` takes a second to import."""
    homes = ("corpus_files", *(f"{__name__}.{home}" for home in _HOMES)) if name in __all__ else ()
    for module in map(import_module, homes):
        if hasattr(module, name):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
