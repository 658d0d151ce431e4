"""`scpg push` through the real client, to a Hub on loopback."""

import json
import re
import shutil
from functools import partial

import pytest
from huggingface_hub import DatasetCard, ModelCard, SpaceCard, hf_hub_download

from model_cards import RECORD_FILE, ModelRecord
from model_kit import loading
from push_scripts import HubError, push
from scpg.steps.provenance import dataset_record
from tests.hub import CUT, LOST, TOKEN, Repo
from tests.support import run_python

DATASETS = ["dependency-sentences", "pretraining-tasks", "scpg-pairs", "scpg-triplets"]
METRICS = ["bracket_f1", "dsm", "ssm", "ted"]
PAIRS = ("dataset", "my-org/scpg-pairs")

STRANGER = """
import datasets, transformers
datasets.config.USE_PARQUET_EXPORT = False  # or it asks a second host
{examples}
rows = datasets.load_dataset("my-org/pretraining-tasks", "pos_tagging", streaming=True)["test"]
print(next(iter(rows))["task"])
name = "my-org/dsmt-t5-scpg"
model = transformers.T5ForConditionalGeneration.from_pretrained(name)
tokenizer = transformers.T5Tokenizer.from_pretrained(name)
prompt = tokenizer("The fox ate the pie. <like> The letter was written by my aunt.", return_tensors="pt")
print(tokenizer.decode(model.generate(**prompt)[0], skip_special_tokens=True))
"""


@pytest.fixture
def out(finished_run, tmp_path):
    return shutil.copytree(finished_run.out, tmp_path / "dsmt")


@pytest.fixture
def push_pairs(cli, out):
    return lambda *flags: cli("push", out / "scpg-pairs", "--namespace", "my-org", *flags)


def test_a_stranger_uses_every_repository_as_its_card_says(cli, hub, out, tmp_path, monkeypatch):
    """The run's own DSMT-T5 is random, so the shipped one takes its place."""
    shutil.rmtree(out / "dsmt-t5-scpg")
    result = cli("push", out, "--namespace", "my-org")
    assert result.status == 0, result.err
    names = {kind: sorted(name[7:] for own, name in hub.repos if own == kind) for kind in ("dataset", "model", "space")}
    assert names == {"dataset": DATASETS, "model": ["ckpara", "dsmt-t5-scpg"], "space": METRICS}
    assert {(repo.private, repo.commits) for repo in hub.repos.values()} == {(True, 1)}
    assert {repo.sdk for (kind, _), repo in hub.repos.items() if kind == "space"} == {"static"}

    cards = [repo.files["README.md"].decode() for repo in hub.repos.values()]
    examples = "".join(re.search("```python\n(.*?)```", card, re.DOTALL)[1] for card in cards)
    for name, value in hub.environment(tmp_path).items():
        monkeypatch.setenv(name, value)
    lines = run_python(STRANGER.format(examples=examples), tmp_path, without_us=True).splitlines()
    assert len(lines) == len(cards) + 2
    assert {"The cat was chased by the dog.", "pos_tagging", "The pie was eaten by the fox."} <= set(lines)
    assert any("'distances': [1]" in line for line in lines)


def test_nothing_private_goes_up_and_the_cards_are_valid(cli, hub, out, tmp_path_factory):
    for name in ("dsmt-t5-scpg/optimizer.pt", "scpg-pairs/my-pairs.csv", "my-pairs.csv"):
        (out / name).write_text("private words")
    result = cli("push", out, "--namespace", "someone", "--no-shipped")
    sent = b"".join(content for repo in hub.repos.values() for content in repo.files.values())
    for secret in ("private words", TOKEN, str(tmp_path_factory.getbasetemp()), "path/to/"):
        assert secret not in result.out + result.err
        assert secret.encode() not in sent.replace(b'\\"path/to/', b"")  # the record keeps the unfilled example
    for (kind, _), repo in hub.repos.items():
        card = {"model": ModelCard, "dataset": DatasetCard, "space": SpaceCard}[kind](repo.files["README.md"].decode())
        assert card.data.license and "@inproceedings" in card.text
    card = ModelCard(hub.repos["model", "someone/dsmt-t5-scpg"].files["README.md"].decode())
    scores = {result.metric_type: result.metric_value for result in card.data.eval_results}
    assert scores["bleu"] == ModelRecord.find(out / "dsmt-t5-scpg").scores["model"]["bleu"]


def test_a_dry_run_lists_true_sizes_and_calls_no_hub(hub, out, push_pairs, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delenv("HF_TOKEN")
        listed = re.findall(r"([\d,]+)  (\S+)", push_pairs("--dry-run").out)
    assert hub.calls == []
    push_pairs()
    sizes = {name: len(content) for name, content in hub.repos[PAIRS].files.items() if name != ".gitattributes"}
    assert {name: int(size.replace(",", "")) for size, name in listed} == sizes


def test_a_repeat_commits_only_changes_and_deletes_only_its_own_files(hub, out, push_pairs):
    push_pairs()
    push_pairs()
    repo = hub.repos[PAIRS]
    assert repo.commits == 1
    earlier = json.loads(repo.files[RECORD_FILE])
    earlier["files"]["old.parquet"] = 1
    repo.files |= {RECORD_FILE: json.dumps(earlier).encode(), "old.parquet": b"x", "NOTES.md": b"mine"}
    with (out / "scpg-pairs/README.md").open("a") as card:
        card.write("My own remark.")
    assert push_pairs("--public").status == 0
    assert (repo.commits, repo.private, "old.parquet" in repo.files, repo.files["NOTES.md"]) == (
        2,
        False,
        False,
        b"mine",
    )
    assert repo.files["README.md"].endswith(b"My own remark.")


@pytest.mark.parametrize(
    ("action", "failures"),
    [
        ("whoami", [429]),
        ("create", [500, 503]),
        ("validate", [500]),
        ("store", [CUT] * 3),
        ("store", [500] * 40),
        ("commit", [429, CUT]),
        ("commit", [LOST]),
    ],
)
def test_a_passing_failure_is_retried(hub, out, push_pairs, action, failures):
    hub.failures[action] = list(failures)
    result = push_pairs()
    assert result.status == 0, result.err
    files = {name: content for name, content in hub.repos[PAIRS].files.items() if name.endswith(".parquet")}
    assert files == {
        str(path.relative_to(out / "scpg-pairs")): path.read_bytes() for path in out.glob("scpg-pairs/*/*")
    }
    assert (hub.repos[PAIRS].commits, hub.failures[action]) == (1, [])
    assert failures[0] != 429 or hub.waits[0] == 7


@pytest.mark.parametrize(
    ("action", "failure", "tries", "message"),
    [
        ("whoami", 401, 1, "refused the token"),
        ("commit", 401, 1, "refused the token"),
        ("create", 403, 1, "may not write there"),
        ("commit", 429, 4, "rate limit"),
        ("commit", 500, 4, "answered 500"),
        ("commit", CUT, 4, "connection failed"),
    ],
)
def test_a_lasting_failure_is_named_and_the_push_can_be_repeated(hub, push_pairs, action, failure, tries, message):
    hub.failures[action] = [failure] * 100
    result = push_pairs()
    assert (result.status, result.out, hub.calls.count(action)) == (2, "", tries)
    assert message in result.err.splitlines()[-1]
    hub.failures.clear()
    assert (push_pairs().status, hub.repos[PAIRS].commits) == (0, 1)


@pytest.mark.parametrize(
    ("token", "namespace", "existing", "message"),
    [
        ("", "my-org", None, "no Hub token"),
        ("hf_wrong", "my-org", None, "refused the token"),
        ("hf_é", "my-org", None, "holds a character"),
        (TOKEN, "strangers", None, "choose --namespace from someone, my-org"),
        (TOKEN, "my-org", Repo({"index.html": b""}, private=True, commits=1), "scpg did not write it"),
        (TOKEN, "my-org", Repo({"app.py": b""}, private=True), "scpg did not write it"),
        (TOKEN, "my-org", Repo(private=False), "is public; add --public"),
        (TOKEN, "my-org", Repo({RECORD_FILE: b'{"source": "a.csv"}'}, private=True), r"other data \(a.csv\)"),
    ],
)
def test_a_refusal_comes_before_any_upload(hub, finished_run, monkeypatch, token, namespace, existing, message):
    monkeypatch.setenv("HF_TOKEN", token)
    hub.repos |= {("space", "my-org/ted"): existing} if existing else {}
    with pytest.raises(HubError, match=message):
        push(finished_run.out, namespace)
    assert "create" not in hub.calls


def test_other_data_is_not_sent_overwritten_or_shown_by_accident(cli, hub, out, push_pairs):
    push_pairs()
    record = out / "scpg-pairs" / RECORD_FILE
    record.write_text(json.dumps(json.loads(record.read_text()) | {"source": "harmless.csv", "fingerprint": "0"}))
    assert "choose with --only" in cli("push", out, "--namespace", "my-org").err
    assert "add --replace" in push_pairs().err
    assert "earlier versions" in push_pairs("--replace", "--public").err
    assert push_pairs("--replace").status == 0
    assert "earlier versions" in push_pairs("--public").err
    assert (hub.repos[PAIRS].private, hub.repos[PAIRS].commits) == (True, 2)


def test_a_pushed_dataset_still_tells_its_settings_and_credits(hub, out, push_pairs, monkeypatch, tmp_path):
    push_pairs()
    monkeypatch.setattr(loading, "hf_hub_download", partial(hf_hub_download, endpoint=hub.url, cache_dir=tmp_path))
    assert dataset_record("my-org/scpg-pairs") == dataset_record(str(out / "scpg-pairs"))
    assert dataset_record("my-org/nothing") is None


def test_a_wrong_folder_or_name_is_refused(cli, hub, out, tmp_path, monkeypatch):
    def error(folder, *flags):
        return cli("push", folder, "--namespace", "my-org", *flags).err

    assert "is no folder" in error(tmp_path / "nothing")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shipped").mkdir()
    assert "write ./shipped" in error("shipped")
    assert "holds no dataset" in error(out / "logs")
    assert "choose from bracket_f1" in error(out, "--only", "bleu")
    assert "is no Hub id" in error(out, "--namespace", "my org")
    (out / "dsmt-t5-scpg/model.safetensors").write_bytes(b"cut")
    assert "model.safetensors is missing or damaged" in error(out)
    (out / "ted/ted.py").unlink()
    (out / "ted/ted.py").symlink_to(out / "test-outputs.jsonl")
    assert "lies outside" in error(out / "ted")
    assert hub.calls == []
