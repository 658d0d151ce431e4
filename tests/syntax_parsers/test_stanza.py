"""Stanza's real Pipeline, on models that are trained here in seconds."""

import hashlib
import json
import os
import subprocess
import sys

import pytest
import torch

from syntax_parsers import ParserError, load_parser
from tests.support import assert_rows_stay_in_place, serving

TREE = "(ROOT (S (NP (PRP we)) (VP (VBD saw) (NP (DT a) (NN cat))) (. .)))"
WORDS = ["we PRON PRP 2 nsubj", "saw VERB VBD 0 root", "a DET DT 4 det", "cat NOUN NN 2 obj", ". PUNCT . 2 punct"]


def train_models(folder):
    from stanza.models import constituency_parser, parser, tagger
    from stanza.models.common.foundation_cache import FoundationCache
    from stanza.models.common.pretrain import Pretrain, PretrainedWordVocab
    from stanza.models.constituency import parser_training, tree_reader

    torch.manual_seed(0)
    rows = [(number, *line.split()) for number, line in enumerate(WORDS, 1)]
    block = "".join(f"{n}\t{w}\t{w}\t{u}\t{x}\tA=B\t{head}\t{rel}\t_\t_\n" for n, w, u, x, head, rel in rows)
    treebank = folder / "train.conllu"
    treebank.write_text(f"{block}\n" * 8)
    vectors = str(folder / "pretrain/tiny.pt")
    vocabulary = PretrainedWordVocab([row[1] for row in rows], lower=True)
    Pretrain(vocab=vocabulary, emb=torch.rand(len(vocabulary), 8)).save(vectors)

    for name, module in (("pos", tagger), ("depparse", parser)):
        options = {"train_file": treebank, "eval_file": treebank, "output_file": folder / "out.conllu"}
        options |= {"wordvec_pretrain_file": vectors, "save_dir": folder / name, "save_name": "tiny.pt"}
        options |= {"shorthand": "en_tiny", "lang": "en", "max_steps": 60, "eval_interval": 30, "lr": 0.02}
        options |= {"hidden_dim": 16, "num_layers": 1, "dropout": 0, "word_dropout": 0, "augment_nopunct": 0}
        module.main([*(part for key, value in options.items() for part in (f"--{key}", str(value))), "--no_char"])

    arguments = constituency_parser.parse_args(["--wordvec_pretrain_file", vectors, "--hidden_size", "16"])
    trees = tree_reader.read_trees(TREE)
    (folder / "constituency").mkdir()
    trainer = parser_training.build_trainer(arguments, trees, trees, [], FoundationCache(), None)[0]
    trainer.save(str(folder / "constituency/tiny.pt"), save_optimizer=False)


@pytest.fixture(scope="module")
def stanza_parser(tmp_path_factory):
    home = tmp_path_factory.mktemp("stanza")
    for name in ("pretrain", "tokenize"):
        (home / "en" / name).mkdir(parents=True)
    (home / "en/tokenize/tiny.pt").touch()  # never read, since the words are given
    train_models(home / "en")
    defaults = dict.fromkeys(("tokenize", "pos", "depparse", "constituency"), "tiny") | {"lemma": "identity"}
    english = {"lang_name": "English", "packages": {"default": defaults}}
    for path in home.glob("en/*/tiny.pt"):
        needs = [] if path.parent.name in ("pretrain", "tokenize") else [{"model": "pretrain", "package": "tiny"}]
        english[path.parent.name] = {"tiny": {"md5": hashlib.md5(path.read_bytes()).hexdigest(), "dependencies": needs}}
    (home / "resources.json").write_text(json.dumps({"en": english, "url": "http://127.0.0.1:9"}))
    return load_parser(f"stanza:{home}")


def test_rows_stay_in_place(stanza_parser):
    assert_rows_stay_in_place(stanza_parser)


def test_tags_and_arcs_come_through(stanza_parser):
    (parse,) = stanza_parser.parse(["we saw a cat."])
    assert parse.tree.tags() == ["PRP", "VBD", "DT", "NN", "."]
    assert parse.dependencies.heads == (2, 0, 4, 2, 2)
    assert ":tiny+tiny" in stanza_parser.signature


def test_a_refused_download_is_one_line(tmp_path):
    with serving(tmp_path) as url:
        environment = os.environ | {"STANZA_RESOURCES_URL": url, "STANZA_RESOURCES_DIR": str(tmp_path / "empty")}
        command = [sys.executable, "-m", "scpg", "parse", "-", "--parser", "stanza"]
        done = subprocess.run(command, input="A cat.\n", env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    (line,) = done.stderr.splitlines()
    assert "could not be downloaded (404" in line
    assert "--parser builtin" in line


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "stanza", None)
    with pytest.raises(ParserError, match=r"pip install .*\[stanza\]"):
        load_parser("stanza")
