import pytest

from corpus_files import read_corpus
from syntax_trees import InputError

SOURCES = ["how do i learn to swim ?", "it rained all day in paris ."]
TARGETS = ["what is a way to learn to swim ?", "all day it rained in paris ."]
EXEMPLARS = ["who was the first to fly there ?", "last year we met at home ."]


def write(folder, files):
    for name, lines in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("\n".join(lines))
    return folder


@pytest.mark.parametrize(("paraphrase", "exemplar"), [("ref", "tgt"), ("tgt", "ref")], ids=["SGCP", "DSMT"])
def test_the_paraphrase_is_told_from_the_exemplar(tmp_path, paraphrase, exemplar):
    files = {"train/src.txt": SOURCES, "train/tgt.txt": TARGETS, "test/src.txt": SOURCES}
    corpus = read_corpus(
        write(tmp_path, files | {f"test/{paraphrase}.txt": TARGETS, f"test/{exemplar}.txt": EXEMPLARS})
    )
    assert [entry[:4] for entry in corpus] == [
        *zip(SOURCES, TARGETS, ["", ""], ["train"] * 2, strict=True),
        *zip(SOURCES, TARGETS, EXEMPLARS, ["test"] * 2, strict=True),
    ]
    assert f"exemplars from {exemplar}.txt" in corpus.notes[1]


def test_parallel_files_and_own_splits_by_name(tmp_path):
    write(tmp_path, {"a": SOURCES, "b": TARGETS, "c": ["", "x y"], "held": ["one two\ttwo one"]})
    corpus = read_corpus(tmp_path / "a", targets=[tmp_path / "b", tmp_path / "c"], test=tmp_path / "held")
    entries = list(corpus)
    assert entries.pop(1).reason == "empty source or target"
    assert [(entry.target, entry.split) for entry in entries] == [
        *((target, "") for target in [*TARGETS, "x y"]),
        ("two one", "test"),
    ]


def test_nothing_in_a_folder_is_overruled_or_passed_over_in_silence(tmp_path):
    rows = ["source,target,split", "a b,c d,", "e f,g h,test"]
    corpus = read_corpus(write(tmp_path, {"train.csv": rows, "eval.csv": rows}))
    assert [entry.split for entry in corpus] == ["train", "test"]
    assert corpus.notes[0] == "Not read, as no split is named: eval.csv."


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"train.src": SOURCES, "train.tgt": TARGETS[:1]}, "train.tgt ends before line 2"),
        (
            {"src.txt": SOURCES, "tgt.txt": TARGETS, "ref.txt": [SOURCES[0][:-9], TARGETS[1]]},
            "cannot be told from the exemplars",
        ),
        ({"a.csv": ["a b,c d"], "b.csv": ["a b,c d"]}, r"several files .*\(a.csv, b.csv\)"),
        ({"train.tsv": ["a b\tc d"], "test.txt": SOURCES}, "give one kind"),
        ({"README.md": ["Hello"]}, "holds no corpus"),
    ],
)
def test_unclear_folders_are_refused(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        list(read_corpus(write(tmp_path, files)))
