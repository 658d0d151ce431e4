import pytest
import torch

from syntax_parsers import MAX_CHARACTERS, MAX_WORDS, ParserError, load_parser
from syntax_parsers.builtin.accuracy import accuracy
from syntax_parsers.builtin.examples import from_dependencies, from_tree
from syntax_parsers.builtin.parser import SHIPPED, BuiltinParser
from syntax_trees import InputError, load_conllu, load_treebank, write_template
from tests.support import assert_rows_stay_in_place


def test_rows_stay_in_place(parser):
    assert_rows_stay_in_place(parser)
    assert parser.parse([]) == []


def test_a_statement(parser):
    (parse,) = parser.parse(["We saw a cat."])
    assert str(parse.tree) == "(ROOT (S (NP (PRP We)) (VP (VBD saw) (NP (DT a) (NN cat))) (. .)))"
    assert parse.dependencies.heads == (2, 0, 4, 2, 2)
    assert parse.dependencies.relations == ("nsubj", "root", "det", "obj", "punct")


@pytest.mark.parametrize(
    ("question", "shape"),
    [
        ("why do n't cats like water ?", "(ROOT (SBARQ (WHADVP ) (SQ ) (. )))"),
        ("Which laptop should I buy?", "(ROOT (SBARQ (WHNP ) (SQ ) (. )))"),
        ("can i learn french in a month ?", "(ROOT (SQ (MD ) (NP ) (VP ) (. )))"),
    ],
)
def test_questions(parser, question, shape):
    assert write_template(parser.parse([question])[0].tree, 3) == shape


def test_case_and_spacing_change_no_tree(parser):
    raw, plain = parser.parse(["Didn’t Ann say “no”?", "did n't ann say `` no '' ?"])
    assert write_template(raw.tree, 99) == write_template(plain.tree, 99)
    assert raw.dependencies.heads == plain.dependencies.heads


def test_padding_changes_no_score(monkeypatch):
    monkeypatch.setattr("syntax_parsers.builtin.parser.int8_is_fast", lambda: False)
    exact = BuiltinParser()
    short = ("we", "saw", "a", "cat")
    with torch.no_grad():
        alone, padded = (exact.model.cpu()(**exact.encoder(batch)) for batch in ([short], [short, short * 5]))
    torch.testing.assert_close(alone.states[0], padded.states[0, :6], atol=1e-3, rtol=0)
    torch.testing.assert_close(alone.arcs[0], padded.arcs[0, :4, :5], atol=1e-3, rtol=0)


def test_the_longest_row_parses(parser):
    (parse,) = parser.parse(["xqzjkwvx " * MAX_WORDS])
    assert len(parse.dependencies) == MAX_WORDS


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("one string", "list of sentences"),
        (["fine", None], "row 2: expected text"),
        (["a " * (MAX_WORDS + 1)], "row 1: 251 words"),
        (["a" * (MAX_CHARACTERS + 1)], "row 1: 5,001 characters"),
    ],
)
def test_bad_rows_are_refused(parser, rows, message):
    with pytest.raises(InputError, match=message):
        parser.parse(rows)


def test_unknown_parsers_and_folders_are_refused(tmp_path):
    with pytest.raises(ParserError, match="choose from builtin, stanza, corenlp"):
        load_parser("spacy")
    with pytest.raises(ParserError, match="scpg train parser"):
        load_parser(f"builtin:{tmp_path}")


def test_the_shipped_folder_is_small():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 30e6


def test_accuracy_on_validation_treebanks(parser, data):
    gold = [from_tree(tree) for tree in load_treebank(data / "gum/const.dev.ptb.gz")]
    gold += [from_dependencies(tree) for tree in load_conllu(data / "ud-ewt/en_ewt-ud-dev.conllu.gz")]
    gold = [example for example in gold if len(example.words) <= 40]
    scores = accuracy(parser.parse_sentences([example.words for example in gold]), gold)
    assert scores["bracket_f1"] >= 90
    assert scores["las"] >= 86
