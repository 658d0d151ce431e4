"""One BERT encoder under three heads: tags, labelled spans and biaffine arcs."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import BertConfig, BertModel, PreTrainedModel
from transformers import initialization as init
from transformers.utils import ModelOutput

from .configuration_parser import SyntaxParserConfig

IGNORE = -100


@dataclass
class SyntaxParserOutput(ModelOutput):
    """For `n` words: tags `(batch, n, tags)`, spans `(batch, spans, phrases)`, arcs `(batch, n, n + 1)`.

    Spans are in the order of `torch.triu_indices(n + 1, n + 1, 1)`. `states` is `(batch, n + 2, size)`.
    """

    loss: Tensor | None = None
    tags: Tensor | None = None
    spans: Tensor | None = None
    arcs: Tensor | None = None
    states: Tensor | None = None


def _pick(states: Tensor, index: Tensor) -> Tensor:
    """`states[b, index[b, i]]` for every `b` and `i`."""
    rows = index + torch.arange(len(states), device=index.device)[:, None] * states.size(1)
    return states.flatten(0, 1).index_select(0, rows.flatten()).unflatten(0, index.shape)


class WordContext(nn.Module):
    """A residual BiLSTM over words. Reversing each row by hand is faster on a CPU than packing."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(size, size // 2, batch_first=True)
        self.back = nn.LSTM(size, size // 2, batch_first=True)
        self.norm = nn.LayerNorm(size // 2 * 2)

    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:
        reverse = (lengths[:, None] - 1 - torch.arange(words.size(1), device=words.device)).clamp_min(0)
        back = _pick(self.back(_pick(words, reverse))[0], reverse)
        return words + self.norm(torch.cat([self.ahead(words)[0], back], -1))


class SpanHead(nn.Module):
    """Labels each span from the words on both sides of its two ends."""

    def __init__(self, size: int, config: SyntaxParserConfig) -> None:
        super().__init__()
        self.sizes = [config.head_size, config.head_size, config.head_size // 2, config.head_size // 2]
        self.fences = nn.Linear(2 * size, sum(self.sizes))
        self.widths = nn.Embedding(config.max_distance + 1, config.head_size)
        self.norm = nn.LayerNorm(config.head_size)
        self.labels = nn.Linear(config.head_size, len(config.phrases))

    def forward(self, states: Tensor) -> Tensor:
        fences = self.fences(torch.cat([states[:, :-1], states[:, 1:]], -1))
        start, end, opens, closes = fences.split(self.sizes, -1)
        first, last = torch.triu_indices(fences.size(1), fences.size(1), 1, device=states.device)
        widths = self.widths((last - first).clamp_max(self.widths.num_embeddings - 1))
        logits = self.labels(self.norm(start.index_select(1, first) + end.index_select(1, last) + widths).relu())
        is_phrase = (opens @ closes.mT)[:, first, last] * opens.size(-1) ** -0.5
        logits[..., 0] -= is_phrase
        return logits


class ArcHead(nn.Module):
    """Scores every word as the head of every other; position 0 is the root."""

    def __init__(self, size: int, config: SyntaxParserConfig) -> None:
        super().__init__()
        self.reach = config.max_distance
        self.roles = nn.Linear(size, 2 * config.head_size)
        self.bilinear = nn.Linear(config.head_size, config.head_size)
        self.distances = nn.Linear(config.head_size, 2 * self.reach + 1)
        self.dropout = nn.Dropout(config.head_dropout)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        dependents, heads = self.dropout(functional.gelu(self.roles(states[:, :-1]))).chunk(2, -1)
        dependents = dependents[:, 1:]
        positions = torch.arange(heads.size(1), device=states.device)
        offsets = positions[None, :] - positions[1:, None]
        buckets = (offsets.clamp(-self.reach, self.reach) + self.reach).masked_fill(positions == 0, self.reach)
        scores = self.bilinear(dependents) @ heads.mT * heads.size(-1) ** -0.25
        scores = scores + self.distances(dependents).gather(-1, buckets.expand_as(scores))
        return scores.masked_fill((offsets == 0) | (positions > lengths[:, None, None]), -1e4)


class RelationHead(nn.Module):
    """Labels the arc from each word's given head."""

    def __init__(self, size: int, config: SyntaxParserConfig) -> None:
        super().__init__()
        self.roles = nn.Linear(size, 2 * config.head_size)
        self.labels = nn.Linear(2 * config.head_size, len(config.relations))

    def forward(self, states: Tensor, heads: Tensor) -> Tensor:
        as_dependent, as_head = self.roles(states).chunk(2, -1)
        dependent, head = as_dependent[:, 1:-1], _pick(as_head, heads)
        return self.labels(torch.cat([functional.gelu(dependent + head), dependent * head], -1))


def _summed_loss(logits: Tensor, labels: Tensor) -> Tensor:
    return functional.cross_entropy(logits.flatten(0, 1).float(), labels.flatten(), reduction="sum")


class SyntaxParserModel(PreTrainedModel):
    config_class = SyntaxParserConfig
    config: SyntaxParserConfig
    base_model_prefix = "parser"
    accepts_loss_kwargs = False

    def __init__(self, config: SyntaxParserConfig) -> None:
        super().__init__(config)
        # The backward pass of SDPA is slow on CPUs.
        encoder = BertConfig(**config.encoder, attn_implementation="eager")
        self.encoder = BertModel(encoder, add_pooling_layer=False)
        self.dropout = nn.Dropout(config.head_dropout)
        self.context = WordContext(encoder.hidden_size)
        self.tag_head = nn.Linear(encoder.hidden_size, len(config.tags))
        self.span_head = SpanHead(encoder.hidden_size, config)
        self.arc_head = ArcHead(encoder.hidden_size, config)
        self.relation_head = RelationHead(encoder.hidden_size, config)
        self.post_init()

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if isinstance(module, nn.LSTM):
            for weight in module.parameters():
                init.uniform_(weight, -(module.hidden_size**-0.5), module.hidden_size**-0.5)

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        first_pieces: Tensor,
        last_pieces: Tensor,
        lengths: Tensor,
        tags: Tensor | None = None,
        spans: Tensor | None = None,
        heads: Tensor | None = None,
        relations: Tensor | None = None,
    ) -> SyntaxParserOutput:
        """`first_pieces` and `last_pieces` locate [CLS], each word and [SEP]. Labels of -100 are not learnt."""
        pieces = self.encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        words = (_pick(pieces, first_pieces) + _pick(pieces, last_pieces)) / 2
        states = self.dropout(self.context(self.dropout(words), lengths + 2))
        tag_logits = self.tag_head(states[:, 1:-1])
        span_logits = self.span_head(states)
        arc_logits = self.arc_head(states, lengths)
        loss = None
        if tags is not None and spans is not None and heads is not None and relations is not None:
            relation_logits = self.relation_head(states, heads.clamp_min(0))
            loss = (
                0.5 * _summed_loss(tag_logits, tags)
                + _summed_loss(span_logits, spans)
                + _summed_loss(arc_logits, heads)
                + _summed_loss(relation_logits, relations)
            ) / lengths.sum()
        return SyntaxParserOutput(loss=loss, tags=tag_logits, spans=span_logits, arcs=arc_logits, states=states)
