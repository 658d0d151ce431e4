import json
from statistics import fmean, median_low

import datasets
import pytest

from dataset_builders import DEPENDENCIES, PAIRS, PRETRAINING, TASKS, TRIPLETS, Corpus, build_datasets, read_corpus
from dataset_builders.plan import sentence_key
from syntax_parsers import split_words
from syntax_trees import InputError, prune, read_tree, template, write_template
from tests.support import rows_in, zss_distance


def test_the_sample_is_large_and_varied(pairs):
    assert len({sentence_key(text) for pair in pairs for text in pair}) >= 1000


def test_every_dataset_and_format(build, pairs, tmp_path):
    built, rows = build(pairs[:100])
    assert list(built.records) == [PAIRS, TRIPLETS, PRETRAINING, DEPENDENCIES]
    assert datasets.get_dataset_config_names(str(tmp_path / PRETRAINING)) == ["stage1", "stage2", *TASKS]
    loaded = datasets.load_dataset(str(tmp_path / PRETRAINING), "pos_tagging", streaming=True)
    assert list(loaded["test"]) == rows[f"{PRETRAINING}/pos_tagging/test"]
    assert list(rows[f"{DEPENDENCIES}/default/test"][0]) == ["tokens", "heads", "relations"]

    def tree_prompt(row, side):
        shape = write_template(read_tree(row[f"{side}_tree"]), spelling="dsmt")
        return {"input": f"{row['source']} <sep> {prune(read_tree(row['source_tree']))} <sep> {shape}"}

    for row, prompt in zip(rows[f"{PAIRS}/default/train"], rows[f"{PAIRS}/target_based/train"], strict=True):
        assert prompt == tree_prompt(row, "target") | {"target": row["target"]}
    configs = (rows[f"{TRIPLETS}/{config}/train"] for config in ("default", "scpg_c", "scpg_s"))
    for row, with_tree, with_sentence in zip(*configs, strict=True):
        for side in ("source", "exemplar", "target"):
            assert read_tree(row[f"{side}_tree"]).words() == split_words(row[side])
        assert with_tree == tree_prompt(row, "exemplar") | {"target": row["target"]}
        assert with_sentence["input"].endswith(f"{row['source']} template sentence: {row['exemplar']}")
        assert with_sentence["target"] == f"{row['target']} <tgt> {prune(read_tree(row['exemplar_tree']))}"


def distances(rows, a, b, height=None):
    return [zss_distance(*(template(read_tree(row[f"{side}_tree"]), height) for side in (a, b))) for row in rows]


def test_pairs_below_the_median_distance_make_no_triplet(build, pairs):
    _, rows = build(pairs[:60], datasets=(PAIRS, TRIPLETS))
    of_pairs, of_triplets = (distances(rows[f"{name}/default/train"], "source", "target") for name in (PAIRS, TRIPLETS))
    assert min(of_triplets) == median_low(of_pairs) > min(of_pairs)


def test_spread_exemplars_are_further_and_the_card_has_both(build, pairs):
    measured = {}
    for kind in ("nearest", "spread"):
        built, rows = build(pairs[:400], datasets=TRIPLETS, exemplars=kind, min_ted_quantile=0.8)
        triplets = [row for name, split in rows.items() if "/default/" in name for row in split]
        measured[kind] = fmean(distances(triplets, "exemplar", "target", 5))
        stated = built.records[TRIPLETS].exemplars
        assert len(stated) == 2
        assert stated[f"{kind} (used)"]["mean TED to it"] == pytest.approx(measured[kind], abs=0.01)
    assert measured["spread"] > measured["nearest"]


def test_a_treebank_keeps_its_own_trees(build, tmp_path_factory):
    trees = [f"(ROOT (S (XX we) (XX saw) (XX cat{n}) (YP (XX right) (XX here))))" for n in range(30)]
    path = tmp_path_factory.mktemp("treebank") / "trees.mrg"
    path.write_text("\n".join([*trees, "(ROOT " + "(X " * 200 + "(NN a)" + ")" * 201]))
    built, rows = build(read_corpus(path), datasets=PRETRAINING, task_configs="pruned_tree_completion")
    assert sorted(row["target"] for split in rows.values() for row in split) == sorted(trees)
    assert (built.parsed, built.records[PRETRAINING].dropped) == (0, {"the tree is over 100 levels deep": 1})


def test_a_rebuilt_folder_never_serves_stale_rows(build, pairs, tmp_path):
    for some in (pairs[:100], pairs[100:200]):
        build(some, datasets=(PAIRS, TRIPLETS))
        for name in (PAIRS, TRIPLETS):
            loaded = datasets.load_dataset(str(tmp_path / name))
            assert list(loaded) == ["train", "validation", "test"]
            assert set(loaded["train"]["source"]) <= {source for source, _ in some}


def test_editing_one_line_parses_one_line(pairs, parser, tmp_path):
    first, second = (build_datasets(Corpus.of(pairs[:50]), parser, tmp_path) for _ in range(2))
    assert (first.parsed, second.parsed, second.records) == (100, 0, first.records)
    edited = build_datasets(Corpus.of([(pairs[0][0], "Zebras sleep standing."), *pairs[1:50]]), parser, tmp_path)
    assert edited.parsed == 1
    trees = [
        row["target_tree"] for name, rows in rows_in(tmp_path).items() if f"{PAIRS}/default" in name for row in rows
    ]
    assert sum("Zebras" in tree for tree in trees) == 1


def test_unusable_rows_are_counted_and_listed(build, pairs, tmp_path):
    built, _ = build([*pairs[:100], ("a " * 61, "b"), ("Hi there.", "hi there"), ("?", "a"), pairs[0]])
    reasons = ["too long", "target equals source", "no letter or digit", "repeated pair"]
    assert built.records[PAIRS].dropped == dict.fromkeys(reasons, 1)
    triplets = built.records[TRIPLETS]
    assert sum(triplets.rows.values()) + sum(triplets.dropped.values()) == 104
    listed = [json.loads(line) for line in (tmp_path / "skipped-rows.jsonl").read_text().splitlines()]
    assert [(row["row"], row["reason"]) for row in listed if "row" in row] == list(enumerate(reasons, 101))
    assert sum(row.get("dataset") == TRIPLETS for row in listed) == sum(triplets.dropped.values()) - 4 > 0


def test_pairs_that_differ_in_a_sign_are_no_repeats(build, pairs):
    twins = [(f"How do I learn {name}?", f"What is a way to learn {name}?") for name in ("C#", "C++")]
    assert sum(build([*pairs[:30], *twins], datasets=PAIRS)[0].records[PAIRS].rows.values()) == 32


def test_a_dataset_with_other_splits_is_named(build, pairs):
    build(pairs[:60], datasets=TRIPLETS)
    assert build(pairs[:60], datasets=PAIRS)[0].foreign == []
    assert build(pairs[:60], seed=1, datasets=PAIRS)[0].foreign == [TRIPLETS]


def test_a_failed_build_keeps_the_old_datasets(build, pairs, tmp_path):
    _, before = build(pairs[:100])
    with pytest.raises(InputError, match="scpg-triplets would have no training rows"):
        build([(f"we saw a cat {n}", f"a cat we saw {n}") for n in range(40)], datasets=(PAIRS, TRIPLETS))
    assert rows_in(tmp_path) == before
