import csv
import json

import openpyxl
import pytest
from datasets import ClassLabel, Dataset

from scpg.paraphrasing import paraphraser as module
from scpg.paraphrasing.choosing import Chooser

PASSIVE = "The letter was written by my aunt."
FRONTED = "(ROOT (S (SBAR ) (, ) (NP ) (VP ) (. )))"
SOURCES = [f"My {animal} chased the cat." for animal in ("dog", "fox", "boy", "cook", "girl")]
EXPECTED = [f"The cat was chased by my {source.split()[1]}." for source in SOURCES]


def read(path):
    return list(map(json.loads, path.read_text().splitlines()))


def test_rows_come_back_in_order_with_their_fields_and_a_bad_one_stops_nothing(cli, tmp_path):
    rows = [
        {"id": 7, "source": SOURCES[0], "exemplar": [PASSIVE], "more": {"a": [1.5, None]}, "paraphrase": "mine"},
        {"id": 8, "source": "It rained.", "template": "(ROOT"},
        {"id": 9, "source": None},
        {"id": 10, "source": "We left because it rained.", "template": FRONTED},
        {"id": 11, "source": SOURCES[1]},
    ]
    (tmp_path / "in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows) + '{"id": 12, "sou\n')
    result = cli(
        "paraphrase", "--input", tmp_path / "in.jsonl", "--output", tmp_path / "out.jsonl", "--shape", "passive"
    )
    found = read(tmp_path / "out.jsonl")
    assert [row["paraphrase"] for row in found] == [
        EXPECTED[0],
        None,
        None,
        "Because it rained, we left.",
        EXPECTED[1],
        None,
    ]
    rows[0]["input_paraphrase"] = rows[0].pop("paraphrase")
    assert all(row.items() <= new.items() for row, new in zip(rows, found, strict=False))
    assert (result.status, found[-1]["source"]) == (0, '{"id": 12, "sou')
    assert all(f"in.jsonl, row {number}: " in result.err for number in (2, 3, 6))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "out.jsonl"]


def test_a_stopped_run_resumes_and_does_no_row_twice(cli, tmp_path, monkeypatch):
    (tmp_path / "in.txt").write_text("\n".join(SOURCES))
    arguments = ("paraphrase", "--input", tmp_path / "in.txt", "--output", tmp_path / "out.jsonl", "--like", PASSIVE)
    done, stops = [], [2]

    class Stopping(Chooser):
        def __call__(self, tasks):
            if len(done) in stops:
                stops.clear()
                raise KeyboardInterrupt
            done.extend(task.sentence.text for task in tasks)
            return super().__call__(tasks)

    monkeypatch.setattr(module, "BATCH_ROWS", 2)
    monkeypatch.setattr(module, "Chooser", Stopping)
    assert cli(*arguments).status == 130
    assert not (tmp_path / "out.jsonl").exists()
    with next(tmp_path.glob(".*.part")).open("a") as journal:
        journal.write('{"candidates": [{"te')
    cli(*arguments)
    assert done == SOURCES
    assert [row["paraphrase"] for row in read(tmp_path / "out.jsonl")] == EXPECTED


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_exploded_rows_keep_their_labels_and_no_cell_is_a_formula(cli, tmp_path, name):
    (tmp_path / "in.csv").write_text(f"text,=label,score\n{SOURCES[0]},=1+1,-2\n北京,b,3\n", encoding="utf-8")
    cli(
        "paraphrase",
        "--input",
        tmp_path / "in.csv",
        "--output",
        tmp_path / name,
        "-n",
        3,
        "--explode",
        "--drop-flagged",
    )
    if name == "out.csv":
        (header, *rows), guard = csv.reader((tmp_path / name).read_text().splitlines()), "'"
    else:
        sheet, guard = openpyxl.load_workbook(tmp_path / name).active, ""
        assert not any(cell.data_type == "f" for row in sheet for cell in row)
        header, *rows = map(list, sheet.values)
    assert header[:4] == ["text", f"{guard}=label", "score", "paraphrase"]
    assert [row[:3] for row in rows] == [[SOURCES[0], f"{guard}=1+1", "-2"]] * 3
    assert len({row[3] for row in rows}) == 3


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        ("", [], "is empty"),
        ("a,b\n1,2\n", [], "--column"),
        ("id,words,kind\n1,Why?,question\n2,Go.,order\n", [], "--column"),
        ("source\nHi.\n", ["--output", "x.pdf"], "cannot write .pdf"),
    ],
)
def test_a_wrong_file_is_refused(cli, tmp_path, content, flags, message):
    (tmp_path / "in.csv").write_text(content)
    result = cli("paraphrase", "--input", tmp_path / "in.csv", *flags)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


@pytest.mark.parametrize(
    ("name", "content", "flags", "failed"),
    [
        ("in.csv", 'source,id\n"{0}",1\n"Open,2\n{1},3\n"{2}",4\n', [], [False, True, False, False]),
        ("in.jsonl", 'oops\n{{"source": "{0}"}}\n{{"source": "{1}"}}\n', [], [True, False, False]),
        ("in.csv", "text\nIt rained; we left.\nWe sang; he left.\n", [], [False, False]),
        ("in.csv", "1,{0}\n2,{1}\n", ["--column", 2], [False, False]),
        ("in.csv", "template,id\n{0},1\n", ["--column", "template"], [False]),
        ("in.csv", "source,shape\n{0},round\n", ["--no-row-shapes"], [False]),
    ],
)
def test_awkward_tables(cli, tmp_path, name, content, flags, failed):
    (tmp_path / name).write_text(content.format(*SOURCES))
    result = cli("paraphrase", "--input", tmp_path / name, "--like", PASSIVE, *flags)
    assert ["paraphrase_error" in json.loads(line) for line in result.out.splitlines()] == failed


def test_a_table_whose_every_row_fails_leaves_nothing_behind(cli, tmp_path):
    (tmp_path / "in.csv").write_text("source,shape\n" + "It rolls.,round\n" * 25)
    result = cli("paraphrase", "--input", tmp_path / "in.csv", "--output", tmp_path / "out.csv", "--explode")
    assert (result.status, "row 26" in result.err, "--no-row-shapes" in result.err) == (2, True, True)
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


def test_a_dataset_keeps_its_features(paraphraser, tmp_path):
    dataset = Dataset.from_dict({"text": [*SOURCES[:2], None], "label": [1, 0, 1]}).cast_column("label", ClassLabel(2))
    with pytest.warns(UserWarning, match="1 of 3 rows failed; the first is row 2"):
        best = paraphraser.augment(dataset, "text", like=PASSIVE, work_folder=tmp_path)
        exploded = paraphraser.augment(dataset, "text", like=PASSIVE, n=2, explode=True, work_folder=tmp_path)
    assert list(best["paraphrase"]) == [*EXPECTED[:2], None]
    assert best[0]["candidates"][0]["ted"] == 0
    assert list(exploded["label"]) == [1, 1, 0, 0]
    assert exploded.features["label"] == dataset.features["label"]
    assert not list(tmp_path.iterdir())
