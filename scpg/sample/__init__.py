"""The embedded sample: model-written paraphrase pairs in everyday English."""

from dataclasses import replace
from pathlib import Path

from corpus_files import Corpus, read_corpus


def sample_corpus() -> Corpus:
    corpus = read_corpus(Path(__file__).parent / "pairs.tsv")
    return replace(corpus, name="scpg's embedded sample", credits=["Model-written pairs from scpg, Apache-2.0."])
