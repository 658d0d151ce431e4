"""CKPara's generator (equations 6 to 15), and its losses (16 to 20)."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers.utils import ModelOutput

from .configuration_ckpara import FIRST_SLOT, FIRST_WORD, CKParaConfig
from .modeling_copying import CopyMechanism, times_written, with_copies
from .modeling_knowledge import ComposableKnowledge, syntax_loss
from .modeling_layers import IGNORED, NEVER, BiGru, CKParaPreTrainedModel, WordScores, as_columns, attend
from .modeling_search import search
from .modeling_text import HubEncoder, RecurrentEncoder, masked_mean, previous_words

# A slot can only be copied. This keeps it from being written, and its sum with a copy's score exact.
_UNWRITABLE = -40.0


@dataclass
class CKParaOutput(ModelOutput):
    loss: Tensor | None = None
    logits: Tensor | None = None
    reconstruction_loss: Tensor | None = None
    syntax_loss: Tensor | None = None


class Context(NamedTuple):
    """What the decoder reads at every step. Without copying, `memory` is empty."""

    meaning: Tensor
    syntax: Tensor
    keys: Tensor
    values: Tensor
    template_mask: Tensor
    source: Tensor
    source_mask: Tensor
    memory: Tensor


def depths(heads: Tensor) -> Tensor:
    """Each word's level; the root word has 1."""
    above, levels = functional.pad(heads, (1, 0)), torch.ones_like(heads)
    for _ in range(heads.size(1)):
        levels, heads = levels + (heads > 0), above.gather(1, heads)
    return levels


class CKParaModel(CKParaPreTrainedModel):
    """It writes exactly one word for each place of a template. The tokenizer's `encode_inputs` makes its inputs."""

    config_class = CKParaConfig
    config: CKParaConfig

    def __init__(self, config: CKParaConfig) -> None:
        super().__init__(config)
        if config.text_encoder == "bag" and not config.copying:
            raise ValueError("the text encoder `bag` is a part of the copy mechanism; set copying")
        size, encoders = config.syntax_size, {"autoencoder": RecurrentEncoder, "hub": HubEncoder}
        self.words = nn.Embedding(config.vocab_size, config.vector_size)
        self.text_encoder = None if config.text_encoder == "bag" else encoders[config.text_encoder](config)
        self.heads = nn.Embedding(config.max_words + 1, size)
        self.relations = nn.Embedding(len(config.relations), size)
        self.syntax = nn.ModuleList(BiGru(size if layer else 2 * size, size) for layer in range(config.syntax_layers))
        step = config.vector_size + config.text_size + size
        self.query, self.key, self.value = nn.Linear(step, size), nn.Linear(size, size), nn.Linear(size, size)
        self.decoder = nn.GRU(step + size, config.hidden_size, batch_first=True)
        self.scores = WordScores(config.hidden_size, config.vector_size, config.vocab_size)
        self.copying = CopyMechanism(config) if config.copying else None
        self.dropout = nn.Dropout(config.dropout)
        self._judge: tuple[ComposableKnowledge, Tensor] | None = None
        self.post_init()

    def get_input_embeddings(self) -> nn.Embedding:
        return self.words

    def use_knowledge(self, knowledge: ComposableKnowledge | None) -> None:
        """Add the syntax loss. The knowledge is frozen, and is not saved with this model. It must have the same ids."""
        self._judge = None
        if knowledge is not None:
            numbers = torch.tensor([knowledge.relation_id(name) for name in self.config.relations])
            self._judge = knowledge.requires_grad_(False).eval(), numbers

    def encode(
        self, input_ids: Tensor, attention_mask: Tensor, heads: Tensor, relations: Tensor, template_mask: Tensor
    ) -> Context:
        source_mask, template_mask = attention_mask.bool(), template_mask.bool()
        memory = self.copying.memory(self.words(input_ids), source_mask) if self.copying else input_ids[:, :0]
        if self.text_encoder is None:
            meaning = masked_mean(memory, source_mask)
        else:
            with torch.no_grad():
                meaning = self.text_encoder(input_ids, source_mask)
        syntax = torch.cat([self.heads(heads), self.relations(relations)], -1)
        for number, layer in enumerate(self.syntax):
            output = self.dropout(layer(syntax, template_mask))
            syntax = output + syntax if self.copying and number else output
            if self.copying and not number:
                syntax = self.copying.inform(syntax, heads, memory, source_mask)
        return Context(
            meaning, syntax, self.key(syntax), self.value(syntax), template_mask, input_ids, source_mask, memory
        )

    def decode(
        self,
        context: Context,
        previous: Tensor,
        start: int = 0,
        hidden: Tensor | None = None,
        columns: Tensor | None = None,
        column_offsets: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        """The logits from step `start` to the last of the `previous` words, and the GRU's state after that."""
        words = self.words(previous[:, start:])
        meaning = context.meaning[:, None].expand(-1, words.size(1), -1)
        step = torch.cat([words, meaning.float(), context.syntax[:, start : previous.size(1)].float()], -1)
        attended = attend(self.query(step) @ context.keys.mT, context.values, context.template_mask)
        states, hidden = self.decoder(torch.cat([step, attended.float()], -1), hidden)
        states = self.dropout(states)
        if self.copying:
            written = times_written(context.source, previous)[:, start:]
            states, copies = self.copying.point(states, context.memory, context.source, context.source_mask, written)
        logits = self.scores(states, self.words.weight, columns, column_offsets)
        logits[..., FIRST_SLOT:FIRST_WORD] = _UNWRITABLE
        return with_copies(logits, as_columns(context.source, columns), copies) if self.copying else logits, hidden

    def _syntax_loss(
        self, logits: Tensor, labels: Tensor, heads: Tensor, relations: Tensor, columns: Tensor | None
    ) -> Tensor:
        """The root has no arc, and an arc with an unknown word or relation cannot be judged."""
        if self._judge is None or not self.config.syntax_weight:
            return logits.new_zeros(())
        knowledge, numbers = self._judge[0].to(logits.device), self._judge[1].to(logits.device)
        gold_heads, relations = labels.gather(1, (heads - 1).clamp_min(0)), numbers[relations]
        arcs = (heads > 0) & (labels >= FIRST_WORD) & (gold_heads >= FIRST_WORD) & (relations >= 0)
        weights = (-depths(heads)).exp() if self.config.depth_weights else torch.ones_like(heads)
        vectors = knowledge.vectors.weight
        table = vectors[: self.config.vocab_size] if columns is None else vectors[columns]
        judged = (logits[arcs], table, vectors[gold_heads[arcs]], relations[arcs], weights[arcs])
        return syntax_loss(knowledge, *judged, self.config.gumbel_temperature) / (labels != IGNORED).sum()

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        heads: Tensor,
        relations: Tensor,
        template_mask: Tensor,
        labels: Tensor,
        columns: Tensor | None = None,
        column_offsets: Tensor | None = None,
    ) -> CKParaOutput:
        """Both losses are means over the words.

        With `columns`, the softmax sees only those ids. They are sorted, and hold all marks, inputs and labels.
        """
        context = self.encode(input_ids, attention_mask, heads, relations, template_mask)
        logits, _ = self.decode(context, previous_words(labels), 0, None, columns, column_offsets)
        rebuilding = functional.cross_entropy(logits.flatten(0, 1), as_columns(labels, columns).flatten())
        syntax = self._syntax_loss(logits, labels, heads, relations, columns)
        loss = rebuilding + self.config.syntax_weight * syntax
        return CKParaOutput(loss=loss, logits=logits, reconstruction_loss=rebuilding, syntax_loss=syntax)

    @torch.no_grad()
    def generate(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        heads: Tensor,
        relations: Tensor,
        template_mask: Tensor,
        **options: Any,
    ) -> Any:
        """Each row's word ids, padded. No mark is ever written, so nor is `<unk>`.

        `options` are `num_beams`, `num_return_sequences`, `do_sample`, `temperature`, `top_k`, `top_p` and
        `return_dict_in_generate`, as in transformers.
        """
        context = self.encode(input_ids, attention_mask, heads, relations, template_mask)

        def expanded(copies: int) -> Any:
            rows = Context(*(part.repeat_interleave(copies, 0) for part in context))
            slots = torch.arange(FIRST_SLOT, FIRST_WORD, device=input_ids.device)
            copyable = (rows.source[..., None] == slots).any(1) & self.config.copying
            banned = functional.pad(~copyable, (FIRST_SLOT, 0), value=True)

            def step(previous: Tensor, hidden: Tensor | None) -> tuple[Tensor, Tensor]:
                logits, hidden = self.decode(rows, previous, previous.size(1) - 1, hidden)
                logits[:, 0, :FIRST_WORD].masked_fill_(banned, NEVER)
                return logits[:, 0], hidden

            return step

        default: dict[str, Any] = {} if options.get("do_sample") else {"num_beams": self.config.num_search_beams}
        return search(expanded, context.template_mask, **(default | options))
