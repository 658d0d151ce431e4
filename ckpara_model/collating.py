"""Training batches from single sentences: a noisy source, the sentence's own template, and the sentence."""

from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import Any

import torch
from torch import Tensor

from ckpara_model.configuration_ckpara import FIRST_WORD
from ckpara_model.fitting import Batch
from ckpara_model.noise import Noise, Words
from ckpara_model.settings import CKParaSettings
from ckpara_model.tokenization_ckpara import CKParaTokenizer, Template
from syntax_trees import DependencyTree


def template_of(tree: DependencyTree) -> Template:
    return list(zip(tree.heads, tree.relations, strict=True))


class Collator:
    """Without `templates` it serves the auto-encoder, whose source is the whole sentence."""

    def __init__(
        self,
        tokenizer: CKParaTokenizer,
        sentences: Sequence[Words],
        templates: Sequence[DependencyTree] | None,
        settings: CKParaSettings,
    ) -> None:
        self.tokenizer, self.templates, self.settings = tokenizer, templates, settings
        self.sentences = [tuple(map(str.lower, words)) for words in sentences]

    @cached_property
    def noise(self) -> Noise:
        """It indexes every sentence, which the auto-encoder does not need."""
        return Noise(self.sentences, self.tokenizer, self.settings)

    def _columns(self, inputs: Any, seed: int) -> dict[str, Tensor]:
        """The batch's words, the commonest, and a sample of the others, each of which stands for several."""
        size, count = len(self.tokenizer.word_list), self.settings.sampled_rows
        chosen = torch.arange(size) < FIRST_WORD + count
        chosen[inputs["input_ids"]] = chosen[inputs["labels"].clamp_min(0)] = True
        others = (~chosen).nonzero()[:, 0]
        if not count or len(others) <= count:
            return {}
        drawn = others[torch.randperm(len(others), generator=torch.Generator().manual_seed(seed))[:count]]
        offsets = torch.zeros(size).index_fill(0, drawn, torch.tensor(len(others) / count).log())
        columns = chosen.index_fill(0, drawn, True).nonzero()[:, 0]
        return {"columns": columns, "column_offsets": offsets[columns]}

    def __call__(self, batch: Batch) -> dict[str, Tensor]:
        rng, targets = Random(batch.seed), [self.sentences[row] for row in batch.rows]
        if self.templates is None:
            inputs = self.tokenizer.encode_inputs(targets, None, targets)
        else:
            templates = [template_of(self.templates[row]) for row in batch.rows]
            inputs = self.tokenizer.encode_inputs([self.noise(words, rng) for words in targets], templates, targets)
        return dict(inputs) | self._columns(inputs, batch.seed)
