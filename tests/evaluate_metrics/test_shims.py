from tests.support import run_python

CODE = """
import evaluate
print(evaluate.load("ted").compute(predictions=["(A (B ))"], references=["(A (C ))"])["ted"])
print([evaluate.load(name).name for name in ("bracket_f1", "dsm", "ssm")])
"""


def test_bare_names_work_with_no_import_until_that_is_undone(cli, tmp_path):
    written = [line.removeprefix("Wrote ") for line in cli("register-metrics").out.splitlines()[:-1]]
    assert run_python(CODE, tmp_path) == "1.0\n['bracket_f1', 'dsm', 'ssm']\n"
    assert cli("unregister-metrics").out.count("Removed") == len(written) == 4
    assert not any((tmp_path / path).parent.parent.exists() for path in written)
    assert cli("unregister-metrics").out == "No metric was registered.\n"
