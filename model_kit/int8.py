"""Run linear layers in int8 on CPUs that have the instructions for it."""

import numba
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from model_kit.compact import quantize_rows
from model_kit.hardware import cpu_has

Floats = NDArray[np.float32]


def int8_is_fast() -> bool:
    return cpu_has("avx512_vnni")


# These two are one pass over memory each. As torch operations they take longer than the product itself.
@numba.njit(cache=True, nogil=True, error_model="numpy")
def _quantize(rows: Floats) -> tuple[NDArray[np.int8], Floats]:
    values = np.empty(rows.shape, np.int8)
    peaks = np.empty(len(rows), np.int32)
    scales = peaks.view(np.float32)
    bits = rows.view(np.int32)  # without their signs, floats order as integers do, and that loop vectorises
    for row in range(len(rows)):
        peak = np.int32(0)
        for column in range(rows.shape[1]):
            peak = max(peak, np.int32(bits[row, column] & 0x7FFFFFFF))
        peaks[row] = peak
        scales[row] = max(scales[row], 1e-12) / 127
        inverse = np.float32(1 / scales[row])
        for column in range(rows.shape[1]):
            values[row, column] = np.int8(np.rint(rows[row, column] * inverse))
    return values, scales


@numba.njit(cache=True, nogil=True)
def _rescale(products: NDArray[np.int32], row_scales: Floats, column_scales: Floats, bias: Floats) -> Floats:
    """In place: the result takes the memory of `products`."""
    outputs = products.view(np.float32)
    line = np.empty(len(bias), np.float32)
    for row in range(len(products)):
        scale = row_scales[row]
        for column in range(len(bias)):
            line[column] = np.float32(products[row, column]) * scale * column_scales[column] + bias[column]
        for column in range(len(bias)):
            outputs[row, column] = line[column]
    return outputs


class Int8Linear(nn.Module):
    """Each input row gets its own scale, so a row's result does not depend on the rest of its batch."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight, scales = quantize_rows(linear.weight.detach())
        self.weight, self.scales, self.bias = weight.T, scales.flatten().numpy(), linear.bias.detach().numpy()

    def forward(self, inputs: Tensor) -> Tensor:
        rows, scales = _quantize(inputs.flatten(0, -2).contiguous().numpy())
        products = torch._int_mm(torch.from_numpy(rows), self.weight).numpy()
        return torch.from_numpy(_rescale(products, scales, self.scales, self.bias)).unflatten(0, inputs.shape[:-1])


def use_int8(model: nn.Module) -> None:
    """Swap every linear layer, in place. The model can no longer be trained or saved."""
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear):
                setattr(parent, name, Int8Linear(child))
