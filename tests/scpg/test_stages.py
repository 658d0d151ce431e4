"""The paper's whole chain, on the sample and a tiny T5."""

import json
import struct
from xml.etree import ElementTree

import pytest
from tensorboardX.proto.event_pb2 import Event

from dsmt_t5.task_scores import JUDGES
from model_cards import ModelRecord

RECIPE = """
extends: paper-pairs-on-exemplars
data: {{stage1_share: 1}}
stage1: &small
  base_model: {base}
  max_examples: 40
  batch_size: 4
  accumulation: 1
  max_tokens: 80
  validations: 2
  validation_rows: 2
  scored_rows: 3
stage2: {{<<: *small, base_model: stage1}}
scpg: {{<<: *small, base_model: stage2, max_tokens: 256, seeds: 2, data_share: 0.2, beams: 2}}
"""


@pytest.fixture(scope="module")
def chain(cli, tiny_t5, tmp_path_factory):
    folder = tmp_path_factory.mktemp("chain")
    (folder / "recipe.yaml").write_text(RECIPE.format(base=tiny_t5))
    arguments = ["--recipe", folder / "recipe.yaml", "--out", folder / "dsmt"]
    result = cli("run", *arguments)
    assert result.status == 0, result.err
    return folder / "dsmt", result, arguments


def test_each_step_starts_from_the_last_and_grows_the_vocabulary(chain):
    names = ["dsmt-t5-stage1", "dsmt-t5", "dsmt-t5-scpg"]
    assert [ModelRecord.find(chain[0] / name).base_model for name in names[1:]] == names[:2]
    configs = [json.loads((chain[0] / name / "config.json").read_text()) for name in names]
    assert 32100 < configs[0]["vocab_size"] < configs[1]["vocab_size"] < configs[2]["vocab_size"]
    assert [config.get("scpg_format") for config in configs] == [None, None, "target_based"]


def test_all_twelve_tasks_are_validated_and_scored(chain):
    out, result, _ = chain
    curves = ModelRecord.find(out / "dsmt-t5-stage1").curves | ModelRecord.find(out / "dsmt-t5").curves
    assert len(JUDGES) == 12
    for task, judge in JUDGES.items():
        assert [step for step, _ in curves[f"validation {task}"]] == [5, 10]
        assert f"{task} ({judge.metric})" in result.out


def test_each_seed_leaves_outputs_that_score_reads(cli, chain):
    out, result, _ = chain
    assert "deviation over 2 seeds" in result.out
    files = [f"model={out / name}" for name in ("test-outputs.jsonl", "test-outputs.seed1.jsonl")]
    assert cli("score", "--predictions", files[0], "--predictions", files[1]).status == 0


def test_the_curves_reach_tensorboard_and_the_card(chain):
    out = chain[0]
    (log,) = out.glob("logs/dsmt-t5-stage1-*/events.*")
    records, logged = log.read_bytes(), {}
    while records:  # a length, its checksum, the event, its checksum
        (size,) = struct.unpack("<Q", records[:8])
        event, records = Event.FromString(records[12 : 12 + size]), records[16 + size :]
        logged |= {(value.tag, event.step): value.simple_value for value in event.summary.value}
    curves = ModelRecord.find(out / "dsmt-t5-stage1").curves
    assert logged["train/loss", 10] == pytest.approx(curves["loss"][0][1], abs=1e-3)
    assert ("eval/tree_forming", 5) in logged
    assert "(training.svg)" in (out / "dsmt-t5-stage1/README.md").read_text()
    plot = ElementTree.parse(out / "dsmt-t5-stage1/training.svg")
    assert len(plot.findall("{*}polyline")) == len(curves)


def test_a_finished_stage_is_kept_and_one_task_can_be_trained_alone(cli, chain, tmp_path):
    out, _, arguments = chain
    assert "is up to date" in cli("train", "stage2", *arguments).err
    alone = ["--data", out, "--from", out / "dsmt-t5-stage1", "--out", tmp_path, "--set", "task=pos_tagging"]
    assert cli("train", "stage2", *arguments[:2], *alone).status == 0
    assert list(ModelRecord.find(tmp_path / "dsmt-t5").scores) == ["pos_tagging (BLEU)"]


def test_paraphrase_parses_for_a_tree_format_and_refuses_a_pretrained_model(cli, chain):
    ask = ["paraphrase", "We saw a cat.", "--like", "It rained.", "--json", "--model"]
    result = cli(*ask, chain[0] / "dsmt-t5-scpg")
    assert json.loads(result.out)[0]["score"] < 0
    assert "not fine-tuned" in cli(*ask, chain[0] / "dsmt-t5").err


def test_a_mix_trains_and_is_stored_as_a_difference(cli, sample, tmp_path):
    (tmp_path / "pairs.tsv").write_text("".join(f"{pair.source}\t{pair.target}\n" for pair in list(sample)[:20]))
    mix = "mix=[{files: [pairs.tsv], examples: 6, credit: Ours.}, {files: [pairs.tsv], examples: 2, kind: rewrites}]"
    settings = [part for each in (mix, "save_as=difference", "epochs=1") for part in ("--set", each)]
    result = cli("train", "scpg", "--data", tmp_path, "--out", tmp_path, "--from", "google-t5/t5-small", *settings)
    assert result.status == 0, result.err
    record = ModelRecord.find(tmp_path / "dsmt-t5-scpg")
    assert (record.examples, record.corpora, record.credits) == (8, ["pairs.tsv"], ["Ours."])
    assert sum(path.stat().st_size for path in (tmp_path / "dsmt-t5-scpg").iterdir()) < 45e6
    assert cli("paraphrase", "We saw a cat.", "--like", "It rained.", "--model", tmp_path / "dsmt-t5-scpg").status == 0
