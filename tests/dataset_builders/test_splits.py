import re
from itertools import combinations

import pytest

from dataset_builders import PAIRS, TRIPLETS, Pair, Sentence
from syntax_trees import InputError

SPLITS = ("train", "validation", "test")


def letters(text):
    return re.sub(r"\W", "", text.lower())


def sentences(rows, *columns):
    return {letters(row[column]) for row in rows for column in columns}


def test_no_sentence_crosses_our_splits(build):
    chains = [(f"s{n}", f"s{n + 1}") for n in range(300) if n % 4] + [(f"S{n}!", f"t{n}") for n in range(99)]
    _, rows = build(chains, datasets=PAIRS)
    splits = [rows[f"{PAIRS}/default/{split}"] for split in SPLITS]
    assert sorted((row["source"], row["target"]) for split in splits for row in split) == sorted(chains)
    assert not any(a & b for a, b in combinations([sentences(split, "source", "target") for split in splits], 2))
    assert build(chains, seed=1, datasets=PAIRS)[1] != rows


def test_one_topic_does_not_fill_a_held_out_split(build):
    topics = [(f"t{topic} {n}", f"t{topic} {n + 1}") for topic in "abcdefghijklmnopqrst" for n in range(20)]
    _, rows = build([*topics, *((f"s{n}", f"u{n}") for n in range(100))], datasets=PAIRS)
    assert [[row["source"][0] for row in rows[f"{PAIRS}/default/{split}"]] for split in SPLITS[1:]] == [["s"] * 25] * 2


def test_single_sentences_are_split_apart_too(build):
    lines = [*(f"we saw {n} cats here" for n in range(60)), *(f"We saw {n} cats, here." for n in range(60))]
    built, rows = build(lines)
    assert list(built.records) == ["pretraining-tasks", "dependency-sentences"]
    found = [[letters("".join(row["tokens"])) for row in rows[f"dependency-sentences/default/{s}"]] for s in SPLITS]
    assert sum(map(len, found)) == 120
    assert not any(set(a) & set(b) for a, b in combinations(found, 2))


def test_exemplars_never_come_from_held_out_rows(build, pairs):
    # These two splits of the user's overlap, so some training sentences may not serve.
    corpus = [Pair(*pair, split="train") for pair in pairs[:150]] + [
        Pair(*pair, split="test") for pair in pairs[100:200]
    ]
    _, rows = build(corpus, datasets=(PAIRS, TRIPLETS), both_directions=True)
    train, *held_out = (sentences(rows[f"{PAIRS}/default/{split}"], "source", "target") for split in SPLITS)
    for split in SPLITS:
        assert sentences(rows[f"{TRIPLETS}/default/{split}"], "exemplar") <= train.difference(*held_out)


def test_a_users_exemplars_bring_nothing_held_out_into_training(build, pairs):
    test = [Pair(*pair, exemplar, "test") for pair, (exemplar, _) in zip(pairs[100:130], pairs, strict=False)]
    train = [Pair(*pairs[0], exemplar=test[0].target), *(Pair(*pair) for pair in pairs[1:60])]
    _, rows = build([*train, *test], datasets=TRIPLETS, min_ted_quantile=0)
    held_out = sentences(rows[f"{TRIPLETS}/default/test"], "source", "target", "exemplar")
    assert not sentences(rows[f"{TRIPLETS}/default/train"], "exemplar") & held_out


def test_a_users_splits_and_exemplars_are_kept_and_the_overlap_is_reported(build, pairs, tmp_path):
    test = [
        Pair(*pairs[0][::-1], pairs[300][0], "test"),
        Pair(pairs[1][0], "Something else entirely.", pairs[301][0], "test"),
        Pair("The same.", "The same.", pairs[302][0], "test"),
    ]
    validation = [Pair(*pair, split="validation") for pair in pairs[200:205]]
    built, rows = build([*(Pair(*pair) for pair in pairs[:100]), *validation, *test], datasets=(PAIRS, TRIPLETS))
    assert [(row["source"], row["target"], row["exemplar"]) for row in rows[f"{TRIPLETS}/default/test"]] == [
        pair[:3] for pair in test
    ]
    assert built.records[PAIRS].rows == {"train": 100, "validation": 5, "test": 3}
    assert built.records[TRIPLETS].exemplars["given by the source"]["rows measured"] == 3
    assert "| test in train | 1 | 2 |" in (tmp_path / TRIPLETS / "README.md").read_text()


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("a b", "c d")] * 5, "only 1 usable rows"),
        ([(f"s{n}", f"s{n + 1}") for n in range(50)], "link nearly all pairs"),
        ([Sentence("we saw a cat", split="test")], "no usable training rows"),
    ],
)
def test_a_corpus_that_cannot_be_split(build, rows, message):
    with pytest.raises(InputError, match=message):
        build(rows)
