"""A linear layer whose three matrix products, one forward and two backward, are in int8.

A CPU with VNNI does those twice as fast as in bfloat16. The weights that the optimiser moves stay float32.
Only the summed axis of a product must share a scale, so each operand gets one for each row or column of the other axis.
"""

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from dsmt_t5.packed.numbers import Activations, Floats, arrays, kernel, narrow, same_bits, widen

Bytes = NDArray[np.int8]

_TINY = np.float32(1e-30)


@kernel
def _by_rows(matrix: Activations, column_factors: Floats) -> tuple[Bytes, Floats]:
    """Quantise `matrix * column_factors`, with a scale for each row."""
    rows, size = matrix.shape
    values, scales = np.empty((rows, size), np.int8), np.empty(rows, np.float32)
    for row in range(rows):
        peak = np.uint32(0)
        for at in range(size):  # without their signs floats order as integers do, and that loop vectorises
            peak = max(peak, same_bits(abs(widen(matrix[row, at]) * column_factors[at])))
        scales[row] = max(same_bits(np.uint32(peak)), _TINY) / np.float32(127)
        inverse = np.float32(1) / scales[row]
        for at in range(size):
            values[row, at] = np.int8(np.int32(np.rint(widen(matrix[row, at]) * column_factors[at] * inverse)))
    return values, scales


@kernel
def _by_columns(matrix: Activations, row_factors: Floats) -> tuple[Bytes, Floats]:
    """Quantise `matrix * row_factors[:, None]`, with a scale for each column."""
    rows, size = matrix.shape
    values, peaks = np.empty((rows, size), np.int8), np.full(size, _TINY)
    for row in range(rows):
        factor = row_factors[row]
        for at in range(size):
            peaks[at] = max(peaks[at], abs(widen(matrix[row, at]) * factor))
    inverses = np.float32(127) / peaks
    for row in range(rows):
        factor = row_factors[row]
        for at in range(size):
            values[row, at] = np.int8(np.int32(np.rint(widen(matrix[row, at]) * factor * inverses[at])))
    return values, peaks / np.float32(127)


@kernel
def _rescale(products: NDArray[np.int32], row_scales: Floats, column_scales: Floats, out: Activations) -> None:
    for row in range(len(products)):
        scale = row_scales[row]
        for at in range(len(column_scales)):
            out[row, at] = narrow(np.float32(products[row, at]) * scale * column_scales[at], out)


def _ones(size: int) -> Floats:
    return np.ones(size, np.float32)


def _product(left: Bytes, right: Bytes, row_scales: Floats, column_scales: Floats, dtype: torch.dtype) -> Tensor:
    products = torch._int_mm(torch.from_numpy(left), torch.from_numpy(right))
    out = torch.empty_like(products, dtype=dtype)
    _rescale(products.numpy(), row_scales, column_scales, *arrays(out))
    return out


class Quantized(NamedTuple):
    values: Bytes
    scales: Floats

    @classmethod
    def of(cls, matrix: Tensor) -> "Quantized":
        return cls(*_by_rows(*arrays(matrix), _ones(matrix.size(1))))


class Int8Product(torch.autograd.Function):
    """`inputs @ weight.T`, given the weight's quantised form too."""

    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor, quantized: Quantized) -> Tensor:
        ctx.rows, ctx.weight = rows, _ = Quantized.of(inputs), quantized
        return _product(rows.values, quantized.values.T, rows.scales, quantized.scales, inputs.dtype)

    @staticmethod
    def backward(ctx: Any, d_out: Tensor) -> tuple[Tensor | None, ...]:
        # The saved operands' scales lie along the summed axis here, so they move into the gradient.
        (gradient,), ones = arrays(d_out), _ones(ctx.weight.values.shape[1])
        values, scales = _by_rows(gradient, ctx.weight.scales)
        d_inputs = _product(values, ctx.weight.values, scales, ones, d_out.dtype)
        values, scales = _by_columns(gradient, ctx.rows.scales)
        return d_inputs, _product(values.T, ctx.rows.values, scales, ones, torch.float32), None
