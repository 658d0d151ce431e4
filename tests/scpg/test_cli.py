import json

import conllu
import pytest

from scpg.recipes import load_recipe
from syntax_trees import read_conllu, read_tree
from tests.support import run_python

LINES = "We saw a cat.\n\nIt rained.\u2028We left (early).\n"


@pytest.mark.parametrize(
    "command", ["", "run", "parse", "build", "train", "fetch-corenlp", "score", "rate", "rate write", "rate read"]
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
        ("run --recipe slow", "choose from cpu, parser, quick"),
        ("run --recipe bad.yaml", "bad.yaml, line 2: not valid YAML"),
        ("run --set epoch=1", "no setting scpg.epoch; choose from"),
        ("run --set data.max_words=0", "data.max_words: Input should be greater than 0"),
        ("run --set epochs", "SECTION.KEY=VALUE"),
        ("train parser", "--data"),
        ("train scpg", "scpg build"),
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


def test_recipes_and_overrides(tmp_path):
    assert load_recipe("cpu").scpg.max_examples > load_recipe("quick").scpg.max_examples
    (tmp_path / "mine.yaml").write_text("scpg: {learning_rate: 1e-4, epochs: 9}")
    recipe = load_recipe(str(tmp_path / "mine.yaml"), ["epochs=2", "data.both_directions=true"])
    assert (recipe.scpg.learning_rate, recipe.scpg.epochs, recipe.data.both_directions) == (1e-4, 2, True)
