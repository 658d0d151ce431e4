"""Static word vectors, from a GloVe or word2vec file or from a Hub model's embeddings."""

import re
import sys
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import IO, Any

import numpy as np
import torch
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

from ckpara_model.configuration_ckpara import FIRST_WORD
from model_kit.loading import loading
from syntax_trees import InputError
from syntax_trees.text_files import InputFile

MAX_SIZE = 10_000

_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?(\d{1,10}) (\d{1,10}) ?\r?\n")
_TEXT_ROW = re.compile(rb"\s*\S+(?:[ \t]+[!-~]+)+[ \t]*(?:[\r\n]|\Z)")
_FIELD = re.compile(r"[^ \t\n]+")
_DECIMAL = re.compile(r"[-+]?\d+\.\d+(?:[eE][-+]?\d+)?")
_ZIP = b"PK\x03\x04"
_LONGEST_WORD = 1000
_LEAST_COVERAGE = 0.1


def _binary_rows(name: str, file: IO[bytes], count: int, size: int) -> Iterator[tuple[str, np.ndarray]]:
    for number in range(1, count + 1):
        word = bytearray()
        while (byte := file.read(1)) not in (b" ", b"") and len(word) < _LONGEST_WORD:
            word += byte
        values = file.read(4 * size)
        if byte != b" " or len(values) < 4 * size:
            raise InputError(f"{name}: it ends or is damaged at word {number} of {count}; copy it again")
        yield word.strip().decode(errors="replace"), np.frombuffer(values, "<f4")


def _text_rows(file: InputFile, wanted: set[str], count: int, size: int) -> Iterator[tuple[str, np.ndarray]]:
    """`count` and `size` are the header's, or 0 if there is none."""
    lines, rows = ((number, line) for number, line in enumerate(file.lines(), 1) if line.strip()), 0
    for number, line in islice(lines, bool(size), None):
        rows, size = rows + 1, size or len(_FIELD.findall(line)) - 1
        if next(_FIELD.finditer(line))[0].lower() in wanted:
            fields = _FIELD.findall(line)
            word = fields[: len(fields) - size]  # a few of GloVe's words hold spaces
            try:
                vector = np.array(fields[max(len(word), 1) :], np.float32)
            except ValueError:
                vector = np.zeros(0, np.float32)
            if not 0 < len(vector) == size <= MAX_SIZE or any(map(_DECIMAL.fullmatch, word[1:])):
                raise InputError(f"{file.name}, line {number}: expected a word and {size} numbers; mend the line")
            yield " ".join(word), vector
    if rows < count:
        raise InputError(f"{file.name}: it ends at word {rows} of {count}; copy it again")


def _rows(file: InputFile, wanted: set[str]) -> Iterator[tuple[str, np.ndarray]]:
    if file.head(len(_ZIP)) == _ZIP:
        raise InputError(f"{file.name} is a zip archive; unzip it, and give one of its files")
    with file.open() as data:
        header = _HEADER.fullmatch(data.readline(30))
        count, size = map(int, header.groups()) if header else (0, 0)
        if header and not 0 < size <= MAX_SIZE:
            raise InputError(f"{file.name}: its vectors have {size} numbers, and the limit is {MAX_SIZE:,}")
        if header and not ((row := _TEXT_ROW.match(data.read(30 * MAX_SIZE))) and len(row[0]) > 2 * size):
            data.seek(header.end())
            yield from _binary_rows(file.name, data, count, size)
            return
    yield from _text_rows(file, wanted, count, size)


def read_vectors(path: str | Path, words: Sequence[str]) -> Tensor:
    """A row for each lower-case word, from its first spelling in the file. A word that the file lacks gets NaN."""
    found: dict[str, np.ndarray] = {}
    wanted = set(words)
    for word, vector in _rows(InputFile(path), wanted):
        if word.lower() in wanted and np.isfinite(vector).all():
            found.setdefault(word.lower(), vector)
    coverage = f"{path} has vectors for {len(found):,} of the corpus's {len(wanted):,} words"
    if len(found) <= _LEAST_COVERAGE * len(wanted):
        raise InputError(f"{coverage}; give a GloVe or word2vec file of English")
    print(coverage, file=sys.stderr)
    missing = np.full_like(next(iter(found.values())), np.nan)
    return torch.from_numpy(np.stack([found.get(word, missing) for word in words]))


def load_encoder(name: str) -> tuple[Any, Any]:
    with loading(name):
        model = AutoModel.from_pretrained(name, use_safetensors=True, trust_remote_code=False, dtype="float32")
        return model, AutoTokenizer.from_pretrained(name, trust_remote_code=False)


def spellings(tokenizer: Any, words: Sequence[str]) -> list[list[int]]:
    """Each word's pieces, as they are inside a sentence."""
    pieces = tokenizer([f" {word}" for word in words], add_special_tokens=False, split_special_tokens=True).input_ids
    return [own or [tokenizer.unk_token_id or 0] for own in pieces]


def static_vectors(source: str, words: Sequence[str], size: int) -> Tensor:
    """Centred vectors with an RMS of 1, of `size` numbers at most. Marks and missing words get zeros."""
    if Path(source).is_file():
        vectors = read_vectors(source, words)
    else:
        model, tokenizer = load_encoder(source)
        table = model.get_input_embeddings().weight.detach()
        vectors = torch.stack([table[pieces].mean(0) for pieces in spellings(tokenizer, words)])
    vectors[:FIRST_WORD] = torch.nan
    vectors = (vectors - vectors.nanmean(0)).nan_to_num(0)
    if vectors.size(1) > size:
        vectors = vectors @ torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -size:]
    return vectors / vectors.square().mean(1, keepdim=True).sqrt().clamp_min(1e-6)
