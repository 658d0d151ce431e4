import pytest

from dataset_builders import Corpus, DataSettings, build_datasets
from tests.support import rows_in


@pytest.fixture(scope="session")
def pairs(sample):
    return [pair[:2] for pair in sample]


@pytest.fixture
def build(parser, tmp_path, tmp_path_factory):
    """Build rows into `tmp_path`, and return the result with every split's rows."""

    def call(rows, seed=0, **settings):
        corpus = rows if isinstance(rows, Corpus) else Corpus.of(rows)
        cache = tmp_path_factory.getbasetemp() / "parses"
        return build_datasets(corpus, parser, tmp_path, DataSettings(**settings), seed=seed, cache=cache), rows_in(
            tmp_path
        )

    return call
