import pytest
from hypothesis import given
from hypothesis import strategies as st

from syntax_parsers import split_words
from syntax_trees import load_conllu
from syntax_trees.text_files import read_lines


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I don't think it's Ann's, you can’t.", "I do n't think it 's Ann 's , you ca n’t ."),
        (
            "Mr. O'Neil paid $1,000.50 (5%) at 9:30 a.m. today...",
            "Mr. O'Neil paid $ 1,000.50 ( 5 % ) at 9:30 a.m. today ...",
        ),
        ('"A well-known cat," she said.', '" A well-known cat , " she said .'),
        ("See https://a.example/x?y=1, or me@a.example.", "See https://a.example/x?y=1 , or me@a.example ."),
        ("I cannot learn C++ and I shouldn't've tried!", "I can not learn C++ and I should n't 've tried !"),
        ("The boys' 'cats' 👍🏽", "The boys ' ' cats ' 👍🏽"),
        ("why do n't -lrb- you -rrb- ?", "why do n't ( you ) ?"),
    ],
)
def test_raw_text(text, words):
    assert split_words(text) == words.split()


@given(st.text(st.characters(exclude_characters="-")))
def test_no_character_is_lost(text):
    assert "".join(split_words(text)) == "".join(text.split())


def test_tokenised_text_mostly_keeps_its_tokens(data):
    lines = read_lines(data / "qqp-pos/dev.src.txt")
    assert sum(split_words(line) == line.split() for line in lines) > 0.98 * len(lines)


def test_raw_text_mostly_gets_the_treebanks_words(data):
    path = data / "ud-ewt/en_ewt-ud-dev.conllu.gz"
    texts = [line.removeprefix("# text = ") for line in read_lines(path) if line.startswith("# text = ")]
    rows = [(text, tree) for text, tree in zip(texts, load_conllu(path), strict=True) if "-" not in text]
    assert sum(tuple(split_words(text)) == tree.tokens for text, tree in rows) > 0.9 * len(rows)
