"""Run linear layers in int8 on CPUs that have the instructions for it."""

import torch
from torch import Tensor, nn

from model_kit.compact import quantize_rows
from model_kit.hardware import cpu_has


def int8_is_fast() -> bool:
    return cpu_has("avx512_vnni")


class Int8Linear(nn.Module):
    """Each input row gets its own scale, so a row's result does not depend on the rest of its batch."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight, scale = quantize_rows(linear.weight.detach())
        self.weight, self.scale, self.bias = weight.T, scale.T, linear.bias.detach()

    def forward(self, inputs: Tensor) -> Tensor:
        rows, scale = quantize_rows(inputs.flatten(0, -2))
        products = torch._int_mm(rows, self.weight).float().mul_(scale)
        return torch.addcmul(self.bias, products, self.scale, out=products).unflatten(0, inputs.shape[:-1])


def use_int8(model: nn.Module) -> None:
    """Swap every linear layer, in place. The model can no longer be trained or saved."""
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear):
                setattr(parent, name, Int8Linear(child))
