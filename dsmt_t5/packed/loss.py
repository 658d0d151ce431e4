"""A batch's loss: cut into packs, which the CPU's threads work through side by side."""

import math
from typing import Any

import numpy as np
import torch
from torch import Tensor

from dsmt_t5.packed.int8 import Quantized
from dsmt_t5.packed.network import ACTIVATIONS, IGNORED, Pack, Weights, layer_weights, summed_loss
from model_kit.hardware import Hardware

# The matrix library compiles a routine for each shape, so packs are filled up to few sizes.
_ROW_STEP = 32
_OUTPUT_ROW_STEP = 256
_MOST_PACK_TOKENS = 4096
_MATRICES = (".in", ".memory", ".out")


class _Known(torch.autograd.Function):
    """Hands gradients that are already computed to autograd."""

    @staticmethod
    def forward(ctx: Any, loss: Tensor, gradients: list[Tensor], *weights: Tensor) -> Tensor:
        ctx.gradients = gradients
        return loss.clone()

    @staticmethod
    def backward(ctx: Any, scale: Tensor) -> tuple[Tensor | None, ...]:
        gradients, ctx.gradients = ctx.gradients, None
        return None, None, *(gradients if scale == 1 else (gradient.mul_(scale.item()) for gradient in gradients))


def _end_to_end(rows: Tensor, used: Tensor, filler: int) -> tuple[Tensor, np.ndarray]:
    """Drop the padding. One more sequence, of fillers, rounds the size up."""
    lengths = used.sum(1).tolist()
    lengths.append(_ROW_STEP - sum(lengths) % _ROW_STEP)
    return torch.cat([rows[used], torch.full((lengths[-1],), filler)]), np.cumsum([0, *lengths])


class PackedLoss:
    """Call it with a batch that is padded on the right, as `DataCollatorForSeq2Seq` makes it.

    Args:
        counts: how often each token occurs in the targets.
        int8: whether the layers' matrix products are in int8.
    """

    def __init__(self, model: Any, hardware: Hardware, counts: Tensor | None = None, int8: bool = False) -> None:
        self.model, self.hardware, self.int8 = model, hardware, int8
        self.by_count = torch.arange(0) if counts is None else counts.argsort(descending=True, stable=True)

    @staticmethod
    def suits(model: Any, hardware: Hardware) -> bool:
        config = model.config
        return hardware.device == "cpu" and not config.dropout_rate and config.feed_forward_proj in ACTIVATIONS

    def _output_rows(self, in_batch: Tensor, sampled_rows: int) -> tuple[Tensor, Tensor]:
        """The tokens that the softmax sees, in order, and what to add to their logits."""
        size = self.model.config.vocab_size
        offsets = torch.zeros(size)
        rest = torch.ones(size, dtype=torch.bool)
        rest[in_batch] = rest[self.by_count[:sampled_rows]] = False
        others = rest.nonzero().flatten()
        drawn = sampled_rows + (len(others) - size - sampled_rows) % _OUTPUT_ROW_STEP
        if not sampled_rows or drawn >= len(others):
            return torch.arange(size), offsets
        offsets[others] = math.log(len(others) / drawn)
        rest[others[torch.randperm(len(others))[:drawn]]] = False
        return (~rest).nonzero().flatten(), offsets[~rest]

    def _weights(self, inputs: Tensor, outputs: Tensor, longest: int) -> dict[str, Tensor]:
        model, dtype = self.model, torch.bfloat16 if self.hardware.bf16 else torch.float32
        weights = {}
        for name, parts in layer_weights(model, longest):
            cast = parts if self.int8 or not name.endswith(_MATRICES) else [part.to(dtype) for part in parts]
            weights[name] = torch.cat(cast) if len(cast) > 1 else cast[0]
        head = model.lm_head.weight.index_select(0, outputs)
        # Taking out the mean row changes no probability, and keeps the logits where bfloat16 is precise.
        head = head - head.detach().mean(0)
        scale = model.config.d_model**-0.5 if model.config.scale_decoder_outputs else 1
        return weights | {"inputs": model.shared.weight.index_select(0, inputs), "outputs": (head * scale).to(dtype)}

    def __call__(
        self, input_ids: Tensor, attention_mask: Tensor, labels: Tensor, label_count: float, sampled_rows: int = 0
    ) -> Tensor:
        """The summed loss of the labels, divided by `label_count`.

        With `sampled_rows` the softmax sees only the batch's tokens, that many of the commonest, and as many
        drawn from the rest, which are weighted to stand for all of them.
        """
        read, written = attention_mask.bool(), labels != IGNORED
        shifted = self.model.prepare_decoder_input_ids_from_labels(labels)
        inputs = torch.cat([input_ids.flatten(), shifted.flatten(), labels[written]]).unique()
        outputs, offsets = self._output_rows(inputs, sampled_rows)
        with torch.autocast("cpu", enabled=False):
            weights = self._weights(inputs, outputs, max(input_ids.size(1), labels.size(1), _ROW_STEP))
        matrices = [name for name in weights if self.int8 and name.endswith(_MATRICES)]
        quantized = dict(
            zip(matrices, self.hardware.map(Quantized.of, [weights[name] for name in matrices]), strict=True)
        )
        trained = [name for name, weight in weights.items() if weight.requires_grad]
        sums: list[Tensor] = []

        def work(rows: Tensor) -> tuple[Tensor, tuple[Tensor, ...]]:
            pack = Pack(
                *_end_to_end(torch.searchsorted(inputs, input_ids[rows]), read[rows], 0),
                *_end_to_end(torch.searchsorted(inputs, shifted[rows]), written[rows], 0),
                _end_to_end(torch.searchsorted(outputs, labels[rows]), written[rows], IGNORED)[0],
            )
            own = {name: weight.detach().requires_grad_(weight.requires_grad) for name, weight in weights.items()}
            with torch.autocast("cpu", enabled=False):
                loss = summed_loss(Weights(own, quantized), self.model.config, pack, offsets) / label_count
                return loss.detach(), torch.autograd.grad(loss, [own[name] for name in trained])

        # Dealt out by size, the packs take about the same time.
        sizes, workers = read.sum(1) + written.sum(1), self.hardware.workers
        order = sizes.argsort(stable=True)
        count = min(workers * math.ceil(sizes.sum().item() / workers / _MOST_PACK_TOKENS), len(order))
        total = torch.zeros(())
        for first in range(0, count, workers):
            packs = [order[at::count] for at in range(first, min(first + workers, count))]
            for loss, gradients in self.hardware.map(work, packs):
                total += loss
                sums = [a.add_(b) for a, b in zip(sums, gradients, strict=True)] if sums else list(gradients)
        return _Known.apply(total, sums, *(weights[name] for name in trained))
