"""The shipped model, as a user meets it."""

import json
import re
from pathlib import Path

import pytest
import sacrebleu

from dsmt_t5 import loading
from dsmt_t5.generation import Request, paraphrase, search
from dsmt_t5.names import SHIPPED_FOLDER
from model_cards import ModelRecord
from syntax_trees import InputError, read_template

PASSIVE = "The letter was written by my aunt."
FRONTED = "(ROOT (S (SBAR ) (, ) (NP ) (VP ) (. )))"


@pytest.fixture(scope="module")
def shipped():
    return loading.load_model()


@pytest.fixture
def cli(cli, shipped, monkeypatch):
    monkeypatch.setattr(loading, "load_model", lambda name: shipped)
    return cli


def test_it_is_small_and_says_what_it_has_seen():
    assert sum(path.stat().st_size for path in SHIPPED_FOLDER.iterdir()) <= 45e6
    assert "qqp-pos/train.tsv.gz" in ModelRecord.find(SHIPPED_FOLDER).corpora


def test_the_readmes_example(cli):
    readme = (Path(__file__).parents[2] / "README.md").read_text()
    source, exemplar, shown = re.search(r'\$ scpg paraphrase "(.+)" --like "(.+)"\n(.+)', readme).groups()
    assert cli("paraphrase", source, "--like", exemplar).out == f"{shown}\n"


def test_a_template_gives_distinct_results_best_first(cli):
    result = cli(
        "paraphrase", "-", "--template", FRONTED, "-n", 3, "--json", stdin="We stayed at home because it rained.\n"
    )
    found = json.loads(result.out)
    assert found[0]["text"] == "Because it rained, we stayed at home."
    assert len({each["text"] for each in found}) == 3
    assert [each["score"] for each in found] == sorted((each["score"] for each in found), reverse=True)


@pytest.mark.parametrize("word", ["Muñoz", "{user}", "<sep>", "`ls`", "~/notes", "C:\\temp", "x^2"])
def test_awkward_text_survives(shipped, word):
    (output,) = paraphrase(*shipped, [f"We left because {word} was missing."], [read_template(FRONTED)])
    assert word in output


def test_a_table_comes_back_in_order_with_its_cells(cli, tmp_path):
    rows = [
        {"id": "7", "source": "The dog chased the cat.", "exemplar": PASSIVE, "template": ""},
        {"id": "8", "source": "I will come if you call.", "exemplar": "", "template": FRONTED},
        {"id": "9", "source": "Anna sold the 🚗 yesterday.", "exemplar": "", "template": ""},
    ]
    (tmp_path / "in.tsv").write_text("".join("\t".join(row) + "\n" for row in [rows[0], *map(dict.values, rows)]))
    result = cli("paraphrase", "--input", tmp_path / "in.tsv", "--output", tmp_path / "out.jsonl", "--like", PASSIVE)
    found = list(map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines()))
    assert [{name: row[name] for name in rows[0]} for row in found] == rows
    assert [row["paraphrase"] for row in found[:2]] == ["The cat was chased by the dog.", "If you call, I will come."]
    assert "in.tsv, row 4: the model cannot write 🚗" in result.err


@pytest.mark.filterwarnings("ignore:Unfeasible length")
def test_nothing_is_cut_in_silence(shipped):
    with pytest.raises(InputError, match=r"row 2: .* the limit is 512"):
        paraphrase(*shipped, ["Fine.", "xq7z " * 200], [PASSIVE] * 2)
    model, tokenizer = shipped
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(model.generation_config, "min_new_tokens", 500)
        ((found,),) = search(model, tokenizer, [Request("It rained.", "We left.")], beams=1)
    assert "was cut" in found.warnings[0]


def test_on_validation_rows_it_is_far_ahead_of_copying(shipped, data, corenlp):
    sources, references = ((data / f"qqp-pos/dev.{side}.txt").read_text().splitlines()[:150] for side in ("src", "ref"))
    trees = [parse.tree for parse in corenlp.parse(references, pretokenized=True)]
    outputs = paraphrase(*shipped, sources, trees, pretokenized=True)
    ours, copying = (
        sacrebleu.corpus_bleu(texts, [references], tokenize="none", force=True).score for texts in (outputs, sources)
    )
    assert ours > copying + 25
