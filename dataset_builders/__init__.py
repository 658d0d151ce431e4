"""Corpus files in, `datasets` out: reading, splitting, triplet mining and prompts."""

from dataset_builders.builders import ScpgPairs, ScpgTriplets
from dataset_builders.pairs import Corpus, Pair, read_pairs
from dataset_builders.repositories import PAIRS, TRIPLETS, build_datasets, open_dataset
from dataset_builders.settings import DataSettings

__all__ = [
    "PAIRS",
    "TRIPLETS",
    "Corpus",
    "DataSettings",
    "Pair",
    "ScpgPairs",
    "ScpgTriplets",
    "build_datasets",
    "open_dataset",
    "read_pairs",
]
