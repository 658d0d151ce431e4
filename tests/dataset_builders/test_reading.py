import csv
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from dataset_builders import read_pairs
from syntax_trees import InputError

PAIRS = [('"Stop," she said; I did.', "She said to stop, and I did."), ("NA", "007"), ("Café, please.", "A coffee.")]
OBJECTS = [{"id": number, "source": a, "target": b} for number, (a, b) in enumerate(PAIRS)]


def delimited(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def read(tmp_path, text, columns=None):
    (tmp_path / "pairs").write_text(text, encoding="utf-8", newline="")
    return read_pairs(tmp_path / "pairs", columns)


def texts(corpus):
    return [pair[:2] for pair in corpus.pairs]


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"{a}\t{b}\n" for a, b in PAIRS),
        *(delimited(PAIRS, separator) for separator in "\t,;|"),
        delimited([["My pairs"], [], ["Sentence 1", "Sentence_2", ""], *PAIRS, ["", ""]], ";"),
        "sep=;\n" + delimited(PAIRS, ";"),
        delimited([("TARGET", "id", "Source"), *((b, 1, a) for a, b in PAIRS)], ","),
        "\n".join(map(json.dumps, OBJECTS)),
        json.dumps(OBJECTS, indent=1),
    ],
)
def test_text_formats(tmp_path, text):
    assert texts(read(tmp_path, text)) == PAIRS


def test_parquet(tmp_path):
    pq.write_table(pa.Table.from_pylist(OBJECTS), tmp_path / "pairs")
    assert texts(read_pairs(tmp_path / "pairs")) == PAIRS


def test_columns_by_name_or_number(tmp_path):
    rows = [(1, b, a) for a, b in PAIRS]
    assert texts(read(tmp_path, delimited([("n", "after", "before"), *rows], ","), ("before", "after"))) == PAIRS
    assert texts(read(tmp_path, delimited(rows, ","), ("3", "2"))) == PAIRS


def test_skipped_rows_keep_their_line_and_reason(tmp_path):
    corpus = read(tmp_path, 'source,target,label\n"a\nb",c,1\nd,e,0\nf,,1\ng,h,1,i\nsource,target,label\n')
    assert corpus.pairs == [("a b", "c", 2)]
    assert corpus.skipped == [
        (4, "labelled as no paraphrase"),
        (5, "empty source or target"),
        (6, "more cells than columns"),
        (7, "repeated header"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "is empty"),
        ("one sentence\nanother one\n", "row 1: only one column"),
        ("before,after\na b,c d\n", "among 'before', 'after'.*--columns"),
        ("source,target,target\na,b,c\n", "same name"),
        ('source,target\na,b\n"c,d\ne,f\n', "pairs, line 3"),
        ("source,target,label\na,b,maybe\n", "row 2: the label 'maybe'"),
        ('{"source": "a", "target": "b"}\n{"source"\n', "line 2: not valid JSON"),
        ('{"source": "a", "target": "b"}\n3\n', "row 2: not an object"),
        ("PAR1 cut short", "Parquet file is damaged"),
        ("PK\x03\x04", "save the sheet as CSV"),
    ],
)
def test_unclear_files_are_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("name", "pairs", "skipped"),
    [
        ("qqp-pos/train.tsv.gz", 137185, 0),
        ("paranmt-5m-sample/pairs.tsv.gz", 10000, 0),
        ("parabank2/test.csv.gz", 14000, 0),
        ("wikianswers/test.csv.gz", 14000, 0),
        ("mrpc/msr_paraphrase_train.txt.gz", 2753, 4076 - 2753),
        ("paws-wiki/dev.tsv.gz", 3539, 8000 - 3539),
    ],
)
def test_real_corpora(data, name, pairs, skipped):
    corpus = read_pairs(data / name)
    assert (len(corpus.pairs), len(corpus.skipped)) == (pairs, skipped)
