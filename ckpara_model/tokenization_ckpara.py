"""CKPara's tokenizer: whole lower-case words, and templates."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
from transformers import BatchEncoding, PreTrainedTokenizerFast

from .configuration_ckpara import FIRST_SLOT, FIRST_WORD, PAD, SLOTS, UNKNOWN

MARKS = ("<pad>", "<unk>", "<s>", *(f"<word_{number}>" for number in range(SLOTS)))

Words = str | Sequence[str]
"""A list of words, or a text with spaces between them."""
Template = Sequence[tuple[int, str]]
"""For each word its head, from 1 or 0 for the root, and its relation."""


def _words(sentence: Words) -> Sequence[str]:
    return sentence.split() if isinstance(sentence, str) else sentence


def _padded(rows: Sequence[Sequence[int]], fill: int = PAD) -> torch.Tensor:
    width = max(map(len, rows))
    return torch.tensor([[*row, *[fill] * (width - len(row))] for row in rows])


def _mask(rows: Sequence[Sequence[object]]) -> torch.Tensor:
    lengths = torch.tensor(list(map(len, rows)))
    return (torch.arange(int(lengths.max())) < lengths[:, None]).long()


def check_template(template: Template, max_words: int) -> None:
    """Raise a `ValueError` unless it is a tree that is short enough."""
    if not 0 < len(template) <= max_words:
        raise ValueError(f"the template has {len(template)} words, and this model writes 1 to {max_words}")
    heads = [0, *(head for head, _ in template)]
    if heads.count(0) != 2 or not all(0 <= head <= len(template) for head in heads):
        raise ValueError("the template is no tree: one word must have head 0, and the others another word's number")
    for _ in range(len(template).bit_length()):
        heads = [heads[head] for head in heads]
    if any(heads):
        raise ValueError("the template is no tree: a word is its own ancestor")


class CKParaTokenizer(PreTrainedTokenizerFast):
    """With `copying`, a source's unknown words become numbered slots, which `decode_outputs` fills again."""

    def __init__(
        self, *args: Any, relations: Sequence[str] = (), max_words: int = 64, copying: bool = False, **kwargs: Any
    ) -> None:
        kwargs |= {"bos_token": None, "eos_token": None}  # or loading adds a </s> that the model has no row for
        super().__init__(*args, relations=list(relations), max_words=max_words, copying=copying, **kwargs)
        self.relations, self.max_words, self.copying = list(relations), max_words, copying

    @classmethod
    def convert_to_native_format(cls, trust_remote_code: bool = False, **kwargs: Any) -> Any:
        """Read the file as it is. Otherwise transformers rebuilds a class that has its own `__init__` as a BPE."""
        return super().convert_to_native_format(trust_remote_code=True, **kwargs)

    @classmethod
    def of(cls, words: Iterable[str], **settings: Any) -> "CKParaTokenizer":
        ids = {word: number for number, word in enumerate(dict.fromkeys([*MARKS, *words]))}
        backend = Tokenizer(models.WordLevel(ids, MARKS[UNKNOWN]))
        backend.normalizer, backend.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.WhitespaceSplit()
        return cls(tokenizer_object=backend, pad_token=MARKS[PAD], unk_token=MARKS[UNKNOWN], **settings)

    @cached_property
    def word_ids(self) -> dict[str, int]:
        """Without the marks, so that a user's `<unk>` is a word like any other."""
        return {word: number for word, number in self.get_vocab().items() if number >= FIRST_WORD}

    @cached_property
    def word_list(self) -> list[str]:
        return [*MARKS, *sorted(self.word_ids, key=self.word_ids.__getitem__)]

    @cached_property
    def _relation_ids(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.relations)}

    def _relation(self, name: str) -> int:
        for known in (name, name.partition(":")[0], "dep"):
            if known in self._relation_ids:
                return self._relation_ids[known]
        raise ValueError(f"no relation {name!r}; choose from {', '.join(self.relations)}")

    def _slots(self, source: Sequence[str]) -> dict[str, int]:
        unknown = dict.fromkeys(word for word in map(str.lower, source) if word not in self.word_ids)
        return dict(zip(unknown, range(FIRST_SLOT, FIRST_WORD), strict=False)) if self.copying else {}

    def _ids(self, words: Sequence[str], slots: dict[str, int]) -> list[int]:
        return [self.word_ids.get(word) or slots.get(word, UNKNOWN) for word in map(str.lower, words)]

    def encode_inputs(
        self, sources: Sequence[Words], templates: Sequence[Template] | None, targets: Sequence[Words] | None = None
    ) -> BatchEncoding:
        """The tensors for `generate`, and with `targets` for `forward`."""
        if isinstance(sources, str) or not all(rows := list(map(_words, sources))) or not rows:
            raise ValueError("expected a list of sources, none of them blank")
        slots = list(map(self._slots, rows))
        inputs = {"input_ids": _padded(list(map(self._ids, rows, slots))), "attention_mask": _mask(rows)}
        if templates is not None:
            for _, template in zip(rows, templates, strict=True):
                check_template(template, self.max_words)
            inputs["heads"] = _padded([[head for head, _ in template] for template in templates])
            inputs["relations"] = _padded([[self._relation(name) for _, name in template] for template in templates])
            inputs["template_mask"] = _mask(templates)
        if targets is not None:
            inputs["labels"] = _padded(list(map(self._ids, map(_words, targets), slots)), -100)
        return BatchEncoding(inputs)

    def decode_outputs(self, sequences: torch.Tensor, sources: Sequence[Words]) -> list[str]:
        """Words with spaces between them, spelt as in their source. A source can have several outputs in a row."""
        outputs = []
        for number, ids in enumerate(sequences.tolist()):
            source = _words(sources[number * len(sources) // len(sequences)])
            slots = {slot: word for word, slot in self._slots(source).items()}
            # The first word's capital is kept only for a word that is too rare to be known.
            spelt = {
                word.lower(): word
                for at, word in enumerate(source)
                if at or word.lower() in slots.values() or not word.istitle()
            }
            words = (slots.get(id_) or self.word_list[id_] for id_ in ids if id_ != PAD)
            outputs.append(" ".join(spelt.get(word, word) for word in words))
        return outputs
