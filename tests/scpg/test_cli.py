import json

import conllu
import pytest
from typer.main import get_command

from scpg.cli import app
from syntax_trees import read_conllu, read_tree
from tests.support import run_python

LINES = "We saw a cat.\n\nIt rained.\u2028We left (early).\n"


@pytest.mark.parametrize(
    "command",
    ["", "rate write", "rate read", *get_command(app).commands],
)
def test_help_has_an_example(cli, command):
    result = cli(*command.split(), "--help")
    assert result.status == 0
    assert "Example:" in result.out


def test_the_command_line_imports_nothing_heavy(tmp_path):
    code = "import sys, scpg.cli; print({'torch', 'numpy', 'datasets', 'pydantic'} & set(sys.modules))"
    assert run_python(code, tmp_path) == "set()\n"


def test_parse_gives_one_entry_a_line_in_every_format(cli):
    first, blank, third = cli("parse", "-", stdin=LINES).out.splitlines()
    assert (read_tree(first).words(), blank) == (["We", "saw", "a", "cat", "."], "")
    assert "(-LRB- -LRB-)" in third
    blocks = cli("parse", "-", "--format", "conllu", stdin=LINES).out
    assert [len(tree) for tree in read_conllu(blocks)] == [len(words) for words in conllu.parse(blocks)] == [5, 0, 9]
    rows = map(json.loads, cli("parse", "-", "--format", "jsonl", "--pretokenized", stdin=LINES).out.splitlines())
    assert [row["tokens"][-1:] for row in rows] == [["cat."], [], ["(early)."]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("parse missing.txt", "missing.txt: No such file"),
        ("parse long.txt", "long.txt, row 2: 300 words"),
        ("parse pairs.tsv --format xml", "'xml' is not one of"),
        ("parse pairs.tsv", "choose one with --column"),
        ("parse pairs.tsv --column 2 --parser spacy", "unknown parser"),
        ("build pairs.tsv", "pairs.tsv: only 2 usable rows"),
        ("build pairs.tsv --only trees", "data.datasets.0: Input should be 'scpg-pairs'"),
        ("build pairs.tsv --column 1 --columns 1 2", "not both"),
        ("run long.txt", "scpg-triplets needs pairs"),
        ("build pairs.tsv --out long.txt/x", "Not a directory"),
        ("run --recipe slow", "cpu, paper, paper-10-percent"),
        ("run --recipe bad.yaml", "bad.yaml, line 2: not valid YAML"),
        ("run --set epoch=1", "no setting scpg.epoch; choose from"),
        ("run --set data.max_words=0", "data.max_words: Input should be greater than 0"),
        ("run --set epochs", "SECTION.KEY=VALUE"),
        ("train parser", "--data"),
        ("train scpg", "scpg build"),
        ("train stage1", "scpg build"),
        ("train stage2", "run `scpg train stage1` first"),
        ("train stage1 --set task=pos_tagging", "a task of stage2"),
        ("train scpg --recipe shipped --from t5", "the recipe mixes qqp-pos/train.tsv.gz"),
        ("run --recipe shipped", "names its own corpora"),
        ("run --set lora_rank=8", "set optimizer=adamw"),
        ("paraphrase", "give one text"),
        ("paraphrase Hello --explode", "are for a table"),
        ("paraphrase Hello --template (S(NP)", "template, column 1: the tree that starts here lacks 1 ')'"),
        ("paraphrase Hello --like Hi --model ./nothing", "cannot load the model"),
        ("paraphrase --input pairs.tsv", "no column 'source'"),
        ("paraphrase --input long.txt --output long.txt", "must be another file"),
        ("fetch-corenlp --version ../x", "no CoreNLP version"),
        ("frobnicate", "No such command"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(cli, parser, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("syntax_parsers.builtin.parser.BuiltinParser", lambda: parser)
    (tmp_path / "long.txt").write_text("fine\n" + "a " * 300)
    (tmp_path / "pairs.tsv").write_text("a cat\tthe cat\n")
    (tmp_path / "bad.yaml").write_text("scpg:\n\tepochs: 1")
    result = cli(*arguments.split())
    assert (result.status, result.out) == (2, "")
    (line,) = result.err.splitlines()
    assert message in line
