"""However a build is launched or interrupted, it gives the same rows."""

import socket
import subprocess
import sys
import time

import pytest

from tests.support import rows_in

pytestmark = pytest.mark.usefixtures("in_folder")

BUILD = ["build", "pairs.tsv", "--set", "shard_rows=16", "--set", "exemplars=spread"]


@pytest.fixture(scope="module")
def folder(sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("build")
    (folder / "pairs.tsv").write_text("".join(f"{a}\t{b}\n" for a, b, *_ in list(sample)[:120]), "utf-8")
    return folder


@pytest.fixture(scope="module")
def in_folder(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        yield


@pytest.fixture(scope="module")
def plain(cli, folder, in_folder):
    result = cli(*BUILD)
    assert result.status == 0, result.err
    rows = rows_in(folder / "dsmt")
    assert len(rows) == 3 * (2 + 3 + 15 + 1)
    return rows


def test_workers(cli, plain, tmp_path):
    assert cli(*BUILD, "--out", tmp_path, "--num-proc", 2).status == 0
    assert rows_in(tmp_path) == plain


def test_a_launch_of_two_processes(plain, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = f"-m torch.distributed.run --nproc-per-node 2 --master-addr 127.0.0.1 --master-port {port} -m scpg"
    done = subprocess.run([sys.executable, *launch.split(), *BUILD, "--out", tmp_path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("scpg-triplets:") == 1
    assert rows_in(tmp_path) == plain


def test_killed_in_each_step_and_resumed(cli, plain, tmp_path):
    assert cli(*BUILD, "--out", tmp_path, "--only", "scpg-pairs", "--seed", 1, "--cache", "dsmt/.parses").status == 0
    old = rows_in(tmp_path)
    for sign in ("parsed/2.arrow", "pretraining-tasks/stage2/2.arrow"):
        with subprocess.Popen([sys.executable, "-m", "scpg", *BUILD, "--out", tmp_path]) as process:
            while not any(tmp_path.glob(f".build-*/{sign}")):
                assert process.poll() is None
                time.sleep(0.002)
            process.kill()
        assert rows_in(tmp_path) == old
    resumed = cli(*BUILD, "--out", tmp_path)
    assert "parsing" not in resumed.err
    assert rows_in(tmp_path) == plain
    assert not any(tmp_path.glob(".build-*"))
