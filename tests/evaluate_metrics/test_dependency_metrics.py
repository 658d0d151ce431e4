import evaluate
import pytest

import evaluate_metrics  # noqa: F401
from syntax_trees import DependencyTree


def block(heads, relations):
    return DependencyTree(("_",) * len(heads), heads, tuple(relations.split()), ("_",) * len(heads)).to_conllu()


def compute(name, predictions, references, **options):
    return evaluate.load(name).compute(predictions=predictions, references=references, **options)


# "the dog saw a cat": the determiners are at depth 3, the nouns at 2.
WANTED = block((2, 3, 0, 5, 3), "det nsubj root det obj")


def test_dsm_worked_out_on_paper():
    found = block((2, 3, 0, 3, 3), "amod nsubj:pass ROOT det obj")
    result = compute("dsm", [found, block((0,), "root"), "1\tbroken", ""], [WANTED] * 4)
    assert (result["row_uas"], result["row_las"]) == ([0.8, 0, 0, 0], [0.6, 0, 0, 0])
    assert (result["uas"], result["las"], result["malformed"]) == (0.2, 0.15, 0.5)


def test_ssm_worked_out_on_paper():
    found = block((0, 1, 1), "root det obj")  # one determiner, at depth 2, and no subject
    assert compute("ssm", [found, WANTED, ""], [WANTED] * 3)["row_ssm"] == [(0.5 + 0 + 1 + 0.5 + 1) / 5, 1, 0]
    once = compute("ssm", [found], [WANTED], one_to_one=True)
    assert once["ssm"] == (0.5 + 0 + 1 + 0 + 1) / 5
    assert "one-to-one" in once["signature"]


@pytest.mark.parametrize(("name", "key"), [("dsm", "las"), ("ssm", "ssm")])
def test_sentences_and_bad_references(name, key, parser):
    result = compute(name, ["My friend wrote a book"], ["The dog saw a cat"], parser=parser)
    assert result[key] == pytest.approx(0.8 if name == "dsm" else 1)
    assert parser.signature in result["signature"]
    assert compute(name, ["The man wrote a book"], [WANTED], parser=parser)[key] == 1
    for reference in ("1\tbroken", "", f"{WANTED}\n\n{WANTED}"):
        with pytest.raises(ValueError, match="references, row 2"):
            compute(name, [WANTED] * 2, [WANTED, reference])
