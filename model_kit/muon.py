"""Muon (Jordan et al. 2024) for a pre-trained network, whose tensors differ in size by orders of magnitude."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.optim.adam import adam

from model_kit.hardware import Hardware

# Each step is an odd quintic. Together they put all singular values over 0.001 between 0.3 and 1.7.
_QUINTICS = ((8.16, -22.48, 15.88), (4.04, -2.81, 0.50), (3.89, -2.77, 0.51), (3.29, -2.37, 0.46))
# On a CPU, whole matrices take as long as the gradient of a hundred examples, and blocks a quarter of that.
_BLOCK_ROWS = 128
_SMALLEST_SIZE = 1e-3
# Fused, it is one pass over a table of embeddings, and else eight.
_PLAIN_ADAM: dict[str, Any] = {"fused": True, "eps": 1e-12, "weight_decay": 0, "amsgrad": False, "maximize": False}


def orthogonalize(matrix: Tensor) -> Tensor:
    """Make the singular values of each block of rows about equal, by Newton-Schulz iteration."""
    rows = next(rows for rows in range(_BLOCK_ROWS, 0, -1) if not len(matrix) % rows)
    blocks = matrix.view(-1, rows, matrix.size(1))
    blocks = blocks / (blocks.norm(dim=(1, 2), keepdim=True) * 1.02 + 1e-20)
    for linear, cubic, quintic in _QUINTICS:
        gram = blocks @ blocks.mT
        polynomial = torch.baddbmm(gram, gram, gram, beta=cubic, alpha=quintic)
        blocks = torch.baddbmm(blocks, polynomial, blocks, beta=linear)
    return blocks.view_as(matrix)


def _rms(tensor: Tensor) -> float:
    return tensor.norm(dtype=torch.float32).item() / tensor.numel() ** 0.5


class Muon(torch.optim.Optimizer):
    """A step moves each tensor by about `lr` times its first RMS.

    A group with `orthogonal=False` takes Adam's direction, and one with `first_row` leaves earlier rows alone.
    A group's `size` takes the place of the first RMS, for tensors that start at zero.
    """

    def __init__(self, groups: Iterable[dict[str, Any]], lr: float, betas: tuple[float, float], hardware: Hardware):
        defaults = {"lr": lr, "betas": betas, "weight_decay": 0.0, "orthogonal": True, "first_row": 0, "size": 0}
        super().__init__(groups, defaults)
        self.hardware = hardware

    def _update(self, group: dict[str, Any], parameter: Tensor) -> None:
        weight, gradient = parameter.data[group["first_row"] :], parameter.grad[group["first_row"] :]  # type: ignore[index]
        state, (first, second) = self.state[parameter], group["betas"]
        if not state:
            size = group["size"] or max(_rms(weight), _SMALLEST_SIZE)
            moments = ["mean"] if group["orthogonal"] else ["mean", "squares"]
            state.update({name: torch.zeros_like(weight) for name in moments}, count=0, size=size)
        rate = group["lr"] * state["size"]
        if group["weight_decay"]:
            weight.mul_(1 - group["lr"] * group["weight_decay"])
        if group["orthogonal"]:
            ahead = gradient.lerp_(state["mean"].lerp_(gradient, 1 - first), first)
            direction = orthogonalize(ahead.bfloat16() if self.hardware.bf16 else ahead)
            weight.add_(direction, alpha=-rate / (_rms(direction) + 1e-20))
        else:
            count = torch.tensor(float(state["count"]), device=weight.device)
            tensors = [weight], [gradient.contiguous()], [state["mean"]], [state["squares"]], list[Tensor](), [count]
            adam(*tensors, lr=rate, beta1=first, beta2=second, **_PLAIN_ADAM)
        state["count"] += 1

    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            self.hardware.map(partial(self._update, group), [each for each in group["params"] if each.grad is not None])
