from collections import Counter
from pathlib import Path
from random import Random

import pytest
from hypothesis import given

from dataset_builders.mixing import EVERYDAY, Ingredient, draw_rows
from dataset_builders.mixing.exemplars import alike_exemplars
from dataset_builders.mixing.noise import scrambled, with_odd_word
from dataset_builders.mixing.rewrites import rewrite
from dataset_builders.mixing.rows import same_meanings
from dataset_builders.mixing.verbs import Verbs
from syntax_parsers import split_words
from syntax_parsers.words import join_words
from syntax_trees import InputError, read_tree
from syntax_trees.outlines import outline
from tests.support import trees

REWRITES = {
    "The dog chased the cats.": "The cats were chased by the dog.",
    "She has written two letters.": "Two letters have been written by her.",
    "We will invite them.": "They will be invited by us.",
    "The house was built by my uncle.": "My uncle built the house.",
    "We stayed at home because it rained.": "Because it rained, we stayed at home.",
    "If you call, I will come.": "I will come if you call.",
    "Maria bought a bicycle.": "What Maria bought was a bicycle.",
    "He knows the answer.": "Does he know the answer?",
    "They aren't ready.": "Are they not ready?",
    "Open the window.": "Could you open the window?",
    "I think that she is right.": "She is right, I think.",
    "He gave Anna a book.": "He gave a book to Anna.",
    "Turn off the light.": "Turn the light off.",
    "It is hard to find a job.": "To find a job is hard.",
    "The king's men left.": "The men of the king left.",
}


@pytest.fixture(scope="module")
def parsed(parser):
    sentences = [*REWRITES, "We chase cats and invited them."]
    return {sentence: parse.tree for sentence, parse in zip(sentences, parser.parse(sentences), strict=True)}


@pytest.mark.parametrize(("sentence", "expected"), REWRITES.items())
def test_rules(parsed, sentence, expected):
    verbs = Verbs(parsed.values())
    assert expected in {
        join_words(new) for seed in range(60) for new, _ in rewrite(parsed[sentence], verbs, Random(seed))
    }


@given(trees)
def test_any_tree_can_be_offered_and_scrambling_adds_no_word(tree):
    assert all(new for new, _ in rewrite(tree, Verbs([tree]), Random(0)))
    assert not Counter(scrambled(tree, Random(0))) - Counter(tree.words())


def test_an_odd_word_takes_the_same_place_in_both_sentences():
    tree = read_tree("(ROOT (S (NP (PRP We)) (VP (VBD saw) (NP (DT a) (NN cat)))))")
    pairs = {with_odd_word("A cat scattered.", "We saw a cat", tree, Random(seed)) for seed in range(200)}
    assert all(source == f"A {target.removeprefix('We saw a ')} scattered." for source, target in pairs)
    assert set("<\\^`{}~ñ") <= set("".join(target for _, target in pairs))


def test_a_benchmarks_held_out_pairs_are_left_out(parser, tmp_path, monkeypatch):
    monkeypatch.setattr("dataset_builders.mixing.rows.load_parser", lambda name: parser)
    (tmp_path / "pairs.tsv").write_text("we saw a cat\ta cat was seen\nit rained hard\tthe rain was heavy\n")
    (tmp_path / "held.tsv").write_text("source\ttarget\tsplit\nA cat was seen.\tWe saw a cat.\ttest\n")
    rows = draw_rows(Ingredient(files=["pairs.tsv"], benchmark="held.tsv", examples=8), tmp_path, tmp_path, Random(0))
    assert {row["target"] for row in rows} == {"it rained hard", "the rain was heavy"}


@pytest.mark.parametrize("kind", ["pairs", "rewrites", "rebuilt"])
def test_rows_have_trees_exemplars_and_no_rude_word(sample, parser, tmp_path, monkeypatch, kind):
    monkeypatch.setattr("dataset_builders.mixing.rows.load_parser", lambda name: parser)
    lines = [f"{pair.source}\t{pair.target}\n" for pair in list(sample)[:40]]
    (tmp_path / "pairs.tsv").write_text("".join(lines) + "He wrote this shit.\tWhat shit he has written!\n")
    ingredient = Ingredient(files=["pairs.tsv"], kind=kind, examples=300)
    rows = draw_rows(ingredient, tmp_path, tmp_path / "cache", Random(0))
    assert rows == draw_rows(ingredient, tmp_path, tmp_path / "cache", Random(0))
    assert len(rows) == 300
    assert all(read_tree(row["target_tree"]).words() == row["target"].split() for row in rows)
    assert sum(row["exemplar"] not in ("", row["target"]) for row in rows) > 250
    assert "shit" not in str(rows)
    with pytest.raises(InputError, match="no row makes"):
        draw_rows(ingredient.model_copy(update={"max_words": 2}), tmp_path, tmp_path / "cache", Random(0))


def test_alike_exemplars_share_the_targets_construction(parser):
    groups = [group for group, _ in zip(same_meanings(EVERYDAY, Path()), range(150), strict=False)]
    pairs = [tuple(" ".join(split_words(text)) for text in group[:2]) for group in groups]
    targets = [target for _, target in pairs]
    parsed = {text: parse.tree for text, parse in zip(targets, parser.parse(targets, True), strict=True)}
    found = alike_exemplars(pairs, {text: str(tree) for text, tree in parsed.items()}, Random(0))
    chosen = [(target, exemplar) for target, exemplar in zip(targets, found, strict=True) if exemplar]
    assert len(chosen) > 50
    assert all(target != exemplar for target, exemplar in chosen)
    assert sum(outline(parsed[target]) == outline(parsed[exemplar]) for target, exemplar in chosen) > 0.85 * len(chosen)
