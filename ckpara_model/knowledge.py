"""Train the word composable knowledge on a treebank's arcs, and test it."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from ckpara_model.configuration_ckpara import UNKNOWN, KnowledgeConfig
from ckpara_model.fitting import Batch, Fitted, draw_batches, fit
from ckpara_model.modeling_knowledge import ComposableKnowledge
from ckpara_model.settings import CKParaSettings
from model_kit.training import Run
from syntax_trees import DependencyTree, InputError

NEGATIVES = ("swapped words", "another relation", "another word")

_BATCH_ARCS = 1024
_MOST_ARCS = 3_000_000
_REDRAWS = 5
_FREQUENCY_POWER = 0.75
_OPTIMIZER = {"optimizer": "adamw", "learning_rate": 6e-3, "weight_decay": 0.3}


def arcs_of(trees: Iterable[DependencyTree]) -> Iterator[tuple[str, str, str]]:
    """Head, relation and dependent. The root has no head word, and so no arc."""
    for tree in trees:
        for word, head, relation in zip(tree.tokens, tree.heads, tree.relations, strict=True):
            if head:
                yield tree.tokens[head - 1].lower(), relation, word.lower()


def _numbered(knowledge: ComposableKnowledge, trees: Iterable[DependencyTree]) -> np.ndarray:
    ids = {word: number for number, word in enumerate(knowledge.config.words)}
    relations: dict[str, int] = {}
    rows = []
    for head, name, word in arcs_of(trees):
        relation = relations[name] if name in relations else relations.setdefault(name, knowledge.relation_id(name))
        rows += [(ids.get(head, UNKNOWN), relation, ids.get(word, UNKNOWN))] if relation >= 0 else []
    return np.array(rows, np.int64).reshape(-1, 3)


class Corrupter:
    """Makes the three kinds of negative. Words are drawn by their frequency to the power 0.75."""

    def __init__(self, attested: np.ndarray, words: int, relations: int) -> None:
        self.shape, self.relations = (words, relations, words), relations
        self.attested = np.unique(self._keys(attested))
        weights = np.bincount(attested[:, ::2].ravel(), minlength=words) ** _FREQUENCY_POWER
        self.word_shares = weights.cumsum() / weights.sum()

    def _keys(self, arcs: np.ndarray) -> np.ndarray:
        return np.asarray(np.ravel_multi_index(tuple(arcs.T), self.shape))

    def _is_attested(self, arcs: np.ndarray) -> np.ndarray:
        keys = self._keys(arcs)
        return np.asarray(self.attested[np.searchsorted(self.attested, keys) % len(self.attested)] == keys)

    def other_relations(self, arcs: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return (arcs[:, 1] + rng.integers(1, self.relations, len(arcs))) % self.relations

    def _draw(self, arcs: np.ndarray, kind: str, rng: np.random.Generator) -> np.ndarray:
        new = arcs[:, ::-1].copy() if kind == NEGATIVES[0] else arcs.copy()
        if kind == NEGATIVES[1]:
            new[:, 1] = self.other_relations(arcs, rng)
        if kind == NEGATIVES[2]:
            sides = 2 * rng.integers(2, size=len(arcs))
            new[np.arange(len(arcs)), sides] = np.searchsorted(self.word_shares, rng.random(len(arcs)))
        return new

    def __call__(self, arcs: np.ndarray, kind: str, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """A corruption of each arc, and whether it will do: an attested triple does not."""
        new = self._draw(arcs, kind, rng)
        for _ in range(_REDRAWS):
            again = self._is_attested(new)
            new[again] = self._draw(arcs[again], kind, rng)
        return new, ~self._is_attested(new)


def train_knowledge(
    trees: Sequence[DependencyTree], words: Sequence[str], vectors: Tensor, settings: CKParaSettings, run: Run
) -> tuple[ComposableKnowledge, Fitted]:
    relations = sorted({relation for _, relation, _ in arcs_of(trees)})
    if len(relations) < 2:
        raise InputError("the knowledge needs sentences with two relations or more; give more, or a ckpara.treebank")
    sizes = {"vector_size": vectors.size(1), "relation_size": settings.relation_size}
    config = KnowledgeConfig(words=list(words), relations=relations, separation=settings.separation, **sizes)
    knowledge = ComposableKnowledge(config)
    knowledge.vectors.requires_grad_(False).weight.copy_(vectors)
    arcs = _numbered(knowledge, trees)
    corrupt = Corrupter(arcs, len(words), len(relations))

    def collate(batch: Batch) -> dict[str, Tensor]:
        true, rng = arcs[batch.rows], np.random.default_rng(batch.seed)
        negatives = np.concatenate([new[will_do] for new, will_do in (corrupt(true, kind, rng) for kind in NEGATIVES)])
        arrays = {"arcs": true, "negatives": negatives, "other_relations": corrupt.other_relations(true, rng)}
        return {name: torch.from_numpy(array) for name, array in arrays.items()}

    count = min(math.ceil(settings.knowledge_epochs * len(arcs)), _MOST_ARCS)
    batches = draw_batches([1] * len(arcs), count, _BATCH_ARCS, run.seed)
    return knowledge, fit(knowledge, batches, collate, settings.model_copy(update=_OPTIMIZER), run, "knowledge")


@torch.no_grad()
def ranking_accuracy(
    knowledge: ComposableKnowledge, test: Sequence[DependencyTree], learnt: Sequence[DependencyTree], seed: int = 0
) -> dict[str, float]:
    """For each kind of negative, the percentage of the test arcs that score above a corruption of that kind.

    Corruptions that occur in either treebank are left out, and a tie is a miss.
    """
    arcs, config, rng = _numbered(knowledge, test), knowledge.config, np.random.default_rng(seed)
    if not len(arcs):
        return {}
    corrupt = Corrupter(np.concatenate([arcs, _numbered(knowledge, learnt)]), len(config.words), len(config.relations))
    shares = {}
    for kind in NEGATIVES:
        new, will_do = corrupt(arcs, kind, rng)
        true, false = (knowledge(torch.from_numpy(each[will_do]).to(knowledge.device)).scores for each in (arcs, new))
        if will_do.any():
            shares[kind] = 100 * (true > false).float().mean().item()
    return shares


def cut_vocabulary(knowledge: ComposableKnowledge, size: int) -> None:
    """Keep the first words: those of the generator."""
    knowledge.config.words = knowledge.config.words[:size]
    knowledge.vectors = torch.nn.Embedding.from_pretrained(knowledge.vectors.weight[:size].clone())
