import gzip

import numpy as np
import pytest
import torch

from ckpara_model.tokenization_ckpara import MARKS
from ckpara_model.vectors import read_vectors, static_vectors
from syntax_trees import InputError

ROWS = {"The": [1, 2], "the": [9, 9], "café": [-0.5, 1e-3], "other": [3, 4]}
GLOVE = "".join(f"{word} {a} {b}\n" for word, (a, b) in ROWS.items()).encode()
BINARY = b"4 2\n" + b"".join(f"{word} ".encode() + np.array(row, "<f4").tobytes() + b"\n" for word, row in ROWS.items())


@pytest.mark.parametrize(
    "content",
    [
        GLOVE + b"the . . 5 6\n",
        b"4 2\n" + GLOVE,
        b"4 2\n\n" + GLOVE.replace(b" ", b"  "),
        BINARY,
        gzip.compress(BINARY),
        b"\xef\xbb\xbf" + GLOVE.replace(b"\n", b" \r\n"),
    ],
)
def test_glove_and_both_word2vec_formats(tmp_path, content):
    (tmp_path / "vectors").write_bytes(content)
    found = read_vectors(tmp_path / "vectors", ["café", "missing", "the"])
    torch.testing.assert_close(found, torch.tensor([[-0.5, 1e-3], [torch.nan] * 2, [1, 2]]), equal_nan=True)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (BINARY[:-5], "damaged at word 4"),
        (b"7 2\n" + GLOVE, "ends at word 4 of 7"),
        (GLOVE + b"cat 1 x\n", "line 5"),
        (GLOVE + b"cat 0.1 0.2 0.3\n", "line 5"),
        (GLOVE + b"cat\n", "line 5"),
        (b"1 2\nthe 0,5 0,25\n", "line 2"),
        (b"", "for 0 of the corpus's 2 words"),
        (b"1 99999\nx", "limit"),
        (b"PK\x03\x04\0", "unzip it"),
    ],
)
def test_a_damaged_file_is_named(tmp_path, content, message):
    (tmp_path / "vectors").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_vectors(tmp_path / "vectors", ["the", "cat"])


def test_a_hub_models_embeddings_put_like_words_together():
    words = "dog puppy car truck monday friday red blue eat drink".split()
    vectors = static_vectors("sentence-transformers/all-MiniLM-L6-v2", [*MARKS, *words], 300)[len(MARKS) :]
    assert vectors.shape == (10, 300)
    assert (vectors @ vectors.T).fill_diagonal_(-1e9).argmax(1).tolist() == [1, 0, 3, 2, 5, 4, 7, 6, 9, 8]
