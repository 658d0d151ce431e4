"""The parser's training batches and their labels."""

from random import Random

import torch
from torch import Tensor

from model_kit.batches import fill_batches
from syntax_parsers.builtin.configuration_parser import SyntaxParserConfig
from syntax_parsers.builtin.examples import Example, join_hyphens
from syntax_parsers.builtin.modeling_parser import IGNORE
from syntax_parsers.builtin.pieces import PieceEncoder, padded


def training_batches(
    examples: list[Example], encoder: PieceEncoder, epochs: int, budget: int, rng: Random
) -> list[list[Example]]:
    """Every batch of the whole run, in order, so that a resumed run sees what a straight one does."""
    sizes = [encoder.count(example.words) for example in examples]
    spellings = [(example, join_hyphens(example)) for example in examples]
    batches = []
    for _ in range(epochs):
        order = sorted(range(len(examples)), key=lambda index: sizes[index] + 2 * rng.random())
        epoch = [[rng.choice(spellings[index]) for index in batch] for batch in fill_batches(order, sizes, budget)]
        rng.shuffle(epoch)
        batches += epoch
    return batches


class Collator:
    """Turns one ready-made batch into tensors, hiding a share of the pieces."""

    def __init__(self, config: SyntaxParserConfig, encoder: PieceEncoder, masking: float) -> None:
        self.encoder = encoder
        self.masking = masking
        self.tags, self.phrases, self.relations = (
            {label: number for number, label in enumerate(labels)}
            for labels in (config.tags, config.phrases, config.relations)
        )

    def _spans(self, examples: list[Example], size: int) -> Tensor:
        chart = torch.full((len(examples), size + 1, size + 1), IGNORE).numpy()
        for row, example in enumerate(examples):
            if example.spans is not None:
                chart[row, :, : len(example.words) + 1] = 0
                for (start, end), chain in example.chains().items():
                    chart[row, start, end] = self.phrases.get(chain, IGNORE)
        first, last = torch.triu_indices(size + 1, size + 1, 1)
        return torch.from_numpy(chart)[:, first, last]

    def __call__(self, batches: list[list[Example]]) -> dict[str, Tensor]:
        (examples,) = batches
        inputs = self.encoder([example.words for example in examples])
        ids = inputs["input_ids"]
        # A generator of its own, because a data loader fetches ahead of the random state in a checkpoint.
        draws = torch.rand(ids.shape, generator=torch.Generator().manual_seed(int(ids.sum())))
        hidden = (draws < self.masking) & (ids != self.encoder.start) & (ids != self.encoder.stop)
        tags = [[self.tags.get(tag, IGNORE) for tag in example.tags] for example in examples]
        heads = [example.heads or [IGNORE] * len(example.words) for example in examples]
        relations = [
            [self.relations.get(relation, IGNORE) for relation in example.relations or [""] * len(example.words)]
            for example in examples
        ]
        return inputs | {
            "input_ids": ids.masked_fill(hidden, self.encoder.mask),
            "tags": padded(tags, IGNORE),
            "spans": self._spans(examples, int(inputs["lengths"].max())),
            "heads": padded(heads, IGNORE),
            "relations": padded(relations, IGNORE),
        }
