"""Word composable knowledge: how sound it is for one word to depend on another (equations 1 to 5)."""

from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers.utils import ModelOutput

from .configuration_ckpara import FIRST_WORD, KnowledgeConfig
from .modeling_layers import CKParaPreTrainedModel


@dataclass
class KnowledgeOutput(ModelOutput):
    loss: Tensor | None = None
    scores: Tensor | None = None


class RelationMaps(nn.Module):
    """f: an affine map for each relation, then tanh."""

    def __init__(self, config: KnowledgeConfig) -> None:
        super().__init__()
        self.size = config.relation_size
        self.maps = nn.Linear(config.vector_size, len(config.relations) * self.size)

    def forward(self, vectors: Tensor, relations: Tensor) -> Tensor:
        order, counts = relations.argsort(), relations.bincount(minlength=self.maps.out_features // self.size).tolist()
        groups = zip(
            vectors[order].split(counts), *(each.split(self.size) for each in self.maps.parameters()), strict=True
        )
        return torch.cat([functional.linear(*group) for group in groups])[order.argsort()].float().tanh()


class ComposableKnowledge(CKParaPreTrainedModel):
    config_class = KnowledgeConfig
    config: KnowledgeConfig
    main_input_name = "arcs"

    def __init__(self, config: KnowledgeConfig) -> None:
        super().__init__(config)
        self.vectors = nn.Embedding(len(config.words), config.vector_size)
        self.heads, self.dependents = RelationMaps(config), RelationMaps(config)
        self.post_init()

    def compose(self, heads: Tensor, relations: Tensor, dependents: Tensor, others: Tensor | None = None) -> Tensor:
        """S, from word vectors. With `others`, the dependents go through those relations' maps."""
        return (
            self.heads(heads, relations) * self.dependents(dependents, relations if others is None else others)
        ).sum(-1)

    def _scores(self, arcs: Tensor, others: Tensor | None = None) -> Tensor:
        heads, relations, dependents = arcs.unbind(-1)
        table = self.vectors.weight.detach()
        return self.compose(table[heads], relations, table[dependents], others)

    def forward(
        self, arcs: Tensor, negatives: Tensor | None = None, other_relations: Tensor | None = None
    ) -> KnowledgeOutput:
        """Each row of `arcs` and `negatives` is the ids of a head, a relation and a dependent.

        The loss is ℓ1 + α ℓ2 for each true arc, where ℓ2 takes one of `other_relations` for each.
        """
        if negatives is None or other_relations is None:
            return KnowledgeOutput(scores=self._scores(arcs))
        parts = [arcs, negatives, arcs]  # one pass, as the time goes into the many small maps
        together = self._scores(torch.cat(parts), torch.cat([arcs[:, 1], negatives[:, 1], other_relations]))
        true, false, mixed = together.split(list(map(len, parts)))
        contrast = functional.softplus(-true).sum() + functional.softplus(false).sum()
        loss = (contrast + self.config.separation * functional.softplus(mixed).sum()) / len(arcs)
        return KnowledgeOutput(loss=loss, scores=true)

    @cached_property
    def _word_ids(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.config.words) if number >= FIRST_WORD}

    def _word(self, word: str) -> int:
        if word.lower() not in self._word_ids:
            raise ValueError(f"{word!r} is not among the {len(self._word_ids):,} words that this knowledge has")
        return self._word_ids[word.lower()]

    def relation_id(self, relation: str) -> int:
        """An unseen subtype counts as its base type. For an unseen base type it is -1."""
        relations = self.config.relations
        return next((relations.index(name) for name in (relation, relation.partition(":")[0]) if name in relations), -1)

    def _ask(self, head: str, relation: str, dependents: Tensor) -> Tensor:
        if (number := self.relation_id(relation)) < 0:
            raise ValueError(f"no relation {relation!r}; choose from {', '.join(self.config.relations)}")
        arcs = torch.tensor([self._word(head), number, 0]).repeat(len(dependents), 1)
        arcs[:, 2] = dependents
        with torch.no_grad():
            return self._scores(arcs.to(self.device)).sigmoid()

    def score(self, head: str, relation: str, dependent: str) -> float:
        """From 0 to 1: σ(S), as in `score("drink", "obj", "water")`."""
        return self._ask(head, relation, torch.tensor([self._word(dependent)])).item()

    def best_dependents(self, head: str, relation: str, n: int = 10) -> list[tuple[str, float]]:
        scores = self._ask(head, relation, torch.arange(FIRST_WORD, len(self.config.words)))
        best = scores.topk(min(n, len(scores)))
        return [
            (self.config.words[FIRST_WORD + at], score)
            for score, at in zip(*(each.tolist() for each in best), strict=True)
        ]


def syntax_loss(
    knowledge: ComposableKnowledge,
    logits: Tensor,
    table: Tensor,
    head_vectors: Tensor,
    relations: Tensor,
    weights: Tensor,
    temperature: float,
) -> Tensor:
    """The sum of equation 18, with a row for each arc. `table` has the vectors of the words that `logits` score.

    A dependent is a straight-through Gumbel-softmax sample: one word's vector, with the gradient of the soft mixture.
    """
    noisy = logits - torch.rand_like(logits).clamp_min(1e-20).log().neg().log()
    mixture = (noisy / temperature).softmax(-1) @ table
    dependents = table[noisy.argmax(-1)] + (mixture - mixture.detach())
    return (weights * functional.softplus(-knowledge.compose(head_vectors, relations, dependents))).sum()
