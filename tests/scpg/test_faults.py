"""Whatever stops a run, the same command finishes it with the same results."""

import shutil
import signal
import subprocess
import sys
from pkgutil import resolve_name

import pytest

from model_cards import RECORD_FILE, Record
from model_kit.workplace import working_in

MODEL = "dsmt-t5-scpg"

# Runs the command line, and at the second checkpoint of a training does what its first argument says.
STOPPING = """
import os, resource, signal, sys
from model_kit.training import _Progress
from scpg.cli import main
fault, on_save = sys.argv.pop(1), _Progress.on_save
def stop(self, args, state, control, **more):
    on_save(self, args, state, control, **more)
    if state.global_step == 2:
        exec(fault)
_Progress.on_save = stop
main()
"""
KILLED_IN_THE_SWAP = f"""
import os, signal, sys
from scpg.cli import main
sys.addaudithook(lambda event, given: event == "os.rename" and str(given[0]).endswith(".{MODEL}.new")
    and os.kill(os.getpid(), signal.SIGKILL))
main()
"""
FULL_DISK = "resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))"


def results(out):
    return {
        str(path.relative_to(out)): path.read_bytes()
        for pattern in ("[a-z]*/**/*.safetensors", "[a-z]*/**/*.parquet", "*outputs.jsonl")
        for path in out.glob(pattern)
        if path.relative_to(out).parts[0] != "replaced"
    }


@pytest.fixture
def out(finished_run, tmp_path):
    """A finished run, but for its DSMT-T5."""
    return shutil.copytree(finished_run.out, tmp_path / "dsmt", ignore=shutil.ignore_patterns(MODEL))


@pytest.fixture
def run(cli, finished_run):
    return lambda out, *more: cli(*finished_run.arguments, "--out", out, *more)


def interrupt(patch, target, call=1):
    """The call of that number does its work, and then Ctrl-C arrives."""
    real, calls = resolve_name(target), []

    def stopping(*arguments, **keywords):
        result = real(*arguments, **keywords)
        calls.append(1)
        if len(calls) == call:
            raise KeyboardInterrupt
        return result

    patch.setattr(target, stopping)


def test_ctrl_c_in_each_step(finished_run, run, tmp_path):
    steps = [
        ("dataset_builders.parse_cache.write_batches", 1),
        ("dataset_builders.building.mine", 1),
        ("dataset_builders.building.write_parts", 2),
        ("dataset_builders.building.join_parts", 2),
        ("push_scripts.metric_spaces.write_metric_card", 2),
        ("model_kit.training._Progress.on_step_end", 3),
        ("scpg.steps.fine_tuning.paraphrase_rows", 1),
        ("scpg.steps.job.write_model_card", 1),
        ("ckpara_model.training.train_knowledge", 1),
        ("scpg.steps.ckpara.save_model", 1),
    ]
    expected = results(finished_run.out)
    for target, call in steps:
        with pytest.MonkeyPatch.context() as patch:
            interrupt(patch, target, call)
            assert run(tmp_path).status == 130, target
        assert results(tmp_path).items() <= expected.items(), target
    assert run(tmp_path).status == 0
    assert results(tmp_path) == expected
    assert not [*tmp_path.glob(".*/checkpoint*"), *tmp_path.glob(".*.new"), *tmp_path.glob(".build-*")]


@pytest.mark.parametrize(
    ("fault", "status", "message"),
    [
        ("os.kill(os.getpid(), signal.SIGKILL)", -signal.SIGKILL, ""),
        (FULL_DISK, 2, "scpg: the disk is full"),
    ],
    ids=["kill", "full disk"],
)
def test_a_process_that_dies_in_training(finished_run, out, run, fault, status, message):
    command = [sys.executable, "-c", STOPPING, fault, *finished_run.arguments, "--out", out]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, message in done.stderr, "Traceback" in done.stderr) == (status, True, False), done.stderr
    assert " 0/4 " not in run(out).err
    assert results(out) == results(finished_run.out)


def test_a_kill_while_a_result_is_swapped_for_its_successor(finished_run, run, tmp_path):
    out = shutil.copytree(finished_run.out, tmp_path / "dsmt")
    (out / MODEL / "README.md").unlink()
    command = [sys.executable, "-c", KILLED_IN_THE_SWAP, *finished_run.arguments, "--out", out]
    assert subprocess.run(command, capture_output=True).returncode == -signal.SIGKILL
    assert not (out / MODEL).exists()
    assert "training" not in run(out).err
    assert results(out) == results(finished_run.out)


@pytest.mark.parametrize("target", ["pyarrow.parquet.ParquetWriter.write_batch", "pathlib.Path.write_text"])
def test_a_full_disk_keeps_the_finished_results(finished_run, out, run, monkeypatch, target):
    def full(*arguments, **keywords):
        raise OSError(28, "No space left on device")

    before = results(out)
    monkeypatch.setattr(target, full)
    result = run(out, "--seed", 1)
    assert (result.status, "the disk is full" in result.err.splitlines()[-1]) == (2, True)
    assert results(out) == before


@pytest.fixture
def stopped(out, run):
    with pytest.MonkeyPatch.context() as patch:
        interrupt(patch, "model_kit.training._Progress.on_save", 3)
        assert run(out).status == 130
    return out


@pytest.mark.parametrize("name", ["model.safetensors", "optimizer.pt", "rng_state.pth", "seal.json"])
def test_a_truncated_checkpoint_is_passed_over(finished_run, stopped, run, name):
    (path,) = stopped.glob(f".*/*/checkpoint-3/{name}")
    path.write_bytes(path.read_bytes()[:50])
    assert "checkpoint-3 was cut short" in run(stopped).err
    assert results(stopped) == results(finished_run.out)


def test_truncated_results_are_made_again(finished_run, run, tmp_path):
    out = shutil.copytree(finished_run.out, tmp_path / "dsmt")
    for path in (out / MODEL / "model.safetensors", next(out.glob("scpg-pairs/*/*.parquet"))):
        path.write_bytes(path.read_bytes()[:50])
    assert "is missing or damaged" in run(out).err
    assert results(out) == results(finished_run.out)


def test_a_lost_card_lost_outputs_and_new_credits_train_nothing(finished_run, run, tmp_path):
    out = shutil.copytree(finished_run.out, tmp_path / "dsmt")
    (out / MODEL / "README.md").unlink()
    (out / "ckpara-test-outputs.jsonl").write_text("{")
    assert "training" not in run(out).err
    assert results(out) == results(finished_run.out)
    for name in (MODEL, "ted"):
        (out / name / "README.md").write_text("my edit")
    assert "training" not in run(out, "--set", "data.credits=[Made by us.]").err
    assert "Made by us." in (out / MODEL / "README.md").read_text()
    assert [path.read_text() for path in (*out.glob(f"{MODEL}/README.edited*"), out / "ted/README.md")] == [
        "my edit"
    ] * 2


def test_a_changed_recipe_does_not_resume_from_the_old_checkpoints_or_drop_them(finished_run, stopped, run):
    assert " 0/4 " in run(stopped, "--set", "scpg.learning_rate=0.01").err
    assert results(stopped) != results(finished_run.out)
    other = (stopped / MODEL / "model.safetensors").read_bytes()
    assert " 0/4 " not in run(stopped).err
    assert results(stopped) == results(finished_run.out)
    assert [path.read_bytes() for path in stopped.glob(f"replaced/{MODEL}-*/model.safetensors")] == [other]


def test_a_changed_input_gives_what_a_new_folder_gives(cli, finished_run, stopped, tmp_path):
    _, pairs, *flags = finished_run.arguments
    (tmp_path / pairs.name).write_text("".join(pairs.read_text().splitlines(keepends=True)[10:]))
    for out in (stopped, tmp_path / "new"):
        assert cli("run", tmp_path / pairs.name, *flags, "--out", out).status == 0
    assert results(stopped) == results(tmp_path / "new") != results(finished_run.out)


def test_a_second_run_on_one_folder_is_refused(cli, out, run):
    with working_in(out):
        for result in (run(out), cli("train", "scpg", "--out", out)):
            assert (result.status, "another scpg is working in" in result.err) == (2, True)


@pytest.mark.parametrize("name", ["scpg-pairs/a.txt", "ted/a.txt", f"{MODEL}/a.txt", "test-outputs.jsonl", "a.txt"])
def test_someones_other_files_are_never_replaced(finished_run, run, tmp_path, name):
    shutil.copytree(finished_run.out / ".parses", tmp_path / ".parses")
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    result = run(tmp_path)
    assert (result.status, "scpg did not write it" in result.err) == ((0, False) if name == "a.txt" else (2, True))
    assert (tmp_path / name).read_text() == "mine"


def test_a_file_added_to_a_result_outlives_it(out, run):
    (out / "scpg-pairs/notes.txt").write_text("mine")
    (out / "scpg-pairs/README.md").unlink()
    assert run(out).status == 0
    assert (out / "scpg-pairs/notes.txt").read_text() == "mine"
    assert not {"notes.txt", RECORD_FILE} & Record.find(out / "scpg-pairs").files.keys()
