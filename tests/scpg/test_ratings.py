import csv
import itertools
import json
from pathlib import Path

import pytest

WRITE = "rate write --predictions ours=a --predictions theirs=b --sources src --exemplars src --rows 20".split()


@pytest.fixture
def sheet(cli, tmp_path, monkeypatch):
    """Our outputs start with "=good"; theirs start with "poor", except that every tenth equals ours."""
    monkeypatch.chdir(tmp_path)
    Path("src").write_text("".join(f"source {row}\n" for row in range(20)))
    Path("a").write_text("".join(f"=good {row}\n" for row in range(20)))
    Path("b").write_text("".join(f"{'poor' if row % 10 else '=good'} {row}\n" for row in range(20)))
    assert cli(*WRITE).status == 0
    with Path("ratings.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def fill(name, sheet, rate, separator=","):
    with Path(name).open("w", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(
            [sheet[0], *([*row[:4], *rate(row[3])] for row in sheet[:0:-1])]
        )


def test_the_sheet_is_blind_shuffled_and_holds_no_formula(sheet, cli):
    assert len(sheet) == 1 + 38
    assert not any("ours" in cell or "theirs" in cell or cell.startswith("=") for row in sheet for cell in row)
    sources = [row[1] for row in sheet[1:]]
    assert sum(a == b for a, b in itertools.pairwise(sources)) < 6
    assert "exists" in cli(*WRITE).err


def test_filled_sheets_give_means_and_agreement(sheet, cli):
    fill("first", sheet, lambda output: (2, 1) if "good" in output else (0, 0))
    fill("second", sheet, lambda output: ("2,0", 1) if "good" in output else (1, ""), ";")
    result = json.loads(cli("rate", "read", "first", "second", "--json").out)
    assert result["quality"]["mean"] == pytest.approx({"ours": 2, "theirs": (2 * 2 + 18 * 0.5) / 20})
    assert result["syntax"] == {"mean": {"ours": 1, "theirs": 0.1}, "rated": {"ours": 20, "theirs": 20}, "alpha": None}
    assert 0.5 < result["quality"]["alpha"] < 0.8
    assert "2.00 (20)" in cli("rate", "read", "first").out


def test_wrong_sheets_are_refused(sheet, cli):
    fill("three", sheet, lambda output: (3, 1))
    fill("other", [sheet[0], ["item-0", *sheet[1][1:]]], lambda output: (1, 1))
    fill("twice", [*sheet, sheet[1]], lambda output: (1, 1))
    for arguments, message in [
        ("three", "three, row 2: quality is '3'"),
        ("other", "not in the key"),
        ("twice", "there twice"),
        ("ratings.csv", "holds no rating"),
        ("src", "no header"),
        ("three --key src", "not a key"),
    ]:
        result = cli("rate", "read", *arguments.split())
        assert (result.status, message in result.err) == (2, True), result.err
