"""Extend T5's vocabulary with syntax labels and the characters that it lacks.

The new tokens are Unigram pieces such as `▁(NP`, not added tokens. So trees keep the paper's plain
bracket text at far fewer tokens, no label matches inside a word, and decoding is exact.
"""

import base64
import json
import string
import unicodedata
from collections.abc import Iterable

from transformers import T5Tokenizer

from dataset_builders.prompts import TREE_MARK
from dsmt_t5.modeling_dsmt_t5 import DsmtT5ForConditionalGeneration
from syntax_trees.labels import PHRASE_LABELS, TAGS

_WORD_START = "▁"
_SYNTAX_SCORE = -2.0
_CHARACTER_SCORE = -15.0
_SYNTAX_PIECES = [f"{_WORD_START}({label}" for label in PHRASE_LABELS + TAGS] + [")" * count for count in range(2, 6)]
_USUAL_CHARACTERS = string.punctuation + "".join(map(chr, range(0xA1, 0x180)))


def _charsmap(normalizer: dict | None) -> bytes | None:
    for step in normalizer.get("normalizers", [normalizer]) if normalizer else ():
        if step["type"] == "Precompiled":
            return base64.b64decode(step["precompiled_charsmap"])
    return None


def _relatives(piece: str, tokenizer: T5Tokenizer) -> list[int]:
    """The old pieces that spell the new one, accents aside."""
    text = unicodedata.normalize("NFD", piece.removeprefix(f"{_WORD_START}("))
    blank = {tokenizer.unk_token_id, tokenizer.convert_tokens_to_ids(_WORD_START)}
    return [id_ for id_ in tokenizer.encode(text, add_special_tokens=False) if id_ not in blank] or [
        tokenizer.unk_token_id
    ]


def extend_vocabulary(
    model: DsmtT5ForConditionalGeneration, tokenizer: T5Tokenizer, texts: Iterable[str] = ()
) -> T5Tokenizer:
    """Grow the model in place and return its new tokenizer, which can spell all of `texts`. Old ids stay."""
    backend = tokenizer.backend_tokenizer
    state = json.loads(backend.to_str())
    scores = dict(state["model"]["vocab"])
    ids = tokenizer.get_vocab()
    old = [(piece, scores.get(piece, 0.0)) for piece in sorted(ids, key=ids.__getitem__)]

    characters = " ".join({character for text in (_USUAL_CHARACTERS, *texts) for character in text})
    seen = backend.normalizer.normalize_str(characters) if backend.normalizer else characters
    wanted = dict.fromkeys([TREE_MARK, *_SYNTAX_PIECES], _SYNTAX_SCORE)
    wanted |= dict.fromkeys(sorted(set("".join(seen.split()))), _CHARACTER_SCORE)
    new = [(piece, score) for piece, score in wanted.items() if piece not in ids]
    if new:
        model.extend_vocabulary(len(old), [_relatives(piece, tokenizer) for piece, _ in new])

    extended = T5Tokenizer(
        vocab=old + new,
        _spm_precompiled_charsmap=_charsmap(state["normalizer"]),
        clean_up_tokenization_spaces=False,
    )
    extended.add_tokens([TREE_MARK], special_tokens=True)
    return extended
