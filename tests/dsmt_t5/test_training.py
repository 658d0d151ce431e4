import json
import shutil

import pytest
import torch

from dataset_builders.prompts import sentence_prompt
from dsmt_t5.generation import paraphrase
from dsmt_t5.settings import ScpgSettings
from dsmt_t5.training import fine_tune
from model_kit.hardware import Hardware
from syntax_trees import InputError

ANIMALS = ["cat", "dog", "bird", "horse"]
ROWS = [
    {"source": f"we saw a {name}", "exemplar": "it ran", "target": f"a {name} we saw", "exemplar_tree": "(ROOT (NN x))"}
    for name in ANIMALS
]


@pytest.fixture(autouse=True)
def exact_arithmetic(monkeypatch):
    for module in ("model_kit.training", "dsmt_t5.generation"):
        monkeypatch.setattr(f"{module}.pick_hardware", lambda: Hardware("cpu", bf16=False))


def tune(base, folder, rows=ROWS, **changes):
    fields = {"base_model": base, "dropout": 0, "batch_size": 4, "learning_rate": 1e-2, "epochs": 10}
    return fine_tune(rows, ScpgSettings(**fields | changes), folder)


@pytest.mark.parametrize("bf16", [False, True])
def test_it_learns_and_stops_at_the_mark(tiny_t5, tmp_path, monkeypatch, bf16):
    for module in ("model_kit.training", "dsmt_t5.generation"):
        monkeypatch.setattr(f"{module}.pick_hardware", lambda: Hardware("cpu", bf16))
    tuned = tune(tiny_t5, tmp_path, epochs=120, train_embeddings=True)
    outputs = paraphrase(tuned.model, tuned.tokenizer, [row["source"] for row in ROWS], ["it ran"] * 4)
    assert outputs == [row["target"] for row in ROWS]


@pytest.mark.parametrize(("share", "after"), [(1, "(ROOT (NN x))</s>"), (0, "</s>")])
def test_the_tree_after_the_mark_is_learnt_unless_its_share_is_zero(tiny_t5, tmp_path, share, after):
    tuned = tune(tiny_t5, tmp_path, ROWS[:1], epochs=60, batch_size=1, train_embeddings=True, tree_share=share)
    prompt = tuned.tokenizer(sentence_prompt(ROWS[0]["source"], "it ran"), return_tensors="pt")
    ids = tuned.model.generate(**prompt, eos_token_id=tuned.tokenizer.eos_token_id, num_beams=1)
    assert tuned.tokenizer.decode(ids[0]).partition("<tgt>")[2].strip() == after


def test_accumulation_gives_the_loss_and_gradient_of_one_batch(tiny_t5, tmp_path):
    def log(size):
        tune(tiny_t5, tmp_path / str(size), batch_size=size, accumulation=4 // size)
        return json.loads((tmp_path / f"{size}/checkpoint-10/trainer_state.json").read_text())["log_history"][0]

    whole, accumulated = log(4), log(1)
    for name in ("loss", "grad_norm"):
        assert accumulated[name] == pytest.approx(whole[name], rel=1e-3)


def test_a_resumed_run_equals_a_straight_one(tiny_t5, tmp_path):
    changes = {"dropout": 0.1, "batch_size": 1, "epochs": 3, "checkpoint_steps": 7}
    straight = tune(tiny_t5, tmp_path / "a", **changes)
    shutil.copytree(tmp_path / "a/checkpoint-7", tmp_path / "b/checkpoint-7")
    (tmp_path / "b/checkpoint-7/seconds.json").write_text("1000")
    (tmp_path / "b/checkpoint-12").mkdir()  # cut short by a kill
    resumed = tune(tiny_t5, tmp_path / "b", **changes)
    assert resumed.seconds > 1000
    torch.testing.assert_close(resumed.model.state_dict(), straight.model.state_dict())


def test_long_rows_are_counted_and_bad_rows_named(tiny_t5, tmp_path):
    assert tune(tiny_t5, tmp_path / "a", [*ROWS, ROWS[0] | {"source": "cat " * 300}], epochs=1).too_long == 1
    with pytest.raises(InputError, match="training row 2, exemplar_tree"):
        tune(tiny_t5, tmp_path / "b", [ROWS[0], ROWS[0] | {"exemplar_tree": "(ROOT"}])
