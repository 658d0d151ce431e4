"""The parts that need no model: layout, style, stand-ins and checks."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scpg.drawing import matching_places
from scpg.paraphrasing.checks import Source
from scpg.paraphrasing.layout import sentence_spans
from scpg.paraphrasing.sentences import Sentence
from scpg.paraphrasing.shapes import fitting_shapes
from syntax_trees import read_template, read_tree
from syntax_trees.outlines import outline

SLOT = re.compile(r"\[[^\]]+\]\(\w+\)")
PIECES = "We saw|a cat|Dr. Li|{user}|https://a.example/?y=1|Muñoz|北京|👩‍💻|“so”|it’s|3.5|`a b`|[Rome](city)|Jordan"
texts = st.lists(st.sampled_from([*PIECES.split("|"), ".", "?", "\n", "-", "("]), min_size=1, max_size=10).map(" ".join)


def sentence(text):
    return Sentence(text, False, [SLOT], lambda text: False)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It rained. We left!  Why?", ["It rained.", "We left!", "Why?"]),
        (
            "Dr. Li paid $3.50 at No. 5, e.g. for tea. J. K. Rao didn't.",
            ["Dr. Li paid $3.50 at No. 5, e.g. for tea.", "J. K. Rao didn't."],
        ),
        ("# Plan\n\n- Buy milk 🥛\n2. Call Ann.\n---\n", ["Plan", "Buy milk", "Call Ann."]),
        ("A line that is\nwrapped here.\r\nNext one.", ["A line that is\nwrapped here.", "Next one."]),
        ('He said "Stop. Now." Then he left.', ['He said "Stop. Now."', "Then he left."]),
        ("“We won.”", ["We won."]),
        ("it rained. we left", ["it rained.", "we left"]),
        ("你好。 123", []),
        ('It is 5" long. We cut it.', ['It is 5" long.', "We cut it."]),
        ("Hi Ann,\nWe met,\n\nso buy,\n- milk", ["Hi Ann,", "We met,", "so buy,", "milk"]),
        ("a. Gen. Li saw Fig. 2 at 5 p.m. We left.", ["Gen. Li saw Fig. 2 at 5 p.m.", "We left."]),
        ("We flew to\nOslo.", ["We flew to\nOslo."]),
        ("Run it:\n```sh\nmake all\n```\nThen wait.", ["Run it:", "Then wait."]),
    ],
)
def test_sentences_are_found(text, expected):
    assert [text[start:end] for start, end in sentence_spans(text)] == expected


@given(st.text(max_size=40) | texts)
def test_sentences_are_in_order_and_hold_every_latin_word(text):
    spans = sentence_spans(text)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    letters = re.findall("[A-Za-wyz]", text)
    assert re.findall("[A-Za-wyz]", "".join(text[start:end] for start, end in spans)) == letters


@given(st.text(min_size=1, max_size=40) | texts)
def test_what_is_hidden_comes_back(text):
    for start, end in sentence_spans(text):
        shield = sentence(text[start:end]).shield
        assert not shield.lost(shield.text)
        assert shield.restore(shield.text).lower() == text[start:end].lower()


@pytest.mark.parametrize(
    ("source", "plain", "output", "restored"),
    [
        ("i sold the car", "I sold the car.", "The car was sold by me.", "the car was sold by me"),
        ("call Ann on Monday", "Call Ann on Monday.", "On Monday, call Ann.", "on Monday, call Ann"),
        ("WE SOLD IT!!", "We sold it!", "It was sold by us!", "IT WAS SOLD BY US!!"),
        ("where is it", "Where is it?", "Do you know where it is?", "do you know where it is"),
        ("I didn’t say “no” then…", 'I didn\'t say "no" then.', 'Then I didn\'t say "no".', "Then I didn’t say “no”…"),
        ("We sell the iPhone.", "We sell the iPhone.", "IPhone is what we sell.", "iPhone is what we sell."),
        ("Muñoz met {user}.", "Munoz met Jordan.", "Jordan was met by Munoz.", "{user} was met by Muñoz."),
        (
            "Jordan likes 北京 ☕.",
            "Jordan likes Morgan.",
            "Morgan is what Jordan likes.",
            "北京 ☕ is what Jordan likes.",
        ),
        ("Ask the WHO.", "Ask the WHO.", "Who you ask is the WHO.", "Who you ask is the WHO."),
        ("Is it at 5 p.m.?", "Is it at 5 p.m.?", "At 5 p.m., is it?", "At 5 p.m., is it?"),
        ("What I need is tea", "What I need is tea.", "I need tea.", "I need tea"),
        ("Will Smith left", "Will Smith left.", "Will Smith has left.", "Will Smith has left"),
        ("see you at 5 :)", "See you at 5 :)", "At 5 I see you :).", "at 5 i see you :)"),
        ("what time is it", "What time is it?", "Tell me the time.", "tell me the time"),
        ("SEND IT TO {user}", "Send it to jordan.", "To jordan, send it.", "TO {user}, SEND IT"),
        ("Fly to [new york](city).", "Fly to new york.", "New York, please.", "[new york](city), please."),
    ],
)
def test_the_model_reads_plain_prose_and_the_style_comes_back(source, plain, output, restored):
    assert sentence(source).plain == plain
    assert sentence(source).restore(output) == restored


@pytest.mark.parametrize(
    "span", ["{name}_report.pdf", "/etc/hosts", "src/main.py", "%.2f", "a@b.example", "https://a.example/B_(c)"]
)
@pytest.mark.parametrize("frame", ["Open {} now.", "Open it ({}).", 'Open "{}" now.'])
def test_fragile_spans_are_hidden_whole(span, frame):
    assert sentence(frame.format(span)).plain == frame.format("Jordan")


@pytest.mark.parametrize(
    ("source", "candidate", "is_flagged"),
    [("i dont go", "I don't go", False), ("i dont go", "I go", True), ("Not if I can't.", "Not if I can.", True)],
)
def test_negations_are_counted(source, candidate, is_flagged):
    assert ("negation" in Source(source).flags(candidate)) == is_flagged


@pytest.mark.parametrize(
    ("candidate", "flags"),
    [
        ("The 3 boxes were not sent to Oslo by Ann.", []),
        ("Ann did not send 3 boxes to Oslo!", ["copy"]),
        ("The 3 boxes were not sent by Ann.", ["name"]),
        ("The 30 boxes were not sent to Oslo by Ann.", ["number"]),
        ("The 3 boxes were sent to Oslo by Ann.", ["negation"]),
        ("The 3 boxes were not sent to Oslo by Ann's aunt.", ["exemplar_word"]),
    ],
)
def test_flags(candidate, flags):
    source = Source("Ann didn't send 3 boxes to Oslo.", [("Ann", "NNP")])
    assert source.flags(candidate, "The letter was written by my aunt.") == flags


@pytest.mark.parametrize(
    ("source", "candidate", "flags"),
    [
        ("It is -5 today.", "Today it is 5.", ["number"]),
        ("It costs $5 now.", "Now it costs 5.", ["number"]),
        ("It rose 5% then.", "Then it rose 5 percent.", []),
        ("Read pages 3-5 now.", "Now read pages 3 to 5.", []),
        ("Ask the US now.", "Now ask us.", ["name"]),
        ("Ask the US now.", "Now ask the US.", []),
    ],
)
def test_signs_belong_to_numbers_and_capitals_to_small_names(source, candidate, flags):
    assert Source(source).flags(candidate) == flags


def test_meaning_falls_as_words_are_swapped_lost_and_repeated():
    source = Source("The firm bought a big house.")
    candidates = ["A big house was bought by the firm.", "The firm purchased a big house.", "The firm ate a big house."]
    same, synonym, other = map(source.meaning, candidates)
    assert 1 > same > synonym > other > source.meaning("The firm sang.")
    assert source.meaning("The firm bought a big house house.") < same


def test_an_outline_knows_the_construction_and_not_the_tense_or_the_phrases(parser):
    sentences = [
        "The cat was chased by a dog.",
        "Our new lease will not be renewed by them in May.",
        "Dogs chase cats.",
    ]
    passive, longer, active = (str(outline(parse.tree)) for parse in parser.parse(sentences))
    assert passive == longer == "(ROOT (S (NP ) (VP (V ) (VP (VBN ) (PP ))) (. )))" != active


@pytest.mark.parametrize(
    ("text", "first"),
    [("Shut the door.", "request"), ("Dogs chase cats.", "passive"), ("We left because it rained.", "fronted-clause")],
)
def test_the_commonest_fitting_shape_comes_first(parser, text, first):
    assert fitting_shapes(parser.parse([text])[0])[0].name == first


def test_trees_match_from_the_top_down():
    a = read_tree("(S (ADVP (RB now)) (NP (NN rain)) (VP (VBD fell)))")
    places = dict(matching_places(a, read_template("(S (NP (PRP )) (VP (VBD )))")))
    assert places == {(): (), (1,): (0,), (2,): (1,), (2, 0): (1, 0)}
