"""The copy mechanism, which the paper lacks. It reads the source as a bag, so the template alone decides the order."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .configuration_ckpara import CKParaConfig
from .modeling_layers import NEVER, attend, pick

_HEADS = 4


class Lookup(nn.Module):
    """Attention and a small MLP, both residual. It knows no positions."""

    def __init__(self, size: int, memory_size: int) -> None:
        super().__init__()
        inner = size // _HEADS * _HEADS
        self.query, self.pairs = nn.Linear(size, inner), nn.Linear(memory_size, 2 * inner)
        self.out = nn.Linear(inner, size)
        self.mlp = nn.Sequential(nn.LayerNorm(size), nn.Linear(size, size), nn.GELU(), nn.Linear(size, size))

    def forward(self, states: Tensor, memory: Tensor, mask: Tensor) -> Tensor:
        parts = (self.query(states), *self.pairs(memory).chunk(2, -1))
        query, keys, values = (part.unflatten(-1, (_HEADS, -1)).transpose(1, 2).flatten(0, 1) for part in parts)
        found = attend(query @ keys.mT * query.size(-1) ** -0.5, values, mask.repeat_interleave(_HEADS, 0))
        states = states + self.out(found.unflatten(0, (-1, _HEADS)).transpose(1, 2).flatten(2))
        return states + self.mlp(states)


def times_written(source: Tensor, previous: Tensor) -> Tensor:
    """For each step and source word, how often that word is among the `previous` words so far."""
    return (previous[:, :, None] == source[:, None]).cumsum(1)


class CopyMechanism(nn.Module):
    def __init__(self, config: CKParaConfig) -> None:
        super().__init__()
        size, hidden = config.text_size, config.hidden_size
        self.read, self.gather, self.norm = nn.Linear(config.vector_size, size), Lookup(size, size), nn.LayerNorm(size)
        self.from_head = nn.Linear(config.syntax_size, config.syntax_size)
        self.plan = Lookup(config.syntax_size, size)
        self.query, self.spent = nn.Linear(hidden, size), nn.Linear(hidden, 2)
        self.blend = nn.Sequential(nn.Linear(hidden + size, 2 * hidden), nn.GELU(), nn.Linear(2 * hidden, hidden))

    def memory(self, vectors: Tensor, mask: Tensor) -> Tensor:
        words = self.read(vectors)
        return self.norm(self.gather(words, words, mask))

    def inform(self, syntax: Tensor, heads: Tensor, memory: Tensor, mask: Tensor) -> Tensor:
        """Each place of the template, once it has seen its head's place and the words on offer."""
        above = pick(syntax, (heads - 1).clamp_min(0)) * (heads > 0)[..., None]
        return self.plan(syntax + self.from_head(above), memory, mask)

    def point(
        self, states: Tensor, memory: Tensor, source: Tensor, mask: Tensor, written: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The states with what they point at, and the score of copying each distinct source word."""
        same = (source[:, :, None] == source[:, None]) & mask[:, None]
        is_first = mask & ~same.tril(-1).any(-1)
        fresh, spent = self.spent(states).float()[..., None].unbind(-2)
        scores = (self.query(states) @ memory.mT).float() * memory.size(-1) ** -0.5
        scores = scores + 4 * torch.where(written < same.sum(-1)[:, None], fresh, spent)
        blended = states + self.blend(torch.cat([states, attend(scores, memory, is_first).to(states.dtype)], -1))
        return blended, scores.masked_fill(~is_first[:, None], NEVER)


def with_copies(logits: Tensor, places: Tensor, scores: Tensor) -> Tensor:
    """One softmax over writing and copying, in which a word has the probability of both."""
    places = places[:, None].expand_as(scores)
    return logits.scatter_add(-1, places, functional.softplus(scores - logits.gather(-1, places)))
