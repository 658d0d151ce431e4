from push_scripts import export_metrics
from tests.support import run_python


def test_exported_metrics_and_their_cards_work_without_this_package(tmp_path):
    export_metrics(tmp_path / "dsmt")
    cards = [(tmp_path / "dsmt" / name / "README.md").read_text() for name in ("bracket_f1", "ted", "dsm", "ssm")]
    code = "".join(card.split("```python")[1].split("```")[0] for card in cards).replace("path/to", "dsmt")
    code += """
try:
    metric.compute(predictions=["Dogs bark."], references=["Cats purr."])
except ValueError as error:
    print(error)
"""
    brackets, ted, dsm, ssm, sentences = run_python(code, tmp_path, without_us=True).splitlines()
    assert "'precision': 1.0, 'recall': 0.5" in brackets
    assert "'distances': [1]" in ted
    assert "'uas': 1.0, 'las': 0.5" in dsm
    assert "'ssm': 0.5" in ssm
    assert "needs scpg" in sentences
