"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.main import get_command

from scpg.cli import app
from scpg.recipes import load_recipe

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# These train, download, serve or upload, or need the corpora, Java or a person.
ONLY_CHECKED = re.compile(r"^(run|train|demo|fetch-corenlp|rate read|push(?!.*--dry-run))|corenlp|\$|corpus\.txt")


def blocks(page, language):
    return re.findall(rf"```(?:{language})\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def quoted(cell):
    return '"{}"'.format(cell.replace('"', '""'))


def commands(page):
    text = "".join(blocks(page, "sh|console")).replace("\\\n", "")
    return re.findall(r"(?:^|\| |-m |\$ )scpg ([^>\n]*)", text, re.MULTILINE)


@pytest.fixture(scope="module")
def users_folder(finished_run, sample, tmp_path_factory):
    """Every file that the examples name."""
    import openpyxl

    folder, pairs = tmp_path_factory.mktemp("docs"), [pair[:2] for pair in list(sample)[:80]]
    sources, targets = ("".join(f"{text}\n" for text in side) for side in zip(*pairs, strict=True))
    few = "".join(sources.splitlines(keepends=True)[:3])

    def table(rows, separator="\t"):
        return "".join(separator.join(map(quoted, row)) + "\n" for row in [("source", "target"), *rows])

    files = dict.fromkeys(["sentences.txt", "train.src", "src.txt", "out.txt", "a.txt", "a1.txt", "b2.txt"], sources)
    files |= dict.fromkeys(["train.tgt", "ref.txt", "exemplars.txt", "b.txt", "a2.txt", "b1.txt"], targets)
    files |= {"pairs.csv": table(pairs, ","), "pairs.tsv": table(pairs), "train.tsv": table(pairs[:60])}
    files |= {"dev.tsv": table(pairs[60:70]), "test.tsv": table(pairs[70:]), "rows.csv": f"source\n{few}"}
    for name, text in (files | {"intents.csv": f"utterance\n{few}"}).items():
        (folder / name).write_text(text, encoding="utf-8")
    book = openpyxl.Workbook()
    for row in [("source", "target"), *pairs]:
        book.active.append(row)
    book.save(folder / "pairs.xlsx")
    book.active.title, book.active["A1"], book.active["B1"] = "Sheet2", "before", "after"
    book.save(folder / "quora.xlsx")
    shutil.copytree(finished_run.out, folder / "dsmt")
    return folder


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_examples(cli, users_folder, tmp_path, monkeypatch, page):
    monkeypatch.chdir(shutil.copytree(users_folder, tmp_path / "work"))
    for code in blocks(page, "python"):
        exec(code, {})
    for line in commands(page):
        name, *arguments = shlex.split(line, comments=True)
        if ONLY_CHECKED.search(line):
            given = get_command(app).commands[name].make_context(name, arguments).params
            assert "recipe" not in given or load_recipe(given["recipe"], given["overrides"] or ())
        else:
            result = cli(name, *arguments, stdin="How exciting that is.\n")
            assert result.status == 0, (line, result.err)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        titles = re.findall("^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles], (path, anchor)
