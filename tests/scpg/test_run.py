"""The whole path, on the sample, a tiny T5 and the shipped CKPara."""

import json
import shutil
import textwrap

import pytest
import sacrebleu

from model_cards import ModelRecord
from tests.support import run_python

SMALL = ["--set", "max_examples=32", "--set", "scored_rows=8", "--set", "beams=2"]


@pytest.fixture(scope="module")
def run(cli, tiny_t5, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    arguments = ["run", "--set", f"base_model={tiny_t5}", *SMALL, "--set", "ckpara.max_examples=64"]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        first, second = cli(*arguments), cli(*arguments)
    assert first.status == 0, first.err
    return folder, first, second


def test_the_report_has_true_scores_outputs_and_the_parser(run):
    folder, result, _ = run
    rows = [json.loads(line) for line in (folder / "dsmt/test-outputs.jsonl").read_text().splitlines()]
    copying = sacrebleu.corpus_bleu([row["source"] for row in rows], [[row["target"] for row in rows]], lowercase=True)
    line, _ = [line for line in result.out.splitlines() if "copy the source" in line]
    assert float(line.split()[3]) == pytest.approx(copying.score, abs=0.06)
    assert line.split()[5] == "100.0"
    assert "parser:builtin-" in result.out
    assert f"exemplar: {rows[0]['exemplar']}" in result.out
    assert "training" in result.err


def test_ckpara_trains_on_from_the_shipped_one(run):
    record = ModelRecord.find(run[0] / "dsmt/ckpara")
    assert (record.base_model, record.settings["copying"]) == ("ckpara", True)
    assert "everyday" in record.seen_before
    assert record.scores["model"]["uas"] > 80
    assert record.scores["model"]["bleu"] > record.scores["copy the source"]["bleu"]


def test_a_second_run_trains_nothing(run):
    _, first, second = run
    assert second.out == first.out
    assert "training" not in second.err


def test_the_printed_calls_work_in_a_new_process(run):
    folder, result, _ = run
    calls = textwrap.dedent(result.out.partition("Load the results:")[2]).strip().splitlines()
    code = "\n".join([*calls[:-3], *(f"{name} = {call}" for name, call in zip("dmf", calls[-3:], strict=True))])
    code += """
import torch
tree = d["test"][0]["target_tree"]
print(d["test"].column_names, type(m).__module__, m.generate(torch.tensor([[5, 1]]), max_length=3).shape[0])
print(f.compute(predictions=[tree], references=[tree])["f1"])
"""
    columns = ["source", "exemplar", "target", "source_tree", "exemplar_tree", "target_tree"]
    assert run_python(code, folder) == f"{columns} dsmt_t5.modeling_dsmt_t5 1\n1.0\n"


def test_the_cards_example_works_without_this_package(run):
    folder = run[0]
    card = (folder / "dsmt/dsmt-t5-scpg/README.md").read_text()
    code = card.split("```python")[1].split("```")[0].replace("path/to", "dsmt") + "print(type(model).__module__)"
    assert run_python(code, folder, without_us=True).splitlines()[-1].startswith("transformers_modules.")


def test_the_export_holds_no_pickle_checkpoint_or_local_path(run, tmp_path_factory):
    files = [
        path for path in (run[0] / "dsmt").rglob("*") if path.is_file() and not {".parses", "logs"} & {*path.parts}
    ]
    harmless = "html json jsonl lock md parquet py safetensors svg txt".split()
    assert {path.suffix[1:] for path in files} <= set(harmless)
    local = str(tmp_path_factory.getbasetemp()).encode()
    assert [path for path in files if local in path.read_bytes()] == []


def test_other_decoding_settings_score_again_without_training(cli, run, tiny_t5, tmp_path):
    out = shutil.copytree(run[0] / "dsmt", tmp_path / "dsmt")
    result = cli("train", "scpg", "--out", out, "--from", tiny_t5, *SMALL, "--set", "beams=3")
    assert (result.status, "training" in result.err) == (0, False)
    assert json.loads((out / "dsmt-t5-scpg/generation_config.json").read_text())["num_beams"] == 3
    weights = "dsmt-t5-scpg/model.safetensors"
    assert (out / weights).read_bytes() == (run[0] / "dsmt" / weights).read_bytes()


def test_train_continues_from_an_exported_model(cli, run, tmp_path):
    start = run[0] / "dsmt/dsmt-t5-scpg"
    result = cli("train", "scpg", "--data", run[0] / "dsmt", "--from", start, "--out", tmp_path, *SMALL)
    assert result.status == 0, result.err
    record = ModelRecord.find(tmp_path / "dsmt-t5-scpg")
    assert (record.base_model, record.seen_before) == ("dsmt-t5-scpg", record.corpora)
    assert f"had already seen: {record.corpora[0]}" in result.out
