"""Each target is checked against its prompt alone, with NLTK's trees."""

import re
from collections import Counter
from random import Random

import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dataset_builders import TASKS, DataSettings
from dataset_builders.corpus_filter import filter_reason, mend
from dataset_builders.tasks import draw_task
from dataset_builders.tasks.masking import mask
from syntax_trees import read_tree
from syntax_trees.tree import unescape
from tests.support import trees

read = nltk.Tree.fromstring
seeds = st.integers(0, 2**32).map(Random)
CAT = read_tree("(ROOT (S (NP (PRP we)) (VP (VBD saw) (NP (DT a) (NN cat))) (. .)))")


def make(name, tree, rng, prompt):
    example = TASKS[name](tree, rng)
    return *re.fullmatch(prompt, example.input).groups(), example.target


def label(node):
    return node if isinstance(node, str) else node.label()


def position(text):
    return tuple(int(rank) - 1 for rank in re.findall(r"\d+", text))


def cut(node, height=5):
    if isinstance(node, str):
        return node
    return nltk.Tree(node.label(), node.leaves() if height == 1 else [cut(child, height - 1) for child in node])


def phrases(tree, name):
    found = read(str(tree)).subtrees(lambda node: node.label() == name and node.height() > 2)
    return [unescape(" ".join(node.leaves())) for node in found]


@given(trees, seeds)
def test_treeposition_indexing(tree, rng):
    where, shown, target = make("treeposition_indexing", tree, rng, "treeposition indexing position: (.+) tree: (.+)")
    assert label(read(shown)[position(where)]) == target
    assert read(shown).treepositions() == read(str(tree)).treepositions()
    names = [label(read(shown)[at]) for at in read(shown).treepositions()]
    assert len(set(names)) == min(len(names), 100)
    assert all(re.fullmatch(r"<node_\d\d?>", name) for name in names)


@given(trees, seeds)
def test_tree_forming(tree, rng):
    listed, target = make("tree_forming", tree, rng, "tree forming: (.+)")
    rules = dict(rule.split(" -> ") for rule in listed.split(" <sep> "))

    def grow(name):
        return nltk.Tree(name, [grow(child) for child in rules[name].split()]) if name in rules else name

    assert grow(next(iter(rules))) == read(target)


@given(trees, seeds)
def test_node_deletion(tree, rng):
    where, name, shown, target = make("node_deletion", tree, rng, "node deleting position: (.+) node: (.+) tree: (.+)")
    *above, rank = position(where)
    expected = read(shown)
    assert expected[above][rank].label() == name
    list.__setitem__(expected[above], slice(rank, rank + 1), list(expected[above][rank]))
    assert expected == read(target)


@given(trees, seeds)
def test_height_selection(tree, rng):
    height, shown, target = make("height_selection", tree, rng, "height selection height: (.+) tree: (.+)")
    shown = read(shown)
    assert target.split() == [label(shown[at]) for at in shown.treepositions() if len(at) + 1 == int(height)] != []


@given(trees, seeds)
def test_tree_interpreting(tree, rng):
    text, target = make("tree_interpreting", tree, rng, "tree interpreting: (.+)")
    shown = read(text)
    assert re.sub(r" <H_\d+> <S_\d+> <\w+>", "", target) == text
    assert re.findall(r"<H_(\d+)> <S_(\d+)> (<\w+>)", target) == [
        (str(len(at) + 1), str(at[-1] + 1), label(shown[at[:-1]])) if at else ("1", "1", "<none>")
        for at in shown.treepositions()
    ]


@given(trees, seeds)
def test_unmasking_restores_the_tree(tree, rng):
    kind, shown, target = make("mask_filling", tree, rng, "(?:low|high) difficulty (intra|inter) span: (.+)")
    _, *hidden, after = (text.strip() for text in re.split(r"<extra_id_\d+>", target))
    assert re.sub(r"<extra_id_(\d+)>", lambda match: hidden[int(match[1])], shown) == str(tree)
    assert any(hidden) and not after
    assert kind == "inter" or not set("()") & set(target)


@pytest.mark.parametrize(
    ("difficulty", "kind", "rate"),
    [("low", "intra", 0.15), ("high", "intra", 0.3), ("low", "inter", 0.137), ("high", "inter", 0.266)],
)
def test_masking_rates(difficulty, kind, rate):
    tree, rng = read_tree(f"(ROOT {str(CAT) * 4})"), Random(0)
    item = re.compile(r"[^ ()]+" if kind == "intra" else r"[()]|[^ ()]+")
    targets = [re.sub(r"<\w+>", "", mask(tree, rng, difficulty, kind).target) for _ in range(500)]
    assert len(item.findall(" ".join(targets))) / 500 / len(item.findall(str(tree))) == pytest.approx(rate, abs=0.012)


@given(trees, seeds)
def test_the_three_tasks_that_prune(tree, rng):
    full = read(str(tree))
    assert list(map(read, make("tree_pruning", tree, rng, "tree pruning: (.+)"))) == [full, cut(full)]
    assert list(map(read, make("pruned_tree_completion", tree, rng, "pruned tree completion: (.+)"))) == [
        cut(full),
        full,
    ]
    sentence, target = make("pruned_tree_parse", tree, rng, "pruned tree parse: (.+)")
    assert (sentence, read(target)) == (unescape(" ".join(full.leaves())), cut(full))


@given(trees, seeds)
def test_production_detection(tree, rng):
    shown, target = make("production_detection", tree, rng, "production detection: (.+)")
    assert target.split(" <sep> ") == [str(rule) for rule in read(shown).productions() if rule.is_nonlexical()]


@given(trees, seeds)
def test_pos_tagging(tree, rng):
    sentence, target = make("pos_tagging", tree, rng, "pos tagging: (.+)")
    assert target.split()[::2] == sentence.split() == tree.words()
    assert target.split()[1::2] == [tag for _, tag in read(str(tree)).pos()]


@given(trees, seeds)
def test_constituency_searching(tree, rng):
    name, target = make("constituency_searching", tree, rng, "constituency searching node: (.+) sentence: .+")
    assert target.split(" <sep> ") == phrases(tree, name)
    assert "<sep>" in target or all(len(phrases(tree, other)) < 2 for other in ("S", "NP", "VP"))


@given(trees, seeds)
def test_constituency_discrimination(tree, rng):
    prompt = "constituency discrimination node: (.+) span: (.+) sentence: (.+)"
    name, span, sentence, target = make("constituency_discrimination", tree, rng, prompt)
    assert f" {span} " in f" {sentence} "
    assert target == str(span in phrases(tree, name))


def test_the_papers_shares():
    rng = Random(0)
    answers = Counter(TASKS["constituency_discrimination"](CAT, rng).target for _ in range(2000))
    assert answers["True"] == pytest.approx(1000, abs=70)
    first, second = (Counter(draw_task(stage, rng) for _ in range(7000)) for stage in ("stage1", "stage2"))
    assert sorted(first.values()) == pytest.approx([1000] * 3 + [2000] * 2, abs=120)
    assert {name for name, _ in first.most_common(2)} == {"treeposition_indexing", "tree_interpreting"}
    assert second.pop("mask_filling") == pytest.approx(4200, abs=120)
    assert list(second.values()) == pytest.approx([400] * 7, abs=70)
    assert len({TASKS["mask_filling"](CAT, rng).input.partition(":")[0] for _ in range(50)}) == 4


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("we saw a cat .", None),
        ("we saw it .", "under 5 words"),
        (" ".join("abcdefghijklmnopqrstuvwxyz"), "over 25 words"),
        ("no no no no no way", "a word occurs 5 times or more"),
        ("call 555 123 4567 now", "40% digits or more"),
    ],
)
def test_the_corpus_filter(sentence, reason):
    assert filter_reason(sentence.split(), DataSettings()) == reason
    assert filter_reason(sentence.split(), DataSettings(corpus_filter=False)) is None


def test_sentences_are_mended():
    shouted = read_tree("(ROOT (S (X (`` ``)) (VB GO) (NN HOME)))")
    assert str(mend(shouted, DataSettings())) == "(ROOT (S (VB go) (NN home)))"
    quoted = read_tree("(ROOT (S (`` \") (NN <sep>) ('' \")))")
    assert mend(quoted, DataSettings()).words() == ['"', "&lt;sep>", '"']
