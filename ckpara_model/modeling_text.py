"""Text encoders: a source as one vector (equation 6). Each takes word ids, and is frozen inside the generator."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoConfig, AutoModel

from .configuration_ckpara import START, CKParaConfig
from .modeling_layers import IGNORED, BiGru, CKParaPreTrainedModel, WordScores, as_columns

PIECES = 4
"""How many of a Hub tokenizer's pieces stand for one word, at most."""


def masked_mean(states: Tensor, mask: Tensor) -> Tensor:
    return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True).clamp_min(1)


class RecurrentEncoder(nn.Module):
    def __init__(self, config: CKParaConfig) -> None:
        super().__init__()
        self.vectors = nn.Embedding(config.vocab_size, config.vector_size)
        self.gru = BiGru(config.vector_size, config.text_size)

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        states = self.gru(self.vectors.weight.detach()[ids], mask)
        return functional.layer_norm(masked_mean(states.float(), mask), states.shape[-1:])


class HubEncoder(nn.Module):
    """The mean state of a Hub model. `pieces` spells each word, with -1 after its end, so one tokenizer serves both.

    Its last two rows are what the Hub model wants before a sentence and after it.
    """

    pieces: Tensor

    def __init__(self, config: CKParaConfig) -> None:
        super().__init__()
        self.model = AutoModel.from_config(AutoConfig.for_model(**(config.hub_encoder or {})))
        self.register_buffer("pieces", torch.zeros(config.vocab_size + 2, PIECES, dtype=torch.long))

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        before, after = (self.pieces[row].expand(len(ids), -1) for row in (-2, -1))
        spelt = torch.cat([before, self.pieces[ids].masked_fill(~mask[..., None], -1).flatten(1), after], 1)
        longest = min(int((spelt >= 0).sum(1).max()), getattr(self.model.config, "max_position_embeddings", 512) - 2)
        spelt = spelt.gather(1, (spelt < 0).to(torch.uint8).argsort(dim=1, stable=True))[:, :longest]
        states = self.model.eval()(input_ids=spelt.clamp_min(0), attention_mask=(spelt >= 0).long()).last_hidden_state
        return functional.layer_norm(masked_mean(states.float(), spelt >= 0), states.shape[-1:])


def previous_words(labels: Tensor) -> Tensor:
    return functional.pad(labels[:, :-1], (1, 0), value=START).clamp_min(0)


class TextAutoEncoder(CKParaPreTrainedModel):
    """Pre-trains the recurrent encoder, by rebuilding a sentence from its vector."""

    config_class = CKParaConfig

    def __init__(self, config: CKParaConfig) -> None:
        super().__init__(config)
        self.encoder = RecurrentEncoder(config)
        self.decoder = nn.GRU(config.vector_size + config.text_size, config.text_size, batch_first=True)
        self.scores = WordScores(config.text_size, config.vector_size, config.vocab_size)
        self.post_init()

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        labels: Tensor,
        columns: Tensor | None = None,
        column_offsets: Tensor | None = None,
    ) -> dict[str, Tensor]:
        table, meaning = self.encoder.vectors.weight.detach(), self.encoder(input_ids, attention_mask.bool())
        inputs = torch.cat([table[previous_words(labels)], meaning[:, None].expand(-1, labels.size(1), -1)], -1)
        logits = self.scores(self.decoder(inputs)[0], table, columns, column_offsets)
        targets = as_columns(labels, columns).flatten()
        return {"loss": functional.cross_entropy(logits.flatten(0, 1), targets, ignore_index=IGNORED)}
