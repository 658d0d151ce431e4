"""A corpus in, `datasets` out: filter, splits, DSMT's tasks, prompts and triplet mining."""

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
