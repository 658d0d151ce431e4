"""Constrain decoding so that the output is one well-formed tree, over given words if there are any."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from transformers import LogitsProcessor, T5Tokenizer

from dsmt_t5.vocabulary import WORD_START

_LIKELY = 32


class Prefix(NamedTuple):
    """The start of a tree, read character by character."""

    words: tuple[str, ...] | None = None
    """The words still to come, as a tree spells them; `None` allows any."""
    depth: int = 0
    item: str = ""
    needs_label: bool = False
    needs_child: bool = True

    @property
    def is_whole(self) -> bool:
        return not self.depth and not self.needs_child

    def _ended_item(self) -> "Prefix | None":
        if not self.item:
            return self
        if self.needs_label:
            return self._replace(item="", needs_label=False)
        if self.words is not None and self.item != self.words[0]:
            return None
        return self._replace(item="", needs_child=False, words=self.words and self.words[1:])

    def _after(self, character: str) -> "Prefix | None":
        if character not in "() ":
            item = self.item + character
            fits = self.needs_label or self.words is None or (self.words and self.words[0].startswith(item))
            return self._replace(item=item) if self.depth and fits else None
        state = self._ended_item()
        if state is None or character == " ":
            return state
        if state.needs_label or state.is_whole:
            return None
        if character == "(":
            return (
                None if state.words == () else state._replace(depth=state.depth + 1, needs_label=True, needs_child=True)
            )
        if state.needs_child or (state.depth == 1 and state.words):
            return None
        return state._replace(depth=state.depth - 1)

    def after(self, text: str) -> "Prefix | None":
        """`None` if no tree starts so."""
        state: Prefix | None = self
        for character in text:
            if state is None:
                break
            state = state._after(character)
        return state

    def completion(self) -> str:
        """The least text that makes the tree whole."""
        if self.is_whole:
            return ""
        if not self.depth:
            return f"(X {' '.join(self.words or 'X')})"
        if self.needs_label or not self.item:
            start = " " if self.item or not self.needs_label else "X "
            return start + " ".join(self.words or "X" * self.needs_child) + ")" * self.depth
        return " ".join(self.words or ()).removeprefix(self.item) + ")" * self.depth


def token_texts(tokenizer: T5Tokenizer) -> list[str]:
    """The text of each id. A mark stands apart from its neighbours, and padding and the like are empty."""
    texts = [token.replace(WORD_START, " ") for token in tokenizer.convert_ids_to_tokens(list(range(len(tokenizer))))]
    for id_, token in tokenizer.added_tokens_decoder.items():
        texts[id_] = "" if token.special else f" {token.content} "
    return texts


class TreeConstraint(LogitsProcessor):
    """For greedy decoding: leaves each row only its best token that a tree can go on with.

    Where none can spell the next word the row ends, and its prefix's `completion` gives the rest.
    """

    def __init__(self, texts: Sequence[str], eos: int, words: Sequence[Sequence[str] | None]) -> None:
        self.texts, self.eos = texts, eos
        self.prefixes = [Prefix(None if row is None else tuple(row)) for row in words]
        self._ended: set[int] = set()

    def _by_score(self, scores: Tensor, likely: list[int]) -> Iterator[int]:
        yield from likely
        yield from scores.argsort(descending=True).tolist()

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        chosen = []
        for row, likely in enumerate(scores.topk(min(_LIKELY, scores.size(1))).indices.tolist()):
            prefix, token = self.prefixes[row], self.eos
            if not prefix.is_whole and row not in self._ended:
                for id_ in self._by_score(scores[row], likely):
                    if id_ < len(self.texts) and self.texts[id_] and (after := prefix.after(self.texts[id_])):
                        self.prefixes[row], token = after, id_
                        break
            if token == self.eos:
                self._ended.add(row)
            chosen.append([token])
        return torch.full_like(scores, -torch.inf).scatter_(1, torch.tensor(chosen, device=scores.device), 0)
