"""The compiled loops as differentiable functions of tensors."""

from typing import Any, NamedTuple

import torch
from torch import Tensor

from dsmt_t5.packed import kernels
from dsmt_t5.packed.numbers import arrays


class AddNorm(torch.autograd.Function):
    """Add a layer's output to the float32 residual stream. Return the new stream, and its norm for the next layer."""

    @staticmethod
    def forward(ctx: Any, stream: Tensor, update: Tensor, gain: Tensor, epsilon: float) -> tuple[Tensor, Tensor]:
        total, normed = torch.empty_like(stream), torch.empty_like(update)
        scales = kernels.add_norm(*arrays(stream, update, gain), epsilon, *arrays(total, normed))
        ctx.save_for_backward(total, torch.from_numpy(scales), gain)
        return total, normed

    @staticmethod
    def backward(ctx: Any, d_total: Tensor, d_normed: Tensor) -> tuple[Tensor | None, ...]:
        # Only the next `AddNorm` reads the stream, so its gradient can be changed in place.
        d_update = d_normed.new_empty(d_normed.shape)
        d_gain = kernels.add_norm_backward(*arrays(*ctx.saved_tensors, d_normed, d_total, d_update))
        return d_total, d_update, torch.from_numpy(d_gain), None


class Layout(NamedTuple):
    """Which rows attend to which. The starts have one entry more than there are sequences."""

    starts: kernels.Starts
    memory_starts: kernels.Starts
    causal: bool
    head_width: int


class Attention(torch.autograd.Function):
    """`memory` holds keys and values side by side. Without it, they follow the queries in `queries`."""

    @staticmethod
    def forward(ctx: Any, queries: Tensor, memory: Tensor | None, bias: Tensor, layout: Layout) -> Tensor:
        out = queries.new_empty(len(queries), len(bias) * layout.head_width)
        ctx.weights = kernels.attend(
            *arrays(queries, queries if memory is None else memory),
            layout.starts,
            layout.memory_starts,
            *arrays(bias),
            layout.causal,
            (0,) * layout.head_width,
            *arrays(out),
        )
        ctx.layout = layout
        ctx.save_for_backward(queries, memory, bias)
        return out

    @staticmethod
    def backward(ctx: Any, d_out: Tensor) -> tuple[Tensor | None, ...]:
        (queries, memory, bias), layout = ctx.saved_tensors, ctx.layout
        d_queries, d_bias = torch.empty_like(queries), bias.new_zeros(bias.shape)
        d_memory = None if memory is None else torch.empty_like(memory)
        kernels.attend_backward(
            *arrays(queries, queries if memory is None else memory),
            layout.starts,
            layout.memory_starts,
            ctx.weights,
            layout.causal,
            (0,) * layout.head_width,
            *arrays(d_out, d_queries, d_queries if d_memory is None else d_memory, d_bias),
        )
        return d_queries, d_memory, d_bias, None
