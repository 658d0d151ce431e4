import json
from itertools import combinations

import datasets
import pytest
from nltk import edit_distance as levenshtein

from dataset_builders import Corpus, DataSettings, Pair, ScpgPairs, ScpgTriplets, build_datasets
from dataset_builders.splits import sentence_key, split_pairs
from syntax_parsers import split_words
from syntax_trees import InputError, read_tree, template
from syntax_trees.edit_distance import edit_distance

SETTINGS = DataSettings(min_ted_quantile=0.25)


@pytest.fixture(scope="module")
def builder(sample, parser, tmp_path_factory):
    cache = str(tmp_path_factory.mktemp("cache"))
    triplets = ScpgTriplets(ScpgPairs(Corpus(sample.pairs[:200]), parser, SETTINGS, cache_dir=cache), cache_dir=cache)
    triplets.download_and_prepare()
    return triplets


def test_the_sample_is_large_and_varied(sample):
    assert len({sentence_key(text) for pair in sample.pairs for text in pair[:2]}) >= 1000
    assert not sample.skipped


def test_trees_hold_their_sentences(builder):
    rows = builder.as_dataset()["train"].to_list()
    assert len(rows) > 100
    assert list(builder.as_streaming_dataset()["train"]) == rows
    for row in rows:
        for side in ("source", "exemplar", "target"):
            assert read_tree(row[f"{side}_tree"]).words() == split_words(row[side])


def test_exemplars_are_the_nearest_allowed_training_sentences(builder):
    def shape(tree):
        return str(template(tree, None)).replace("(", " ( ").replace(")", " ) ").split()

    def f1(a, b):
        first, second = ([word.lower() for word in tree.words() if any(map(str.isalnum, word))] for tree in (a, b))
        shared = sum(min(first.count(word), second.count(word)) for word in set(first))
        return 2 * shared / (len(first) + len(second))

    pairs, triplets = builder.pairs.as_dataset(), builder.as_dataset()
    pool = {read_tree(text) for side in ("source_tree", "target_tree") for text in pairs["train"][side]}
    for row in [*triplets["test"], *triplets["train"].select(range(4))]:
        source, exemplar, target = (read_tree(row[f"{side}_tree"]) for side in ("source", "exemplar", "target"))
        allowed = [
            tree
            for tree in pool
            if abs(len(tree.words()) - len(target.words())) <= 2 and max(f1(tree, source), f1(tree, target)) <= 0.5
        ]
        assert exemplar in allowed
        distances = {tree: levenshtein(shape(tree), shape(target)) for tree in allowed}
        assert distances[exemplar] == min(distances.values())
        least = builder.mined.statistics["least TED of source and target"]
        assert edit_distance(template(source, None), template(target, None)) >= least > 0


def test_no_sentence_crosses_splits():
    pairs = [Pair(f"s{n}", f"s{n + 1}") for n in range(300) if n % 4] + [Pair(f"S{n}!", f"t{n}") for n in range(99)]
    splits = split_pairs(pairs, DataSettings(), seed=1)
    assert sorted(pair for rows in splits.values() for pair in rows) == sorted(pairs)
    sentences = [{sentence_key(text) for pair in rows for text in pair[:2]} for rows in splits.values()]
    assert all(a and b and not a & b for a, b in combinations(sentences, 2))
    assert splits == split_pairs(pairs, DataSettings(), seed=1) != split_pairs(pairs, DataSettings(), seed=2)


def test_a_rebuilt_folder_never_serves_stale_rows(sample, parser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for pairs in (sample.pairs[:100], sample.pairs[100:200]):
        build_datasets(Corpus(pairs), parser, tmp_path / "dsmt", SETTINGS)
        for name in ("dsmt/scpg-pairs", "dsmt/scpg-triplets"):
            loaded = datasets.load_dataset(name)
            assert list(loaded) == ["train", "validation", "test"]
            assert set(loaded["train"]["source"]) <= {pair.source for pair in pairs}


def test_a_second_build_parses_nothing(sample, parser, tmp_path, monkeypatch):
    corpus = Corpus(sample.pairs[:100])
    first = build_datasets(corpus, parser, tmp_path, SETTINGS)
    monkeypatch.setattr(parser, "parse_words", None)
    assert build_datasets(corpus, parser, tmp_path, SETTINGS) == first


def test_unusable_rows_are_counted_and_listed(sample, parser, tmp_path):
    bad = [Pair("a " * 61, "b", 901), Pair("Hi there.", "hi there", 902), Pair("?", "a", 903), sample.pairs[0]]
    pairs, triplets = build_datasets(Corpus(sample.pairs[:100] + bad), parser, tmp_path, SETTINGS)
    assert pairs.dropped == {"too long": 1, "target equals source": 1, "no letter or digit": 1, "repeated pair": 1}
    assert sum(triplets.rows.values()) + sum(triplets.dropped.values()) == 104
    listed = [json.loads(line) for line in (tmp_path / "skipped-rows.jsonl").read_text().splitlines()]
    assert {"row": 901, "reason": "too long"} in listed


def test_a_failed_build_keeps_the_old_datasets(sample, parser, tmp_path):
    build_datasets(Corpus(sample.pairs[:100]), parser, tmp_path, SETTINGS)
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(InputError, match="only 5 usable pairs"):
        build_datasets(Corpus(sample.pairs[:5]), parser, tmp_path)
    with pytest.raises(InputError, match="found no exemplar"):
        build_datasets(Corpus([Pair(f"we saw a cat {n}", f"a cat we saw {n}") for n in range(40)]), parser, tmp_path)
    assert sorted(tmp_path.rglob("*")) == before
