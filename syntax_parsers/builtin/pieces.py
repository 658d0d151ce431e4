"""Words to the encoder's pieces, for training and parsing alike."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor

SHIPPED = Path(__file__).parent / "weights"
TOKENIZER_FILE = "tokenizer.json"

_POSITIONS = 512
_PIECES_A_WORD = 6
_SPECIAL = ("CLS", "SEP", "UNK", "MASK")
_PLAIN = str.maketrans("“”„‘’`–—", "\"\"\"'''--")


def padded(rows: Sequence[Sequence[int]], fill: int = 0) -> Tensor:
    table = np.full((len(rows), max(map(len, rows))), fill, dtype=np.int64)
    for at, row in enumerate(rows):
        table[at, : len(row)] = row
    return torch.from_numpy(table)


def _ends(pieces: list[int], most: int) -> list[int]:
    """The start and the ending of a long word tell its part of speech; the middle is left out."""
    return pieces if len(pieces) <= most else [*pieces[: most - 1], pieces[-1]]


class PieceEncoder:
    """Case and the style of quotes are folded away, so they never change a parse."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True
        self.tokenizer = tokenizer
        vocabulary = tokenizer.get_vocab()
        self.start, self.stop, self.unknown, self.mask = (vocabulary[f"[{name}]"] for name in _SPECIAL)
        self.pieces = lru_cache(maxsize=200_000)(self._pieces)

    def _pieces(self, word: str) -> list[int]:
        plain = word.lower().translate(_PLAIN).replace("''", '"')
        return _ends(self.tokenizer.encode(plain, add_special_tokens=False).ids, _PIECES_A_WORD) or [self.unknown]

    def count(self, words: Sequence[str]) -> int:
        return sum(len(self.pieces(word)) for word in words) + 2

    def __call__(self, sentences: Sequence[Sequence[str]]) -> dict[str, Tensor]:
        """The model's inputs for a batch."""
        ids, firsts, lasts = [], [], []
        for words in sentences:
            groups = [self.pieces(word) for word in words]
            if sum(map(len, groups)) + 2 > _POSITIONS:
                groups = [_ends(group, (_POSITIONS - 2) // len(words)) for group in groups]
            row, first = [self.start], [0]
            for group in [*groups, [self.stop]]:
                first.append(len(row))
                row += group
            ids.append(row)
            firsts.append(first)
            lasts.append([at - 1 for at in [*first[1:], len(row)]])
        return {
            "input_ids": padded(ids),
            "attention_mask": padded([[1] * len(row) for row in ids]),
            "first_pieces": padded(firsts),
            "last_pieces": padded(lasts),
            "lengths": torch.tensor([len(words) for words in sentences]),
        }
