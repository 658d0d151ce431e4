"""CKPara through the command line."""

import json

import pytest

from model_cards import ModelRecord

BLOCK = "1\t_\t_\t_\t_\t_\t2\tnsubj\t_\t_\n2\t_\t_\t_\t_\t_\t0\troot\t_\t_\n3\t_\t_\t_\t_\t_\t2\tobj\t_\t_"


def test_a_run_scores_it_beside_copying(finished_run):
    scores = ModelRecord.find(finished_run.out / "ckpara").scores
    assert list(scores["model"]) == ["uas", "las", "ssm", "bleu", "self_bleu"]
    assert scores["copy the source"]["self_bleu"] == 100
    for row in map(json.loads, (finished_run.out / "ckpara-test-outputs.jsonl").read_text().splitlines()):
        assert len(row["paraphrase"].split()) == len(row["target"].split())


def test_it_writes_a_word_for_each_of_the_templates(cli, finished_run):
    ask = ["paraphrase", "we saw a cat", "--pretokenized", "--model", finished_run.out / "ckpara"]
    assert len(cli(*ask, "--template", BLOCK).out.split()) == 3
    assert len(cli(*ask, "--like", "it rained all day long").out.split()) == 5


@pytest.mark.parametrize(
    ("flag", "shape", "message"),
    [
        ("--template", "(ROOT (S ))", "not a bracketed tree"),
        ("--template", BLOCK.replace("0\troot", "1\troot"), "0 words have head 0"),
        ("--template", BLOCK.replace("nsubj", "nsbuj"), "the relation 'nsbuj'"),
        ("--like", "very " * 61, "the limit is 60"),
    ],
)
def test_a_wrong_shape_is_refused(cli, finished_run, flag, shape, message):
    result = cli("paraphrase", "We saw a cat.", "--model", finished_run.out / "ckpara", flag, shape)
    assert (result.status, message in result.err) == (2, True), result.err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--set", "hidden_size=500"], "ckpara.hidden_size is 192 in the base model"),
        (["--set", "sweep={syntax_size: [192, 8]}"], "ckpara.syntax_size is 192 in the base model"),
        (["--recipe", "ckpara", "--set", "vectors=glove.6B.txt"], "names glove.6B.txt, which"),
    ],
)
def test_a_setting_that_cannot_take_effect_is_refused(cli, finished_run, tmp_path, flags, message):
    result = cli("train", "ckpara", "--data", finished_run.out, "--out", tmp_path, *flags)
    assert (result.status, message in result.err) == (2, True), result.err


def test_a_sweep_trains_a_model_for_each_new_value(cli, finished_run, tmp_path):
    flags = [*finished_run.arguments[2:], "--data", finished_run.out, "--out", tmp_path]
    result = cli("train", "ckpara", *flags, "--set", "sweep={syntax_weight: [0, 0.2]}", "--set", "save_as=int8")
    assert result.status == 0, result.err
    records = [ModelRecord.find(path) for path in sorted(tmp_path.glob("ckpara*/"))]
    assert [record.settings["syntax_weight"] for record in records] == [0.2, 0]
    listed = cli("push", tmp_path / "ckpara", "--namespace", "my-org", "--dry-run").out
    assert "knowledge/model.safetensors" in listed and "modeling_ckpara.py" in listed and "int8" not in listed
