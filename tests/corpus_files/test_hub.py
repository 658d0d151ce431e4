from tests.hub import Repo, running_hub
from tests.support import run_python

CODE = """
import datasets
from corpus_files import read_corpus
datasets.config.USE_PARQUET_EXPORT = False  # or it asks a second host
print([entry[:4] for entry in read_corpus("someone/pairs")])
try:
    read_corpus("someone/other")
except ValueError as error:
    print(error)
"""


def test_a_hub_id(tmp_path, monkeypatch):
    rows = b'{"sentence1": "NA", "sentence2": "007", "label": 1}\n'
    with running_hub() as hub:
        hub.repos["dataset", "someone/pairs"] = Repo({"train.jsonl": rows, "test.jsonl": rows})
        for name, value in hub.environment(tmp_path).items():
            monkeypatch.setenv(name, value)
        found, refusal = run_python(CODE, tmp_path).splitlines()
    assert found == "[('NA', '007', '', 'train'), ('NA', '007', '', 'test')]"
    assert refusal.startswith("someone/other is no file here, and the Hub does not give it")
