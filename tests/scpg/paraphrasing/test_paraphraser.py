import json

import pytest
import torch
from transformers import pipeline

from dsmt_t5.loading import load_model
from scpg import InputError, Paraphraser
from scpg.paraphrasing.shapes import SHAPES
from syntax_trees import read_template, template
from syntax_trees.outlines import outline
from tests.support import run_python, zss_distance

PASSIVE = "The letter was written by my aunt."
FRONTED = "(ROOT (S (SBAR ) (, ) (NP ) (VP ) (. )))"
SOURCE = "The dog chased the cat."


def test_results_are_distinct_best_first_and_show_true_distances(paraphraser, parser):
    results = paraphraser(SOURCE, like=PASSIVE, n=4)
    assert results[0].text == "The cat was chased by the dog."
    assert len({result.text for result in results}) == 4
    assert [result.score for result in results] == sorted((result.score for result in results), reverse=True)
    for result, parse in zip(results, parser.parse([result.text for result in results]), strict=True):
        assert result.ted == zss_distance(template(parse.tree), read_template(result.template))


def test_parsing_only_the_likely_winners_changes_no_choice(paraphraser):
    source = "Maria sold her old bicycle to a neighbour last week."
    assert paraphraser(source, like=PASSIVE, n=2, beams=8) == paraphraser(source, like=PASSIVE, n=8, beams=8)[:2]


def test_each_of_several_shapes_gets_its_result(paraphraser):
    results = paraphraser("We sold the boat because it leaked.", like=PASSIVE, template=FRONTED, shape="Pseudo cleft")
    texts = {result.shape: result.text for result in results}
    assert texts.keys() == {PASSIVE, FRONTED, "pseudo-cleft"}
    assert texts[FRONTED] in ("Because it leaked, we sold the boat.", "Because the boat leaked, we sold it.")


def test_with_no_shape_it_chooses_different_ones(paraphraser, parser):
    results = paraphraser("Maria found the keys in the garden.", n=3)
    assert len({outline(parse.tree) for parse in parser.parse([result.text for result in results])}) == 3
    assert not any(result.flags for result in results)


def test_every_named_shape_gives_a_result(paraphraser):
    results = paraphraser(SOURCE, shape=[shape.name for shape in SHAPES], beams=2)
    assert {"Did the dog chase the cat?", "It was the dog that chased the cat."} <= {result.text for result in results}


@pytest.mark.parametrize(
    "word",
    ["Muñoz", "{user}", "<sep>", "`ls -l`", "~/notes", "C:\\temp", "Иван Петров", "🚗", "https://a.example/?q=1"],
)
def test_awkward_text_survives(paraphraser, word):
    (result,) = paraphraser(f"We left because {word} was missing.", template=FRONTED)
    assert result.text == f"Because {word} was missing, we left."


def test_a_text_keeps_its_layout_unless_it_has_an_exemplar(paraphraser):
    text = f"- {SOURCE} 🐕\n\n  2. the cook washed the rice\n"
    (result,) = paraphraser(text, shape="passive")
    assert result.text == "- The cat was chased by the dog. 🐕\n\n  2. the rice was washed by the cook\n"
    assert paraphraser(f"{SOURCE} It ran.", like=PASSIVE)[0].template.count("ROOT") == 1


@pytest.mark.parametrize("rank", [True, False])
def test_kept_spans_are_whole_in_every_result(paraphraser, rank):
    source = "book a flight to [Paris](city) for [next friday](date)"
    results = paraphraser(source, n=5, keep=r"\[.*?\]\(\w+\)", rank=rank)
    assert len(results) > 1
    assert all(
        result.text.count("[Paris](city)") == result.text.count("[next friday](date)") == 1 for result in results
    )


def test_what_cannot_be_paraphrased_comes_back_flagged(paraphraser):
    assert [(result.text, result.flags) for result in paraphraser("你好 😀")] == [("你好 😀", ("copy",))]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"text": " "}, "blank"),
        ({"text": None}, "expected text"),
        ({"text": "a " * 20_000}, "limit is 20,000"),
        ({"text": "a " * 300}, "limit is 250"),
        ({"text": "xq7z " * 200}, "limit is 512"),
        ({"template": "(ROOT (S"}, "template"),
        ({"template": "1\t_\t_\t_\t_\t_\t0\troot\t_\t_"}, "--model ckpara"),
        ({"shape": "haiku"}, "choose from request"),
        ({"keep": "("}, "no regular expression"),
        ({"n": 0}, "from 1 to 50"),
        ({"like": [3]}, "got int"),
    ],
)
def test_bad_input_is_named(paraphraser, arguments, message):
    with pytest.raises(InputError, match=message):
        paraphraser(**({"text": SOURCE} | arguments))


def test_dropping_flagged_results_leaves_room_for_the_others(paraphraser):
    asked = {"text": SOURCE, "like": "My aunt wrote the letter.", "rank": False, "beams": 8}
    assert paraphraser(**asked)[0].flags == ("copy",)
    assert [result.flags for result in paraphraser(**asked, drop_flagged=True)] == [()]


def test_both_engines_agree(paraphraser, parser):
    assert paraphraser.writer.engine_name == "ctranslate2:int8"
    plain = Paraphraser.from_pretrained(parser=parser, engine="torch")
    for source in (SOURCE, "Two inspectors will visit the factory."):
        (fast,), (slow,) = (each(source, like=PASSIVE, rank=False) for each in (paraphraser, plain))
        assert fast.text == slow.text
        assert fast.log_probability == pytest.approx(slow.log_probability, abs=0.03)
        assert fast.ted is None


def test_the_fast_engine_leaves_torch_its_threads(parser):
    before = torch.get_num_threads()
    torch.set_num_threads(3)
    try:
        Paraphraser.from_pretrained(parser=parser)(SOURCE, like=PASSIVE)
        assert torch.get_num_threads() == 3
    finally:
        torch.set_num_threads(before)


def test_the_pipeline(tmp_path):
    import scpg.pipelines  # noqa: F401

    for part in load_model():
        part.save_pretrained(tmp_path)
    paraphrase = pipeline("paraphrase", model=str(tmp_path), shape="passive")
    assert paraphrase(SOURCE)[0]["text"] == "The cat was chased by the dog."
    found = paraphrase([SOURCE, {"source": "We left because it rained.", "template": FRONTED}], n=2, batch_size=8)
    assert [len(results) for results in found] == [2, 2]
    assert found[1][0]["text"] == "Because it rained, we left."


def test_the_command_prints_text_figures_and_flags(cli):
    found = json.loads(cli("paraphrase", "-", "--shape", "passive", "-n", 2, "--json", stdin=f"{SOURCE}\n").out)
    assert [list(each)[:6] for each in found] == [["text", "score", "log_probability", "ted", "meaning", "flags"]] * 2
    assert cli("paraphrase", "北京") == (0, "北京\n", "scpg: result 1 only copies the source\n")
    assert cli("paraphrase", "北京", "--drop-flagged").out == ""


def test_one_sentence_loads_no_library_that_it_does_not_need(paraphraser, tmp_path):
    code = f"import sys; from scpg import Paraphraser; Paraphraser.from_pretrained()({SOURCE!r}); print(*sys.modules)"
    assert not {"datasets", "evaluate", "gradio", "transformers.trainer"} & set(run_python(code, tmp_path).split())
