from collections import Counter

import evaluate
import nltk
import pytest
from hypothesis import given

import evaluate_metrics
from syntax_trees.text_files import read_lines
from tests.support import trees

RAN = "(ROOT (S (NP (PRP i)) (VP (VBD ran))))"


def compute(name, predictions, references, **options):
    return evaluate.load(name, keep_in_memory=True).compute(predictions=predictions, references=references, **options)


def test_bracket_f1_worked_out_on_paper():
    # Found NP twice, VP and S; wanted NP, VP and S in both rows.
    found = "(TOP (S (NP-SBJ (NP (NN i))) (VP (VBD ran) (NP (-NONE- *)))))"
    assert compute("bracket_f1", [found, "(ROOT (S"], [RAN, RAN]) == pytest.approx(
        {"precision": 3 / 4, "recall": 3 / 6, "f1": 0.6, "exact_match": 0, "malformed": 0.5}
    )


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
    assert compute("ted", predictions, references) == {"ted": 1.75, "distances": [1, 1, 1, 4], "malformed": 0}
    assert compute("ted", predictions, references, protocol="published")["distances"] == [0, 1, 0, 4]
    with pytest.raises(ValueError, match="unknown protocol"):
        compute("ted", [RAN], [RAN], protocol="paper")


def test_a_tree_is_cut_to_a_templates_depth():
    templates = ["(ROOT (S (NP ) (VP )))", "(ROOT (S NP VP))", "(ROOT (SQ ))"]
    assert compute("ted", [RAN] * 3, templates)["distances"] == [0, 0, 1]
    assert compute("ted", templates, [RAN] * 3)["distances"] == [0, 0, 1]


def test_a_malformed_or_empty_prediction_costs_the_references_nodes():
    assert compute("ted", ["", "((", "(ROOT )"], [RAN] * 3) == {"ted": 6, "distances": [6] * 3, "malformed": 2 / 3}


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
        ([RAN, RAN], [RAN, "(ROOT"], "references, row 2"),
        ([RAN], [RAN, RAN], "1 predictions for 2 references"),
        ([], [], "no rows"),
    ],
)
def test_bad_input_names_its_row(name, predictions, references, message):
    with pytest.raises(ValueError, match=message):
        compute(name, predictions, references)


def test_add_combine_and_other_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    both = evaluate.combine(["bracket_f1", "ted"])
    both.add(prediction=RAN, reference=RAN)
    scores = both.compute()
    assert {value for key, value in scores.items() if key.endswith("f1")} == {1}
    assert {value for key, value in scores.items() if key.endswith("ted")} == {0}
    with pytest.raises(FileNotFoundError):
        evaluate.load("./no_such_metric.py")
