import bz2
import csv
import gzip
import io
import json
from contextlib import suppress

import datasets
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_files import Pair, Skipped, read_column, read_corpus
from syntax_trees import InputError

PAIRS = [('"Stop," she said; I did.', "She said to stop, and I did."), ("NA", "007"), ("Café, please.", "A coffee.")]
OBJECTS = [{"id": number, "source": a, "target": b} for number, (a, b) in enumerate(PAIRS)]


def delimited(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def read(tmp_path, content, columns=None):
    (tmp_path / "pairs").write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_corpus(tmp_path / "pairs", columns))


def texts(entries):
    return [entry[:2] for entry in entries if isinstance(entry, Pair)]


def workbook(path, **sheets):
    book = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "content",
    [
        "".join(f"{a}\t{b}\n" for a, b in PAIRS),
        *(delimited(PAIRS, separator) for separator in "\t,;|"),
        delimited([["My pairs"], [], ["Sentence 1", "Sentence_2", ""], *PAIRS, ["", ""]], ";"),
        "sep=;\n" + delimited(PAIRS, ";"),
        delimited([("TARGET", "id", "Source"), *((b, 1, a) for a, b in PAIRS)], ","),
        delimited(PAIRS, ",").replace("\r\n", "\r"),
        *(delimited(PAIRS, "\t").encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")),
        gzip.compress(delimited(PAIRS, ",").encode(), mtime=0),
        bz2.compress(json.dumps(OBJECTS).encode()),
        "\n".join(map(json.dumps, OBJECTS)),
        json.dumps(OBJECTS, indent=1),
        json.dumps({"version": 2, "data": OBJECTS}),
        json.dumps({"source": [a for a, _ in PAIRS], "target": [b for _, b in PAIRS]}),
        "\n".join(json.dumps({"questions": {"id": [1, 2], "text": pair}, "is_duplicate": True}) for pair in PAIRS),
    ],
    ids=lambda content: repr(content[:16]),
)
def test_text_formats(tmp_path, content):
    assert texts(read(tmp_path, content)) == PAIRS


def test_parquet(tmp_path):
    pq.write_table(pa.Table.from_pylist(OBJECTS), tmp_path / "pairs")
    assert texts(read_corpus(tmp_path / "pairs")) == PAIRS


def test_workbooks(tmp_path):
    rows = [["Pairs of May"], [], ["Question 1", "Question 2"], *PAIRS]
    assert texts(read_corpus(workbook(tmp_path / "a.xlsx", notes=[["Ask Kim."]], data=rows))) == PAIRS
    splits = read_corpus(workbook(tmp_path / "b.xlsx", Train=PAIRS[:2], Dev=PAIRS[2:]))
    assert [entry.split for entry in splits] == ["train", "train", "validation"]
    both = workbook(tmp_path / "c.xlsx", May=rows, June=rows[:4])
    assert texts(read_corpus(f"{both}:June")) == PAIRS[:1]
    with pytest.raises(InputError, match="'May', 'June'; name one"):
        read_corpus(both)


def test_datasets_and_lists():
    dataset = datasets.Dataset.from_list(OBJECTS)
    for data in (dataset, dataset.with_format("numpy"), dataset.to_iterable_dataset(), PAIRS):
        assert texts(read_corpus(data)) == PAIRS
    splits = read_corpus(datasets.DatasetDict(train=dataset, test=dataset.select([0])))
    assert [entry.split for entry in splits] == ["train"] * 3 + ["test"]


def test_columns_by_name_or_number(tmp_path):
    rows = [(1, b, a) for a, b in PAIRS]
    assert texts(read(tmp_path, delimited([("n", "after", "before"), *rows], ","), ("before", "after"))) == PAIRS
    assert [entry.text for entry in read_corpus(tmp_path / "pairs", "after")] == [b for _, b in PAIRS]
    assert texts(read(tmp_path, delimited(rows, ","), ("3", "2"))) == PAIRS


@pytest.mark.parametrize("separator", "\t,")
def test_bare_quotes_swallow_no_rows(tmp_path, separator):
    rows = [('"Why is it so?', "How come?"), ("a b", "c d"), ('It is 15"' if separator == "\t" else 'A 15" one', "e f")]
    assert texts(read(tmp_path, "".join(f"{a}{separator}{b}\n" for a, b in [("source", "target"), *rows]))) == rows


def test_a_quote_that_never_closes_in_long_lines(tmp_path):
    assert len(read(tmp_path, '"' + ("word " * 160 + "\n") * 200)) == 200


def test_a_label_column_with_another_name(tmp_path):
    (tmp_path / "a.csv").write_text("same,one,two\n" + "1,a b c,d e f\n0,g h i,j k l\n" * 2)
    assert "Column 1 looks like a label" in read_corpus(tmp_path / "a.csv", ("one", "two")).notes[0]
    assert texts(read_corpus(tmp_path / "a.csv", ("one", "two"), label="same")) == [("a b c", "d e f")] * 2
    by_number = read_corpus(tmp_path / "a.csv", ("2", "3"), label="1")
    assert (len(texts(by_number)), by_number.notes) == (2, ["Row 1 was taken for a header."])


def test_lines_with_commas_are_sentences(tmp_path):
    lines = ["Well, it rained.", "Yes, we left.", '"No," she said.']
    assert [entry.text for entry in read(tmp_path, "\n\n".join(lines))] == lines


def test_a_column_keeps_its_blank_rows(tmp_path):
    (tmp_path / "a.csv").write_text('id,text\n1,"Well, yes."\n2,\n3,NA\n')
    assert read_column(tmp_path / "a.csv") == read_column(tmp_path / "a.csv", "Text") == ["Well, yes.", "", "NA"]


def test_skipped_rows_keep_their_line_and_reason(tmp_path):
    first, *others = read(tmp_path, 'source,target,label\n"a\nb",c,1\nd,e,0\nf,,1\ng,h,1,i\nsource,target,label\n')
    assert (first[:2], first.row) == (("a b", "c"), 2)
    assert [(entry.row, entry.reason) for entry in others if isinstance(entry, Skipped)] == [
        (4, "labelled as no paraphrase"),
        (5, "empty source or target"),
        (6, "more cells than columns"),
        (7, "repeated header"),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n", "is empty"),
        ("before,after\na b,c d\n", "among 'before', 'after'.*--columns"),
        ("source,target,target\na,b,c\n", "same name"),
        ('source,target\n"a",b\n"c,d\ne,f\n', "pairs, line 3"),
        ('{"source": "a", "target": "b"}\n' * 300 + '{"source": "a", "split": "test"}', "row 301: the field 'split'"),
        ("source,target,label\na,b,maybe\n", "row 2: the label 'maybe'"),
        ("source,target,split\na,b,train\nc,d,other\n", "row 3: the split 'other'"),
        ('{"source": "a", "target": "b"}\n{"source"\n', "line 2: not valid JSON"),
        ('{"source": "a", "target": "b"}\n3\n', "row 2: not an object"),
        ("a b\tc d\n" + "e" * 1_000_001, "line 2: over 1,000,000 characters"),
        ("é a\tb c\n".encode() + b"d \xff\te f\n", "line 2: a byte here is not valid text"),
        (gzip.compress(b"a b\tc d\n" * 99, mtime=0)[:-9], "compressed file is damaged"),
        ('```json\n[{"source": "a", "target": "b"}]\n```', "line 1: not valid JSON"),
        ("PAR1 cut short", "Parquet file is damaged"),
        ("PK\x03\x04", "workbook is damaged"),
        (b"\xd0\xcf\x11\xe0", "save the sheet as xlsx or CSV"),
    ],
    ids=lambda value: repr(value[:16]),
)
def test_unclear_files_are_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


_cells = st.text('ab ,;|"\té\n', min_size=1).filter(
    lambda cell: any(map(str.isalpha, cell)) and not {"\t", "\n"} <= set(cell)
)


@given(st.lists(st.tuples(_cells, _cells), min_size=1), st.sampled_from("\t,;|"))
def test_whatever_csv_writes_comes_back(tmp_path_factory, rows, separator):
    found = read(tmp_path_factory.getbasetemp(), delimited([("source", "target"), *rows], separator))
    assert texts(found) == [tuple(" ".join(cell.split()) for cell in row) for row in rows]


_PIECES = ["source", "target", "label", "a b c", "1", "null", "(S (NN a))", "sep=", *'\t,;|"\n\r {}[]():#']


@given(st.lists(st.sampled_from(_PIECES), max_size=20).map("".join))
def test_any_text_is_read_or_refused(tmp_path_factory, content):
    with suppress(InputError):
        assert all(entry.row > 0 for entry in read(tmp_path_factory.getbasetemp(), content))
