"""The expected counts are those of the corpora's own documentation."""

from collections import Counter

import pytest

from corpus_files import Skipped, read_corpus


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("qqp-pos", {"train": 137185, "validation": 3000, "test": 1500}),
        ("paranmt-small", {"validation": 500, "test": 800}),
        ("paranmt-5m-sample/pairs.tsv.gz", {"": 10000}),
        ("parabank2", {"validation": 14000, "test": 14000}),
        ("wikianswers", {"validation": 14000, "test": 14000}),
        ("turkcorpus", {"validation": 9 * 2000, "test": 9 * 359}),
        ("asset", {"validation": 10 * 2000, "test": 10 * 359}),
        ("mrpc", {"train": 2753, "test": 1147, "labelled as no paraphrase": 4076 + 1725 - 2753 - 1147}),
        ("paws-wiki", {"validation": 3539, "test": 3536, "labelled as no paraphrase": 16000 - 3539 - 3536}),
        ("parasci-acl", {"train": 28883, "validation": 2753, "test": 2345}),
        ("gum/const.dev.ptb.gz", {"": 1575}),
        ("ud-ewt", {"train": 12544, "validation": 2001, "test": 2077}),
    ],
)
def test_row_counts(data, name, expected):
    corpus = read_corpus(data / name)
    assert corpus.has_pairs != name.startswith(("gum", "ud"))
    assert Counter(entry.reason if isinstance(entry, Skipped) else entry.split for entry in corpus) == expected
