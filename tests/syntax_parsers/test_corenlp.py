import hashlib

import pytest

from syntax_parsers import ParserError
from syntax_parsers.corenlp import CoreNLPParser
from syntax_parsers.corenlp_jars import fetch_corenlp, installed_version
from syntax_trees import read_template, template
from syntax_trees.text_files import read_lines
from tests.support import assert_rows_stay_in_place, serving


def test_rows_stay_in_place(corenlp):
    first = assert_rows_stay_in_place(corenlp)[0]
    assert str(first.tree).startswith("(ROOT (SBARQ (WHADVP (WRB How)) (SQ (MD can) (NP (PRP I))")
    assert first.dependencies.relations[:4] == ("advmod", "aux", "nsubj", "root")


def test_it_reproduces_the_published_templates(corenlp, data):
    sentences, templates = (read_lines(data / f"qqp-pos/test.ref.{kind}")[:450] for kind in ("txt", "template"))
    parses = corenlp.parse(sentences, pretokenized=True)
    same = [template(parse.tree) == read_template(text) for parse, text in zip(parses, templates, strict=True)]
    assert sum(same) > 0.9 * len(same)


def test_missing_models_are_explained(corenlp, tmp_path):
    name = f"stanford-corenlp-{corenlp.version}.jar"
    (tmp_path / name).symlink_to(corenlp.home / name)
    with pytest.raises(ParserError, match=r"stopped: .*fetch-corenlp"):
        CoreNLPParser(home=tmp_path).parse(["A cat."])


def test_missing_jars_and_java_are_explained(tmp_path, monkeypatch):
    monkeypatch.setenv("CORENLP_HOME", str(tmp_path))
    with pytest.raises(ParserError, match="scpg fetch-corenlp"):
        CoreNLPParser()
    (tmp_path / "stanford-corenlp-3.9.2.jar").touch()
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ParserError, match="needs Java"):
        CoreNLPParser()


def test_fetching_checks_sums_and_resumes(tmp_path):
    remote = tmp_path / "maven/edu/stanford/nlp/stanford-corenlp/1.2"
    remote.mkdir(parents=True)
    for suffix in ("", "-models", "-models-english"):
        (remote / f"stanford-corenlp-1.2{suffix}.jar").write_bytes(b"jar")
        (remote / f"stanford-corenlp-1.2{suffix}.jar.sha1").write_text(hashlib.sha1(b"jar").hexdigest())
    (remote / "stanford-corenlp-1.2-models.jar").write_bytes(b"cut")
    home = tmp_path / "home"
    with serving(tmp_path / "maven") as url:
        with pytest.raises(ParserError, match="damaged"):
            fetch_corenlp(home, "1.2", url)
        assert [path.name for path in home.iterdir()] == ["stanford-corenlp-1.2-models-english.jar"]
        (remote / "stanford-corenlp-1.2-models.jar").write_bytes(b"jar")
        (remote / "stanford-corenlp-1.2-models-english.jar").unlink()
        assert installed_version(fetch_corenlp(home, "1.2", url)) == "1.2"
        with pytest.raises(ParserError, match="already holds"):
            fetch_corenlp(home, "1.3", url)
        with pytest.raises(ParserError, match="404"):
            fetch_corenlp(tmp_path / "other", "1.3", url)
