from collections import Counter

import evaluate
import nltk
import pytest
from hypothesis import given
from PYEVALB.parser import create_from_bracket_string
from PYEVALB.scorer import Scorer

import evaluate_metrics
from syntax_trees import load_treebank, phrase_spans, template
from syntax_trees.text_files import read_lines
from tests.support import trees, zss_distance

RAN = "(ROOT (S (NP (PRP i)) (VP (VBD ran))))"


def compute(name, predictions, references, **options):
    return evaluate.load(name).compute(predictions=predictions, references=references, **options)


def test_bracket_f1_worked_out_on_paper():
    # Found NP twice, VP and S; wanted NP, VP and S in both rows.
    found = "(TOP (S (NP-SBJ (NP (NN i))) (VP (VBD ran) (NP (-NONE- *)))))"
    result = compute("bracket_f1", [found, "(ROOT (S"], [RAN, RAN])
    assert result.pop("signature") == "bracket_f1|version:1|protocol:standard|parser:none"
    assert result.pop("row_f1") == pytest.approx([6 / 7, 0])
    assert result == pytest.approx({"precision": 3 / 4, "recall": 3 / 6, "f1": 0.6, "exact_match": 0, "malformed": 0.5})


def test_trees_without_tags_count_every_inner_node():
    wanted = "(<node_1> (<node_2> <node_3>) <node_4>)"
    assert compute("bracket_f1", [wanted.replace("2", "9")], [wanted])["f1"] == 0.5


@given(trees, trees)
def test_bracket_f1_agrees_with_spans_from_nltk(a, b):
    def brackets(tree):
        tree = nltk.Tree.fromstring(str(tree))
        leaves = tree.treepositions("leaves")
        return Counter(
            (tree[at].label(), tuple(n for n, leaf in enumerate(leaves) if leaf[: len(at)] == at))
            for at in tree.treepositions()
            if at and at not in leaves and tree[at].height() > 2
        )

    found, wanted = brackets(a), brackets(b)
    expected = 2 * (found & wanted).total() / (found + wanted).total() if found + wanted else 1
    assert compute("bracket_f1", [str(a)], [str(b)])["f1"] == pytest.approx(expected)


def test_ted_in_both_protocols():
    predictions = [RAN, RAN, "(ROOT (S (VP (VB try) (S (VP (VBG running))))))", RAN[:-2] + " (. .)))"]
    references = [
        "(ROOT (NP (PRP i)) (VP (VBD ran)))",
        "(ROOT (SQ (NP (PRP i)) (VP (VBD ran))))",
        "(ROOT (S (VP (VB try) (VP (VBG running)))))",
        "(ROOT (S (NP (DT the) (NN dog)) (VP (VBZ runs))))",
    ]
    assert compute("ted", predictions, references) == {
        "ted": 1.75,
        "distances": [1, 1, 1, 4],
        "malformed": 0,
        "signature": "ted|version:1|protocol:standard|parser:none",
    }
    assert compute("ted", predictions, references, protocol="published")["distances"] == [0, 1, 0, 4]
    with pytest.raises(ValueError, match="unknown protocol"):
        compute("ted", [RAN], [RAN], protocol="paper")


def test_a_tree_is_cut_to_a_templates_depth():
    templates = ["(ROOT (S (NP ) (VP )))", "(ROOT (S NP VP))", "(ROOT (SQ ))"]
    assert compute("ted", [RAN] * 3, templates)["distances"] == [0, 0, 1]
    assert compute("ted", templates, [RAN] * 3)["distances"] == [0, 0, 1]


def test_a_malformed_or_empty_prediction_costs_the_references_nodes():
    result = compute("ted", ["", "((", "(ROOT )", "no tree", RAN], [RAN] * 5)
    assert (result["distances"], result["malformed"]) == ([6, 6, 6, 6, 0], 0.8)
    assert compute("ted", [""], [RAN], protocol="published")["ted"] == 5
    assert compute("bracket_f1", ["no tree"], [RAN])["malformed"] == 1


@pytest.mark.parametrize(("protocol", "expected"), [("published", 3.90125), ("standard", 4.1375)])
def test_ted_between_the_published_templates(data, protocol, expected):
    sides = [read_lines(data / f"paranmt-small/test.{side}.template") for side in ("exemplar", "ref")]
    assert compute("ted", *sides, protocol=protocol)["ted"] == pytest.approx(expected)


@pytest.mark.parametrize("name", evaluate_metrics.METRICS)
@pytest.mark.parametrize(
    ("predictions", "references", "message"),
    [
        (RAN, RAN, "must be a list"),
        ([RAN, None], [RAN, RAN], "predictions, row 2"),
        ([RAN], [RAN, RAN], "row 2 has no partner"),
        ([], [], "no rows"),
    ],
)
def test_bad_input_names_its_row(name, predictions, references, message):
    with pytest.raises(ValueError, match=message):
        compute(name, predictions, references)


@pytest.mark.parametrize("name", ["bracket_f1", "ted"])
@pytest.mark.parametrize("reference", ["(ROOT", "", "no tree"])
def test_a_malformed_reference_names_its_row(name, reference):
    with pytest.raises(ValueError, match="references, row 2"):
        compute(name, [RAN, RAN], [RAN, reference])


def test_sentences_are_parsed_and_the_parser_is_named(parser):
    sentences = ["I ran", "(Really) I ran", "word " * 300, ""]
    result = compute("ted", sentences, ["(ROOT (S (NP ) (VP )))"] * 4, parser=parser)
    assert [distance > 0 for distance in result["distances"]] == [False, True, True, True]
    assert result["malformed"] == 0.5
    assert result["signature"].endswith(f"parser:{parser.signature}")
    assert compute("bracket_f1", ["We saw a cat."], ["They ate the cake."])["f1"] == 1


def test_ted_equals_zss_on_real_pairs(data, parser):
    """benchmarks/ted_speed.py checks 10,000."""
    sides = [parser.parse(read_lines(data / f"qqp-pos/dev.{side}.txt")[:300], True) for side in ("src", "ref")]
    first, second = ([parse.tree for parse in side] for side in sides)
    expected = [zss_distance(template(a, None), template(b, None)) for a, b in zip(first, second, strict=True)]
    assert compute("ted", list(map(str, first)), list(map(str, second)))["distances"] == expected


def test_bracket_f1_agrees_with_pyevalb_where_no_bracket_repeats(data, parser):
    """PYEVALB counts ROOT, and miscounts repeated brackets."""
    gold = [tree for tree in load_treebank(data / "gum/const.dev.ptb.gz")[:400] if "(" not in "".join(tree.words())]
    found = [parse.tree for parse in parser.parse_sentences([tuple(tree.words()) for tree in gold])]
    pairs = [
        pair for pair in zip(found, gold, strict=True) if all(len(set(s)) == len(s) for s in map(phrase_spans, pair))
    ]
    theirs = [Scorer().score_trees(*(create_from_bracket_string(str(tree)) for tree in (b, a))) for a, b in pairs]
    matched, predicted, wanted = (
        sum(getattr(row, name) - 1 for row in theirs) for name in ("matched_brackets", "test_brackets", "gold_brackets")
    )
    result = compute("bracket_f1", [str(a) for a, _ in pairs], [str(b) for _, b in pairs])
    assert len(pairs) > 250
    assert (result["precision"], result["recall"]) == pytest.approx((matched / predicted, matched / wanted))


def test_add_combine_and_other_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    both = evaluate.combine(["bracket_f1", "ted"])
    both.add(prediction=RAN, reference=RAN)
    scores = both.compute()
    assert (scores["f1"], scores["ted"]) == (1, 0)
    with pytest.raises(FileNotFoundError):
        evaluate.load("./no_such_metric.py")
