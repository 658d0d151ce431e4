"""The layers that CKPara's networks share."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import PreTrainedModel
from transformers import initialization as init

IGNORED = -100
NEVER = -1e4


def pick(states: Tensor, places: Tensor) -> Tensor:
    """`states[b, places[b, i]]` for every `b` and `i`."""
    return states.gather(1, places[..., None].expand(-1, -1, states.size(-1)))


def attend(scores: Tensor, values: Tensor, mask: Tensor) -> Tensor:
    return scores.masked_fill(~mask[:, None], NEVER).softmax(-1).to(values.dtype) @ values


class BiGru(nn.Module):
    """Rows are padded at the end. Turning each round by hand is faster on a CPU than packing."""

    def __init__(self, inputs: int, size: int) -> None:
        super().__init__()
        self.ahead = nn.GRU(inputs, size // 2, batch_first=True)
        self.back = nn.GRU(inputs, size - size // 2, batch_first=True)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        turned = (mask.sum(1, keepdim=True) - 1 - torch.arange(mask.size(1), device=mask.device)).clamp_min(0)
        return torch.cat([self.ahead(inputs)[0], pick(self.back(pick(inputs, turned))[0], turned)], -1)


class WordScores(nn.Module):
    """The output layer, which is tied to a table of word vectors."""

    def __init__(self, size: int, vector_size: int, words: int) -> None:
        super().__init__()
        self.project = nn.Linear(size, vector_size)
        self.prior = nn.Embedding(words, 1)

    def forward(self, states: Tensor, table: Tensor, columns: Tensor | None, offsets: Tensor | None) -> Tensor:
        """With `columns`, only those words are scored. `offsets` make up for the words that are left out."""
        prior = self.prior.weight[:, 0]
        if columns is not None:
            table, prior = table[columns], prior[columns] + (0 if offsets is None else offsets)
        return functional.linear(self.project(states) * table.size(1) ** -0.5, table).float() + prior


def as_columns(ids: Tensor, columns: Tensor | None) -> Tensor:
    """Where the ids stand among the sorted `columns`."""
    return ids if columns is None else torch.searchsorted(columns, ids.contiguous()).where(ids != IGNORED, IGNORED)


class CKParaPreTrainedModel(PreTrainedModel):
    # The losses are means already. Without this, `Trainer` multiplies them by the number of processes.
    accepts_loss_kwargs = False

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        """The stock method leaves a GRU's weights as they lie in memory."""
        if isinstance(module, nn.Embedding):
            init.normal_(module.weight, std=float(module.embedding_dim > 1))
        elif isinstance(module, nn.Linear | nn.GRU):
            for weight in module.parameters():
                init.normal_(weight, std=weight.size(1) ** -0.5 * 0.7 if weight.dim() > 1 else 0)
        else:
            super()._init_weights(module)
