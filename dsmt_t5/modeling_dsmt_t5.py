"""DSMT-T5: the T5 network over a vocabulary that also holds syntax labels."""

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
    def extend_vocabulary(self, first_id: int, relatives: list[list[int]]) -> None:
        """Add tokens from `first_id` on. Each starts near the mean of its relatives, a list of older ids.

        `resize_token_embeddings` will not do: its new rows are all alike, and it overwrites the
        separate output matrix of Flan-T5.
        """

        def extended(weight: Tensor) -> nn.Parameter:
            old = weight[:first_id]
            near = torch.stack([old[ids].mean(0) for ids in relatives])
            # Halfway to the centre, a new token takes no probability from its relatives. The noise sets it apart.
            new = (near + old.mean(0)) / 2 + 0.8 * old.std(0) * torch.randn_like(near)
            return nn.Parameter(torch.cat([old, new]))

        tied = torch.equal(self.lm_head.weight, self.shared.weight)
        inputs = extended(self.shared.weight)
        self.lm_head.weight = inputs if tied else extended(self.lm_head.weight)
        for embedding in (self.shared, self.encoder.embed_tokens, self.decoder.embed_tokens):
            embedding.weight, embedding.num_embeddings = inputs, len(inputs)
        self.lm_head.out_features = self.config.vocab_size = len(inputs)
