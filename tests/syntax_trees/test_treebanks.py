import gzip

import conllu
import pytest

from syntax_trees import InputError, TreeError, load_conllu, load_treebank, read_template
from syntax_trees.text_files import read_lines, read_text


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("gum/const.train.ptb.gz", 10224),
        ("gum/const.dev.ptb.gz", 1575),
        ("gum/const.test.ptb.gz", 1464),
        ("masc/masc1.mrg.gz", 4623),
        ("craft/craft.tree.gz", 30830),
        ("handparsed/english.mrg.gz", 466),
    ],
)
def test_constituency_treebanks_read_whole(data, name, count):
    trees = load_treebank(data / name)
    assert len(trees) == count
    labels = {node.label for tree in trees for node, _ in tree.walk() if not node.is_word}
    assert {label for label in labels if "-" in label or not label} <= {"-LRB-", "-RRB-", "-LSB-", "-RSB-"}


@pytest.mark.parametrize(
    ("name", "sentences", "words"),
    [
        ("ud-ewt/en_ewt-ud-train.conllu.gz", 12544, 204577),
        ("ud-ewt/en_ewt-ud-dev.conllu.gz", 2001, 25147),
        ("ud-ewt/en_ewt-ud-test.conllu.gz", 2077, 25094),
        ("gum/dep.train.conllu.gz", 10224, 177410),
        ("gum/dep.dev.conllu.gz", 1575, 28119),
        ("gum/dep.test.conllu.gz", 1464, 28397),
    ],
)
def test_dependency_treebanks_read_whole(data, name, sentences, words):
    trees = load_conllu(data / name)
    assert (len(trees), sum(map(len, trees))) == (sentences, words)


def test_conllu_agrees_with_the_conllu_library(data):
    path = data / "ud-ewt/en_ewt-ud-dev.conllu.gz"
    for ours, theirs in zip(load_conllu(path), conllu.parse(read_text(path)), strict=True):
        words = [(word["form"], word["head"], word["deprel"]) for word in theirs if isinstance(word["id"], int)]
        assert list(zip(ours.tokens, ours.heads, ours.relations, strict=True)) == words


def test_published_templates_are_written_back_unchanged(data):
    lines = read_lines(data / "paranmt-small/test.ref.template")
    assert [str(read_template(line)) for line in lines] == lines


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, end):
    (tmp_path / "f").write_bytes(gzip.compress(f"café “x”{end}{end}last".encode(encoding)))
    assert read_lines(tmp_path / "f") == ["café “x”", "", "last"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("é\n".encode() + b"\xff", "line 2: a byte"),
        (gzip.compress(b"abc")[:-6], "compressed file is damaged"),
        (b"text with a \0 in it", "line 1: a byte"),
    ],
)
def test_damaged_files_are_refused(tmp_path, content, message):
    (tmp_path / "f").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_text(tmp_path / "f")


def test_errors_name_the_file(tmp_path):
    (tmp_path / "bad.mrg").write_text("(NN a)\n(NP (NN b)\n(NN c)\n")
    with pytest.raises(TreeError, match=r"bad\.mrg, line 2"):
        load_treebank(tmp_path / "bad.mrg")
