"""Static word vectors that need no download: the input embeddings of the shipped parser."""

from functools import cache, lru_cache

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from model_kit.compact import COMPACT_FILE, SCALE
from syntax_parsers.builtin.pieces import SHIPPED, TOKENIZER_FILE

_EMBEDDINGS = "encoder.embeddings.word_embeddings.weight"
_SAMPLE = slice(2000, None, 16)


@cache
def _table() -> tuple[Tokenizer, np.ndarray, np.ndarray, np.ndarray]:
    with safe_open(SHIPPED / COMPACT_FILE, "numpy") as file:
        values, scales = file.get_tensor(_EMBEDDINGS), file.get_tensor(_EMBEDDINGS + SCALE)
    tokenizer = Tokenizer.from_file(str(SHIPPED / TOKENIZER_FILE))
    tokenizer.no_padding()
    return tokenizer, values, scales, (values[_SAMPLE] * scales[_SAMPLE]).mean(0)


@lru_cache(maxsize=20_000)
def word_vector(word: str) -> np.ndarray:
    """The centred sum of the word's pieces, with length 1."""
    tokenizer, values, scales, centre = _table()
    ids = tokenizer.encode(word, add_special_tokens=False).ids
    vector: np.ndarray = (values[ids] * scales[ids] - centre).sum(0)
    return vector / (np.linalg.norm(vector) or 1)
