import subprocess
import sys

import pytest

PROGRAM = """
import atexit, sys, tempfile, threading
from scpg.cli.starting import without_teardown

def command():
    global scratch
    scratch = tempfile.TemporaryDirectory(dir=sys.argv[1])
    atexit.register(print, "handler", end="")
    threading.Timer(0.1, print, ["thread"]).start()
    sys.exit(int(sys.argv[2]))

without_teardown(command)
"""


@pytest.mark.parametrize("status", [0, 2])
def test_a_quick_exit_keeps_the_output_the_status_and_the_cleaning_up(tmp_path, status):
    done = subprocess.run([sys.executable, "-c", PROGRAM, tmp_path, str(status)], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (status, "thread\nhandler")
    assert not list(tmp_path.iterdir())
