import json
import shutil
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file

from dataset_builders.prompts import sentence_prompt
from dsmt_t5.fine_tuning import fine_tune, paraphrase_rows
from dsmt_t5.loading import load_base, load_model, save_difference
from dsmt_t5.settings import ScpgSettings
from model_kit import hardware
from model_kit.training import Run
from syntax_trees import InputError

ANIMALS = ["cat", "big old dog", "bird", "horse of a very different colour"]
ROWS = [
    {
        "source": f"we saw a {name}",
        "exemplar": "it ran",
        "target": f"a {name} we saw",
        "source_tree": f"(ROOT (S (PRP we) (VP saw a {name})))",
        "exemplar_tree": "(ROOT (NN x))",
        "target_tree": "(ROOT (S (NP (DT a)) (VP (VBD saw))))",
    }
    for name in ANIMALS
]
FIELDS = {"dropout": 0, "batch_size": 4, "learning_rate": 1e-2, "epochs": 10}


@pytest.fixture(autouse=True)
def exact_arithmetic(monkeypatch):
    monkeypatch.setattr(hardware, "cpu_has", lambda *features: False)


def tune(base, folder, rows=ROWS, **changes):
    return fine_tune(rows, ScpgSettings(base_model=base, **FIELDS | changes), Run(folder))


@pytest.mark.parametrize(
    ("bf16", "changes"),
    [
        (False, {"format": "scpg_s", "dropout": 0.01}),
        (True, {"format": "scpg_c"}),
        (False, {"format": "target_based"}),
        (True, {"format": "compact", "optimizer": "muon", "int8": True, "odd_word_share": 0, "exemplar_share": 1}),
    ],
)
def test_each_format_is_learnt(tiny_t5, tmp_path, monkeypatch, bf16, changes):
    monkeypatch.setattr(hardware, "cpu_has", lambda *features: bf16)
    tuned = tune(tiny_t5, tmp_path, epochs=150, train_embeddings=True, sampled_rows=500, **changes)
    outputs = paraphrase_rows(tuned.model, tuned.tokenizer, ROWS, ScpgSettings(**changes), pretokenized=False)
    assert outputs == [row["target"] for row in ROWS]


@pytest.mark.parametrize(("share", "after"), [(1, "(ROOT (NN x))</s>"), (0, "</s>")])
def test_the_tree_after_the_mark_is_learnt_unless_its_share_is_zero(tiny_t5, tmp_path, share, after):
    tuned = tune(tiny_t5, tmp_path, ROWS[:1], epochs=60, batch_size=1, train_embeddings=True, tree_share=share)
    prompt = tuned.tokenizer(sentence_prompt(ROWS[0]["source"], "it ran"), return_tensors="pt")
    ids = tuned.model.generate(**prompt, eos_token_id=tuned.tokenizer.eos_token_id, num_beams=1)
    assert tuned.tokenizer.decode(ids[0]).partition("<tgt>")[2].strip() == after


@pytest.mark.parametrize("optimizer", ["adamw", "muon"])
def test_added_tokens_learn_and_t5s_own_do_not(tiny_t5, tmp_path, optimizer):
    short, long = (tune(tiny_t5, tmp_path / str(n), epochs=n, optimizer=optimizer).model for n in (2, 4))
    own = short.config.base_vocab_size
    assert torch.equal(long.shared.weight[:own], load_base(tiny_t5)[0].shared.weight[:own])
    assert not torch.equal(long.shared.weight[own:], short.shared.weight[own:])


def test_flan_t5_keeps_its_two_matrices_apart(tmp_path):
    tuned = tune("google/flan-t5-small", tmp_path / "work", epochs=2, learning_rate=1e-3, checkpoint_steps=1)
    base, own = load_base("google/flan-t5-small")[0], tuned.model.config.base_vocab_size
    save_difference(tuned.model, tuned.tokenizer, tmp_path)
    for model in (tuned.model, load_model(str(tmp_path))[0].cpu()):
        assert torch.equal(model.lm_head.weight[:own], base.lm_head.weight[:own])
        assert torch.equal(model.shared.weight[:own], base.shared.weight[:own])
        torch.testing.assert_close(model.lm_head.weight[own:], tuned.model.lm_head.weight[own:], atol=0.05, rtol=0)


@pytest.mark.parametrize("dropout", [0, 0.01])
def test_lora_is_merged_into_changes_of_its_rank(tiny_t5, tmp_path, dropout):
    trained = tune(tiny_t5, tmp_path, lora_rank=2, dropout=dropout, epochs=20)
    (_, first_loss), (_, last_loss) = trained.curves["loss"]
    assert last_loss < first_loss
    tuned, base = trained.model, load_base(tiny_t5)[0]
    assert tuned.state_dict().keys() == base.state_dict().keys()
    name = "decoder.block.1.layer.2.DenseReluDense.wi.weight"
    assert torch.linalg.matrix_rank(tuned.get_parameter(name) - base.get_parameter(name), atol=1e-5) == 2


# With any dropout the stock forward pass is used, and without it the packed one.
@pytest.mark.parametrize("dropout", [0, 1e-12])
def test_accumulation_gives_the_update_of_one_batch(tiny_t5, tmp_path, dropout):
    def run(size):
        tuned = tune(tiny_t5, tmp_path / str(size), batch_size=size, accumulation=4 // size, dropout=dropout)
        log = json.loads((tmp_path / f"{size}/checkpoint-10/trainer_state.json").read_text())["log_history"][0]
        return tuned.model.state_dict(), log["loss"], log["grad_norm"]

    torch.testing.assert_close(run(1), run(4), atol=1e-3, rtol=1e-3)


_TRAIN_AND_SCORE = """
import json, sys
from pathlib import Path
from model_kit import hardware
hardware.cpu_has = lambda *features: False
from dsmt_t5 import decoding
from dsmt_t5.fine_tuning import fine_tune
from dsmt_t5.settings import ScpgSettings
from model_kit.training import Run
from model_kit.team import Team

decoding._BATCH_TOKENS = 1
team, (rows, fields) = Team(), json.loads(sys.argv[2])
settings = ScpgSettings(**fields | {"batch_size": 4 // team.size})
tuned = fine_tune(rows, settings, Run(Path(sys.argv[1])), validation=rows[:3])
team.first(lambda: Path(sys.argv[1], "curves.json").write_text(json.dumps(tuned.curves)))
"""


def test_two_processes_give_the_update_and_scores_of_one(tiny_t5, tmp_path):
    (tmp_path / "train.py").write_text(_TRAIN_AND_SCORE)
    start = tune(tiny_t5, tmp_path / "start", epochs=60, train_embeddings=True, tree_share=0)
    for part in (start.model, start.tokenizer):
        part.save_pretrained(tmp_path / "base")
    fields = FIELDS | {"base_model": "base", "learning_rate": 1e-3, "validations": 2, "tree_share": 0}
    launcher = ["-m", "torch.distributed.run", "--standalone", "--local-addr", "127.0.0.1", "--nproc-per-node", "2"]
    for name, launch in {"one": [], "two": launcher}.items():
        command = [sys.executable, *launch, "train.py", name, json.dumps([ROWS, fields])]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-3000:]
    one, two = (load_file(tmp_path / name / "checkpoint-10/model.safetensors") for name in ("one", "two"))
    torch.testing.assert_close(two, one, atol=1e-4, rtol=0)
    one, two = (json.loads((tmp_path / name / "curves.json").read_text()) for name in ("one", "two"))
    assert one["validation bleu"] == two["validation bleu"]
    assert one["validation bleu"][-1][1] > 0
    torch.testing.assert_close(two["loss"], one["loss"], atol=1e-3, rtol=0)


@pytest.mark.parametrize(
    "changes", [{"dropout": 0.1}, {"optimizer": "muon", "sampled_rows": 100, "int8": True}, {"lora_rank": 2}]
)
def test_a_resumed_run_equals_a_straight_one(tiny_t5, tmp_path, changes):
    changes = changes | {"batch_size": 1, "epochs": 3, "checkpoint_steps": 7}
    straight = tune(tiny_t5, tmp_path / "a", **changes)
    shutil.copytree(tmp_path / "a/checkpoint-7", tmp_path / "b/checkpoint-7")
    (tmp_path / "b/checkpoint-7/seal.json").write_text('{"seconds": 1000, "files": {}}')
    (tmp_path / "b/checkpoint-12").mkdir()  # cut short by a kill
    resumed = tune(tiny_t5, tmp_path / "b", **changes)
    assert resumed.seconds > 1000
    torch.testing.assert_close(resumed.model.state_dict(), straight.model.state_dict(), atol=0, rtol=0)


def test_long_rows_are_counted_and_bad_rows_named(tiny_t5, tmp_path):
    assert tune(tiny_t5, tmp_path / "a", [*ROWS, ROWS[0] | {"source": "cat " * 300}], epochs=1).too_long == 1
    with pytest.raises(InputError, match="row 2: exemplar_tree"):
        tune(tiny_t5, tmp_path / "b", [ROWS[0], ROWS[0] | {"exemplar_tree": "(ROOT"}])


@pytest.mark.parametrize("train_embeddings", [False, True])
def test_a_difference_gives_the_model_back(tiny_t5, tmp_path, train_embeddings):
    base = shutil.copytree(tiny_t5, tmp_path / "base")
    tuned = tune(str(base), tmp_path / "work", train_embeddings=train_embeddings, beams=3)
    tuned.model.config.t5_name = str(base)
    save_difference(tuned.model, tuned.tokenizer, tmp_path)
    model, tokenizer = load_model(str(tmp_path))
    torch.testing.assert_close(model.cpu().state_dict(), tuned.model.state_dict(), atol=0.02, rtol=0)
    assert tokenizer.backend_tokenizer.to_str() == tuned.tokenizer.backend_tokenizer.to_str()
    assert (model.config.scpg_format, model.generation_config.num_beams) == ("scpg_s", 3)

    changed, _ = load_base(str(base))
    changed.encoder.final_layer_norm.weight.data[0] += 1
    changed.save_pretrained(base)
    with pytest.raises(InputError, match="another version"):
        load_model(str(tmp_path))
