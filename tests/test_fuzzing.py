"""A damaged file is read, or refused with an `InputError`. Nothing else may happen."""

import gzip
import io
import json
import os
import re
from contextlib import suppress
from random import Random

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from corpus_files import read_column, read_corpus
from corpus_files.text_columns import TextColumns
from syntax_trees import InputError, load_conllu, load_treebank, read_tree_or_template

ROUNDS = int(os.environ.get("SCPG_FUZZ_ROUNDS", 150))
ROWS = [{"source": f'We saw "{n}" cats, señor.', "target": f"Cats ({n}) were seen.", "label": 1} for n in range(4)]
PIECES = [
    *(bytes([byte]) for byte in b'()[]{}"\\,;|\t\n\r\0 #-._019\xff\xc3'),
    *(text.encode() for text in ("\ufeff", "\u2028", "²", "٣", "9" * 5000, "(" * 3000, "[" * 3000, "null", "\\ud800")),
    *(text.encode() for text in ("-NONE-", "1e999", "NaN", "source", "{}", "[]", "()")),
]


def parquet():
    pq.write_table(pa.Table.from_pylist(ROWS), buffer := io.BytesIO())
    return buffer.getvalue()


def workbook():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for cells in (ROWS[0], *(row.values() for row in ROWS)):
        book.active.append(list(cells))
    book.save(buffer)
    return buffer.getvalue()


CSV = "source,target,label\n" + '"We saw ""a"" cat, sir.",A cat was seen.,1\n' * 4
WORDS = "# text = Go home\n1-2\tx\t_\t_\t_\t_\t_\t_\t_\t_\n1\tGo\t_\t_\tVB\t_\t0\troot\t_\t_\n"
FILES = {
    "a.csv": CSV.encode(),
    "a.tsv": CSV.replace(",", "\t").encode("utf-16"),
    "a.csv.gz": gzip.compress(CSV.encode(), mtime=0),
    "a.jsonl": "\n".join(map(json.dumps, ROWS)).encode(),
    "a.json": json.dumps({"columns": list(ROWS[0]), "data": [list(row.values()) for row in ROWS]}).encode(),
    "b.json": json.dumps({"train": ROWS[:2], "test": ROWS[2:]}, indent=1).encode(),
    "a.parquet": parquet(),
    "a.xlsx": workbook(),
    "a.mrg": b"( (S (NP-SBJ (-NONE- *) (PRP We))\n (VP (VBD left)) (. .)))\n" * 2,
    "a.conllu": f"{WORDS}2\thome\t_\t_\tNN\t_\t1\tobl:tmod\t_\t_\n\n".encode() * 2,
}
READERS = {
    "corpus": lambda path: list(read_corpus(path)),
    "column": lambda path: read_column(path, "1"),
    "records": lambda path: list(TextColumns(path, lenient=True).records(["source"])),
    "treebank": lambda path: list(map(str, load_treebank(path))),
    "conllu": lambda path: [tree.depths() for tree in load_conllu(path)],
    "template": lambda path: str(read_tree_or_template(path.read_text(errors="replace"))),
}


def damaged(content, rng):
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(content) + 1)
        new = rng.choice([b"", rng.choice(PIECES), rng.choice(PIECES), rng.randbytes(1), content[start : start + 30]])
        content = content[:start] + new + content[start + rng.choice([0, 1, len(new), len(new), 10, 10_000]) :]
    return content


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", FILES)
def test_damaged_files(tmp_path, name):
    path, rng = tmp_path / name, Random(name)
    path.write_bytes(FILES[name])
    assert len(READERS["corpus"](path)) >= 2
    for _ in range(ROUNDS):
        path.write_bytes(damaged(FILES[name], rng))
        for read in READERS.values():
            with suppress(InputError):
                read(path)


@pytest.mark.parametrize(
    "content",
    [
        FILES["a.parquet"].replace(b"source", b"sour\xbde"),
        re.sub(rb"(PK\x01\x02.{6})\x08", rb"\1c", FILES["a.xlsx"], flags=re.DOTALL),
    ],
    ids=["a Parquet column's name is no UTF-8", "a workbook is packed by an unknown method"],
)
def test_what_longer_fuzzing_found(tmp_path, content):
    (tmp_path / "pairs").write_bytes(content)
    with pytest.raises(InputError, match="is damaged"):
        read_corpus(tmp_path / "pairs")
