import pytest

from dataset_builders import (
    Corpus,
    DataSettings,
    DependencySentences,
    PretrainingTasks,
    ScpgPairs,
    ScpgTriplets,
    build_datasets,
    parse_corpus,
)
from syntax_trees import InputError
from tests.support import rows_in

SETTINGS = DataSettings(shard_rows=40)


@pytest.fixture(scope="module")
def made(pairs, parser, tmp_path_factory):
    corpus, folder = Corpus.of(pairs[:100]), tmp_path_factory.mktemp("builders")
    build_datasets(corpus, parser, folder, SETTINGS)
    return parse_corpus(corpus, parser, folder, SETTINGS), rows_in(folder)


@pytest.mark.parametrize(
    ("kind", "config", "num_proc"),
    [
        (ScpgPairs, None, 1),
        (ScpgTriplets, "scpg_s", 1),
        (PretrainingTasks, "stage2", 2),
        (DependencySentences, None, 1),
    ],
)
def test_a_builder_gives_the_rows_of_a_build_and_streams_them(made, kind, config, num_proc):
    parsed, rows = made
    builder = kind(parsed, config)
    streamed = builder.as_streaming_dataset()
    builder.download_and_prepare(num_proc=num_proc)
    for split in ("train", "validation", "test"):
        expected = rows[f"{builder.dataset_name}/{config or 'default'}/{split}"]
        assert builder.as_dataset()[split].to_list() == list(streamed[split]) == expected


def test_an_unknown_config(made):
    with pytest.raises(InputError, match="choose from stage1, stage2"):
        PretrainingTasks(made[0], "stage3")
