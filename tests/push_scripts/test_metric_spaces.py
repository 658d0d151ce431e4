from push_scripts import export_metrics
from tests.support import run_python


def test_exported_metrics_and_their_cards_work_without_this_package(tmp_path):
    export_metrics(tmp_path / "dsmt")
    cards = [(tmp_path / "dsmt" / name / "README.md").read_text() for name in ("bracket_f1", "ted")]
    code = "".join(card.split("```python")[1].split("```")[0] for card in cards).replace("path/to", "dsmt")
    brackets, ted = run_python(code, tmp_path, without_us=True).splitlines()
    assert "'precision': 1.0, 'recall': 0.5" in brackets
    assert "'distances': [1]" in ted
