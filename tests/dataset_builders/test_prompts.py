from hypothesis import given
from hypothesis import strategies as st

from dataset_builders.prompts import read_answer, sentence_answer, sentence_prompt
from syntax_trees import read_tree

TREE = read_tree("(ROOT (S (NP (PRP we)) (VP (VBD saw) (NP (NP (DT a) (NN cat)) (PP (IN in) (NP (NN town)))))))")


def test_the_papers_format():
    assert sentence_prompt("X", "Y") == "no-tree-scpg source sentence: X template sentence: Y"
    assert sentence_answer("Z", TREE) == "Z <tgt> (ROOT (S (NP (PRP we)) (VP (VBD saw) (NP (NP a cat) (PP in town)))))"


@given(st.lists(st.sampled_from(["<tgt>", "</s>", "<", "&", "lt;", "amp;", "a", ">"])).map("".join))
def test_a_users_marks_stay_text(text):
    answer = sentence_answer(text, TREE)
    assert answer.count("<tgt>") == 1
    assert "</s>" not in answer + sentence_prompt(text, text)
    assert read_answer(answer) == text
