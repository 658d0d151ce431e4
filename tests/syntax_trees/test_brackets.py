import copy
import pickle
from contextlib import suppress

import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st

from syntax_trees import (
    InputError,
    TreeError,
    normalize,
    phrase_spans,
    prune,
    read_template,
    read_tree,
    read_tree_or_template,
    read_trees,
    template,
    tree_from_spans,
    write_template,
)
from tests.support import trees

CAT = read_tree("(ROOT (S (NP (PRP we)) (VP (VBD saw) (NP (NP (DT a) (NN cat)) (PP (IN in) (NP (NN town))))) (. .)))")


def test_the_three_pruned_forms_of_the_papers():
    assert str(prune(CAT)) == "(ROOT (S (NP (PRP we)) (VP (VBD saw) (NP (NP a cat) (PP in town))) (. .)))"
    assert write_template(CAT, spelling="dsmt") == "(ROOT (S (NP (PRP )) (VP (VBD ) (NP NP PP)) (. )))"
    assert write_template(CAT) == "(ROOT (S (NP (PRP )) (VP (VBD ) (NP (NP ) (PP ))) (. )))"


def test_height_must_be_positive():
    with pytest.raises(InputError, match="height"):
        prune(CAT, 0)


@given(trees)
def test_writing_round_trips_and_agrees_with_nltk(tree):
    assert read_tree(str(tree)) == tree
    theirs = nltk.Tree.fromstring(str(tree))
    assert [tag for _, tag in theirs.pos()] == tree.tags()
    assert theirs.height() - 1 == tree.depth()
    assert read_tree(theirs.pformat(margin=20)) == tree


@given(trees, st.integers(1, 7))
def test_pruning_keeps_words_and_both_spellings_read_alike(tree, height):
    assert prune(tree, height).words() == tree.words()
    assert prune(tree, height).depth() == min(height, tree.depth())
    for spelling in ("bracketed", "dsmt"):
        text = write_template(tree, height, spelling)
        assert read_template(text) == read_tree_or_template(text) == template(tree, height)


@given(trees)
def test_spans_rebuild_the_tree(tree):
    assert tree_from_spans(tree.words(), tree.tags(), phrase_spans(tree)) == tree


def test_a_word_that_looks_like_a_label_stays_a_word():
    assert read_tree_or_template("(ROOT (NP (NNP S) (. .)))").words() == ["S", "."]


def test_treebank_conventions():
    text = """# a comment (with a bracket
    ( (S (NP-SBJ-1 (-NONE- *PRO*))
         (VP=2 (VB call) (NP (NN friend-LRB-s-RRB-) (-LRB- -LSB-)
    (#
    #)))))
    (TOP (NP (PRP$ its)))(NP (NN x))"""
    assert [str(normalize(tree)) for tree in read_trees(text)] == [
        "(ROOT (S (VP (VB call) (NP (NN friend-LRB-s-RRB-) (-LRB- [) (# #)))))",
        "(ROOT (NP (PRP$ its)))",
        "(ROOT (NP (NN x)))",
    ]
    assert normalize(next(read_trees(text))).words()[1] == "friend(s)"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n (S (NP (NN a)", r"line 2, column 2: .* lacks 2 '\)'"),
        ("(NN a))", r"line 1, column 7: '\)' closes nothing"),
        ("cat (NN a)", "line 1, column 1: 'cat' is outside"),
        ("(NN a)\n(NN b)", "line 2, column 1: a second tree"),
        ("(S ())", "line 1, column 5: .* is empty"),
        ("  ", "no tree"),
    ],
)
def test_a_malformed_tree_says_where(text, message):
    with pytest.raises(TreeError, match=message):
        read_tree(text)


@given(st.text("() a#\n-", max_size=14))
def test_any_text_is_a_tree_or_a_tree_error(text):
    with suppress(TreeError):
        tree = read_tree(text)
        assert read_tree(str(tree)) == tree


def test_no_recursion_at_any_depth():
    depth = 20_000
    text = "(ROOT " + "(S " * depth + "(NN a)" + ")" * (depth + 1)
    tree = read_tree(text)
    assert str(normalize(tree)) == text
    assert tree == pickle.loads(pickle.dumps(tree)) == copy.deepcopy(tree) == prune(tree, 2 * depth)
    assert len({tree, read_tree(text)}) == 1
    assert len(phrase_spans(tree)) == depth
    assert template(tree, None).depth() == depth + 2
