"""Grow T5's vocabulary, stage by stage. Old ids never change.

Syntax labels are Unigram pieces such as `▁(NP`, not added tokens. So trees keep the paper's plain bracket
text at far fewer tokens, and no label adds a space to a word: decoding is exact. Marks such as `<sep>` are
added tokens, and a user's text that looks like one is escaped.
"""

import base64
import json
import re
import string
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from typing import Literal

import torch
from torch import Tensor
from transformers import T5Tokenizer

from dataset_builders.prompts import EXEMPLAR_MARK, SEPARATOR, TREE_MARK
from dataset_builders.tasks.structure import NO_PARENT, NODE_TOKENS
from dsmt_t5.modeling_dsmt_t5 import DsmtT5ForConditionalGeneration
from syntax_trees.labels import PHRASE_LABELS, TAGS

Step = Literal["stage1", "stage2", "scpg"]

WORD_START = "▁"

_MARK = re.compile(r"<\w+>")
_SYNTAX_SCORE = -2.0
_BARE_LABEL_SCORE = -9.0
_CHARACTER_SCORE = -15.0
_USUAL_CHARACTERS = string.punctuation + "".join(map(chr, range(0xA1, 0x180)))

_CLOSERS = [start + ")" * count for start in ("", WORD_START) for count in range(1, 6)]
_PLACES = [f"<{kind}_{number}>" for kind in "HS" for number in range(1, 41)]
_LABELS = dict.fromkeys((f"{WORD_START}({label}" for label in PHRASE_LABELS + TAGS), _SYNTAX_SCORE) | dict.fromkeys(
    (WORD_START + label for label in PHRASE_LABELS + TAGS if label[0].isalpha()), _BARE_LABEL_SCORE
)
_OPEN_PHRASES = [f"{WORD_START}({label})" for label in PHRASE_LABELS]
_SHARED = dict.fromkeys([SEPARATOR, *_CLOSERS], _SYNTAX_SCORE)
_PIECES: dict[Step, dict[str, float]] = {
    "stage1": _SHARED | dict.fromkeys([*NODE_TOKENS, *_PLACES, NO_PARENT], _SYNTAX_SCORE),
    "stage2": _SHARED | _LABELS,
    "scpg": _SHARED | _LABELS | dict.fromkeys([TREE_MARK, EXEMPLAR_MARK, *_OPEN_PHRASES], _SYNTAX_SCORE),
}


def piece_scores(tokenizer: T5Tokenizer) -> dict[str, float]:
    """Every token's log probability, in the order of their ids."""
    scores = dict(json.loads(tokenizer.backend_tokenizer.to_str())["model"]["vocab"])
    ids = tokenizer.get_vocab()
    return {piece: scores.get(piece, 0.0) for piece in sorted(ids, key=ids.__getitem__)}


def _charsmap(tokenizer: T5Tokenizer) -> bytes | None:
    normalizer = json.loads(tokenizer.backend_tokenizer.to_str())["normalizer"]
    for step in normalizer.get("normalizers", [normalizer]) if normalizer else ():
        if step["type"] == "Precompiled":
            return base64.b64decode(step["precompiled_charsmap"])
    return None


def _relatives(piece: str, tokenizer: T5Tokenizer) -> list[int]:
    """The old pieces that spell the new one, accents aside. A numbered mark has its numeral."""
    if piece in _OPEN_PHRASES:
        text = piece[1:-1]
    elif _MARK.fullmatch(piece):
        text = piece[1:-1].rpartition("_")[2]
    else:
        text = unicodedata.normalize("NFD", piece.removeprefix(WORD_START).removeprefix("("))
    blank = {tokenizer.unk_token_id, tokenizer.convert_tokens_to_ids(WORD_START)}
    ids = [id_ for id_ in tokenizer.encode(text, add_special_tokens=False) if id_ not in blank]
    return ids or [tokenizer.unk_token_id]


def _first_rows(pieces: list[str], tokenizer: T5Tokenizer) -> Callable[[Tensor], Tensor]:
    """A function from the old embeddings to those of `pieces`."""
    ids = tokenizer.get_vocab()
    nodes = [ids[token] for token in NODE_TOKENS if token in ids]
    relatives = [_relatives(piece, tokenizer) for piece in pieces]

    def rows(old: Tensor) -> Tensor:
        near = torch.stack([old[each].mean(0) for each in relatives])
        noise = torch.randn_like(near)
        # Halfway to the centre, a new token takes no probability from its relatives. The noise sets it apart.
        new = (near + old.mean(0)) / 2 + 0.8 * old.std(0) * noise
        if nodes:
            labels = [at for at, piece in enumerate(pieces) if piece in _LABELS]
            new[labels] = old[nodes].mean(0) + old[nodes].std(0) * noise[labels]
        return new

    return rows


def _characters(tokenizer: T5Tokenizer, texts: Iterable[str]) -> Mapping[str, float]:
    found = set(_USUAL_CHARACTERS)
    for text in texts:
        found.update(text)
    normalizer = tokenizer.backend_tokenizer.normalizer
    seen = normalizer.normalize_str(" ".join(found)) if normalizer else " ".join(found)
    return dict.fromkeys(sorted(set("".join(seen.split()))), _CHARACTER_SCORE)


def with_pieces(tokenizer: T5Tokenizer, new: Mapping[str, float]) -> T5Tokenizer:
    pieces = {**piece_scores(tokenizer), **new}
    extended = T5Tokenizer(
        vocab=list(pieces.items()),
        _spm_precompiled_charsmap=_charsmap(tokenizer),
        clean_up_tokenization_spaces=False,
    )
    marks = [piece for piece in pieces if _MARK.fullmatch(piece) and piece not in extended.get_added_vocab()]
    prompt_marks = (TREE_MARK, EXEMPLAR_MARK)
    extended.add_tokens([mark for mark in marks if mark in prompt_marks], special_tokens=True)
    extended.add_tokens([mark for mark in marks if mark not in prompt_marks])
    return extended


def extend_vocabulary(
    model: DsmtT5ForConditionalGeneration, tokenizer: T5Tokenizer, texts: Iterable[str] = (), step: Step = "scpg"
) -> T5Tokenizer:
    """Grow the model in place by what the step needs, and return its new tokenizer, which can spell all of `texts`.

    After stage 1, syntax labels are drawn from the Gaussian of the trained node embeddings.
    """
    old = piece_scores(tokenizer)
    wanted = {**_PIECES[step], **({} if step == "stage1" else _characters(tokenizer, texts))}
    new = {piece: score for piece, score in wanted.items() if piece not in old}
    if new:
        model.extend_vocabulary(len(old), _first_rows(list(new), tokenizer))
    return with_pieces(tokenizer, new)
