import json
import os
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest
import sacrebleu
from markdown_it import MarkdownIt

from syntax_trees import write_template

HOSTILE = "<script>document.title='hit'</script> & [bold]a_b|c% <img src=x>"
FILES = "--references ref --sources src"


@pytest.fixture(autouse=True)
def columns(sample, parser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("syntax_parsers.builtin.parser.BuiltinParser", lambda: parser)
    sources, references = ([pair[side] for pair in list(sample)[:24]] for side in (0, 1))
    columns = {"src": sources, "ref": references, "bad": [HOSTILE, "", "word " * 300, *sources[3:]]}
    columns |= {f"mix{count}": references[:count] + sources[count:] for count in (2, 4, 18, 20)}
    for name, rows in columns.items():
        Path(name).write_text("\n".join(rows), encoding="utf-8")
    return columns


@pytest.fixture
def score(cli):
    def call(arguments, *more):
        result = cli("score", *arguments.split(), *more)
        assert result.status == 0, result.err
        return json.loads(result.out) if "--json" in arguments else result.out

    return call


def test_a_perfect_system_beside_copying(score, columns, parser):
    result = score(f"--predictions ref {FILES} --exemplars ref --json")
    assert [result[key] for key in ("bleu", "rouge1", "rouge2", "rougeL", "uas", "las", "ssm")] == pytest.approx(
        [100] * 7
    )
    assert (result["ted_r"], result["ted_e"], result["meteor"], result["bertscore"]) == (0, 0, None, None)
    assert result["bleu_ratio"] == pytest.approx(100 / result["self_bleu"])
    assert set(result["skipped"]) == {"meteor", "bertscore"}
    assert f"parser:{parser.signature}" in result["signature"]
    copying = result["systems"]["copy the source"]["scores"]["bleu"]
    assert copying["value"] == pytest.approx(
        sacrebleu.corpus_bleu(columns["src"], [columns["ref"]], lowercase=True).score
    )
    assert copying["interval"][0] < copying["value"] < copying["interval"][1]
    assert copying["p_value"] < 0.01


def test_slices_hold_the_longest_references(score, columns):
    rows = sorted(zip(columns["ref"], columns["src"], strict=True), key=lambda row: -len(row[0].split()))[:6]
    expected = sacrebleu.corpus_bleu([row[1] for row in rows], [[row[0] for row in rows]], lowercase=True).score
    longest = score("--predictions src --references ref --no-syntax --json")["systems"]["src"]["scores"]["bleu"][
        "longest"
    ]
    assert list(longest) == ["12", "6", "3"]
    assert longest["6"] == pytest.approx(expected)


def test_runs_of_one_name_are_seeds(score):
    runs = "--predictions a=mix2 --predictions a=mix4 --predictions b=mix18 --predictions b=mix20"
    cell = score(f"{runs} {FILES} --no-syntax --json")["systems"]["b"]["scores"]["bleu"]
    assert cell["value"] == pytest.approx(sum(cell["runs"]) / 2)
    assert cell["seeds_p_value"] < 0.1
    assert "p against a, t-test over runs" in score(f"{runs} {FILES} --no-syntax")


def test_each_row_takes_its_best_reference(score):
    result = score("--predictions mix18 --references src --references ref --json")
    assert (result["bleu"], result["rougeL"], result["las"], result["ted_r"]) == pytest.approx((100, 100, 100, 0))


def test_json_lines_bring_their_columns(score, columns, parser):
    templates = [write_template(parse.tree, 3) for parse in parser.parse(columns["ref"])]
    rows = zip(columns["src"], templates, columns["ref"], strict=True)
    Path("out.jsonl").write_text(
        "".join(json.dumps({"source": a, "template": b, "paraphrase": c}) + "\n" for a, b, c in rows)
    )
    result = score("--predictions out.jsonl --json")
    assert (result["bleu"], result["ted_e"]) == (None, 0)
    assert result["systems"]["copy the source"]["scores"]["ted_e"]["value"] > 1


def test_empty_and_runaway_predictions_are_counted(score):
    assert score(f"--predictions bad {FILES} --json")["systems"]["bad"]["empty"] == 2


def test_published_says_why_meteor_is_missing(score, monkeypatch):
    monkeypatch.setattr("evaluate_metrics.meteor.find_spec", lambda name: None)
    table = score(f"--predictions ref {FILES} --protocol published")
    assert "meteor was skipped: METEOR needs an extra" in table
    assert "--parser corenlp" in table


def test_published_includes_meteor(score, has_meteor):
    result = score(f"--predictions ref {FILES} --protocol published --no-syntax --json")
    assert result["meteor"] == 100 > result["systems"]["copy the source"]["scores"]["meteor"]["value"]


def test_names_stay_text_in_every_table(score):
    name = HOSTILE.replace("=", " ")
    arguments = [f"{FILES} --no-syntax --slices", "--predictions", f"{name}=ref"]
    assert name in score(*arguments)
    html = MarkdownIt().enable("table").render(score(*arguments, "--format", "markdown"))
    assert "<td>&lt;script&gt;document.title 'hit'&lt;/script&gt; &amp; [bold]a_b|c% &lt;img src x&gt;</td>" in html
    assert r"\& {[}bold{]}a\_b\textbar{}c\% " in score(*arguments, "--format", "latex")


def test_the_page_in_a_browser(score, chromium, tmp_path):
    page = tmp_path / "report.html"
    page.write_text(score(f"--predictions bad {FILES} --exemplars ref --format html"), "utf-8")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --dump-dom"
    flags += " --no-sandbox" if hasattr(os, "geteuid") and os.geteuid() == 0 else ""
    command = [chromium, *flags.split(), f"--user-data-dir={tmp_path / 'profile'}", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    tags, texts = [], []
    reader = HTMLParser()
    reader.handle_starttag, reader.handle_data = lambda tag, _: tags.append(tag), texts.append
    reader.feed(dom)
    assert not {"script", "img", "link"} & set(tags)
    assert {"scpg scores", HOSTILE, "ROOT", "<"} <= set(texts)
    assert (tags.count("section"), tags.count("polyline"), tags.count("circle")) == (10, 2 * 11, 2 * 11)


def test_another_process_gives_the_same_bytes(cli):
    arguments = f"score --predictions mix4 {FILES} --json".split()
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    other = subprocess.run([sys.executable, "-m", "scpg", *arguments], env=environment, capture_output=True, text=True)
    assert other.stdout == cli(*arguments).out != ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--predictions short --references ref", "short has 2 rows and ref has 24, so row 3"),
        ("--predictions ref --references bad", "bad, row 2: it is blank"),
        ("--predictions ref --templates src", "src, row 1, column 1"),
        ("--predictions short --references long", "references, row 2: 300 words"),
        ("--predictions null --references short", "null, row 2: 'paraphrase' is missing"),
        ("--predictions one --predictions other", "other, row 1: its references are not those of one"),
        ("--predictions ref", "nothing to score against"),
        ("--predictions - --references -", "only one file"),
        ("--predictions ref --exemplars ref --templates ref", "not both"),
        ("--predictions ref --exemplars ref --no-syntax", "no metric fits"),
        ("--predictions ref --references ref --bertscore", "BERTScore needs --sources"),
    ],
)
def test_mistakes(cli, arguments, message):
    Path("short").write_text("a\nb\n")
    Path("long").write_text("a\n" + "b " * 300)
    Path("null").write_text('{"paraphrase": "a"}\n{"paraphrase": null}\n')
    for name in ("one", "other"):
        Path(name).write_text(f'{{"paraphrase": "a", "target": "{name}"}}')
    result = cli("score", *arguments.split())
    assert (result.status, result.out) == (2, "")
    (line,) = result.err.splitlines()
    assert message in line
