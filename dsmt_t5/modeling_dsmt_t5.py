"""DSMT-T5: the T5 network over a vocabulary that also holds syntax labels."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from transformers import T5ForConditionalGeneration

from .configuration_dsmt_t5 import DsmtT5Config


class DsmtT5ForConditionalGeneration(T5ForConditionalGeneration):
    config_class = DsmtT5Config
    config: DsmtT5Config
    # T5's loss is a mean already. Without this, `Trainer` multiplies it by accumulation steps and processes.
    accepts_loss_kwargs = False

    @torch.no_grad()
    def extend_vocabulary(self, first_id: int, new_rows: Callable[[Tensor], Tensor]) -> None:
        """Add tokens from `first_id` on. `new_rows` makes their embeddings from the older ones.

        `resize_token_embeddings` will not do: its new rows are all alike, and it overwrites the
        separate output matrix of Flan-T5.
        """

        def extended(weight: Tensor) -> nn.Parameter:
            return nn.Parameter(torch.cat([weight[:first_id], new_rows(weight[:first_id])]))

        self.config.base_vocab_size = self.config.base_vocab_size or first_id
        tied = torch.equal(self.lm_head.weight, self.shared.weight)
        inputs = extended(self.shared.weight)
        self.lm_head.weight = inputs if tied else extended(self.lm_head.weight)
        for embedding in (self.shared, self.encoder.embed_tokens, self.decoder.embed_tokens):
            embedding.weight, embedding.num_embeddings = inputs, len(inputs)
        self.lm_head.out_features = self.config.vocab_size = len(inputs)
