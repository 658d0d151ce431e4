"""Compiled loops for the parts of a T5 layer that are not matrix products. Sums are always float32."""

import numpy as np
from numpy.typing import NDArray

from dsmt_t5.packed.numbers import Activations, Floats, kernel, narrow, widen
from dsmt_t5.packed.vectors import add_scaled, dot, load_row, store_row

Starts = NDArray[np.int64]
Width = tuple[int, ...]
"""As long as a head is wide."""


@kernel
def add_norm(
    stream: Floats, update: Activations, gain: Floats, epsilon: float, total: Floats, normed: Activations
) -> Floats:
    """Write `stream + update` and its RMS norm. Return each row's 1 / RMS."""
    rows, size = stream.shape
    scales = np.empty(rows, np.float32)
    for row in range(rows):
        squares = np.float32(0)
        for at in range(size):
            value = stream[row, at] + widen(update[row, at])
            total[row, at] = value
            squares += value * value
        scales[row] = scale = np.float32(1 / np.sqrt(squares / size + epsilon))
        for at in range(size):
            normed[row, at] = narrow(total[row, at] * scale * gain[at], normed)
    return scales


@kernel
def add_norm_backward(
    total: Floats, scales: Floats, gain: Floats, d_normed: Activations, d_total: Floats, d_update: Activations
) -> Floats:
    """Add the norm's gradient to `d_total`, and copy the sum to `d_update`. Return the gain's gradient."""
    rows, size = total.shape
    d_gain = np.zeros(size, np.float32)
    for row in range(rows):
        scale, along = scales[row], np.float32(0)
        for at in range(size):
            product = widen(d_normed[row, at]) * total[row, at] * scale
            d_gain[at] += product
            along += product * gain[at]
        along *= scale / np.float32(size)
        for at in range(size):
            value = d_total[row, at] + scale * (widen(d_normed[row, at]) * gain[at] - total[row, at] * along)
            d_total[row, at] = value
            d_update[row, at] = narrow(value, d_update)
    return d_gain


@kernel
def _load(source: Activations, first: int, count: int, column: int, width: Width, target: Floats) -> None:
    for row in range(count):
        load_row(target, row, source, first + row, column, width)


@kernel
def _store(source: Floats, first: int, count: int, column: int, width: Width, target: Activations) -> None:
    for row in range(count):
        store_row(source, row, target, first + row, column, width)


@kernel
def _clear(matrix: Floats, rows: int) -> None:
    for row in range(rows):
        for at in range(matrix.shape[1]):
            matrix[row, at] = 0


@kernel
def attend(
    queries: Activations,
    memory: Activations,
    starts: Starts,
    memory_starts: Starts,
    bias: Floats,
    causal: bool,
    width: Width,
    out: Activations,
) -> Floats:
    """Attention within each sequence. Return its weights, in the order of the loops.

    Queries are the first columns of `queries`; keys and values are the last of `memory`.
    `bias[head]` has a column for each offset from query to key, with 0 in the middle.
    """
    heads, middle, size = len(bias), bias.shape[1] // 2, len(width)
    first_key = memory.shape[1] - 2 * heads * size
    weights = np.empty(heads * np.sum(np.diff(starts) * np.diff(memory_starts)), np.float32)
    scratch = np.empty((4, middle + 1, size), np.float32)
    q, k, v, mixed = scratch[0], scratch[1], scratch[2], scratch[3]
    done = 0
    for sequence in range(len(starts) - 1):
        top, memory_top = starts[sequence], memory_starts[sequence]
        rows, memory_rows = starts[sequence + 1] - top, memory_starts[sequence + 1] - memory_top
        for head in range(heads):
            _load(queries, top, rows, head * size, width, q)
            _load(memory, memory_top, memory_rows, first_key + head * size, width, k)
            _load(memory, memory_top, memory_rows, first_key + (heads + head) * size, width, v)
            _clear(mixed, rows)
            for row in range(rows):
                seen = row + 1 if causal else memory_rows
                line, offsets = weights[done : done + seen], bias[head, middle - row :]
                done += seen
                peak, total = np.float32(-1e30), np.float32(0)
                for key in range(seen):
                    score = offsets[key] + dot(q, row, k, key, width)
                    line[key], peak = score, max(peak, score)
                for key in range(seen):
                    # The floor keeps denormal numbers, which are slow, out of the sums.
                    line[key] = np.exp(max(line[key] - peak, np.float32(-30)))
                    total += line[key]
                for key in range(seen):
                    line[key] /= total
                    add_scaled(mixed, row, v, key, line[key], width)
            _store(mixed, top, rows, head * size, width, out)
    return weights


@kernel
def attend_backward(
    queries: Activations,
    memory: Activations,
    starts: Starts,
    memory_starts: Starts,
    weights: Floats,
    causal: bool,
    width: Width,
    d_out: Activations,
    d_queries: Activations,
    d_memory: Activations,
    d_bias: Floats,
) -> None:
    heads, middle, size = len(d_bias), d_bias.shape[1] // 2, len(width)
    first_key = memory.shape[1] - 2 * heads * size
    scratch, d_weights = np.empty((7, middle + 1, size), np.float32), np.empty(middle + 1, np.float32)
    q, k, v, d_mixed, d_q, d_k, d_v = scratch[0], scratch[1], scratch[2], scratch[3], scratch[4], scratch[5], scratch[6]
    done = 0
    for sequence in range(len(starts) - 1):
        top, memory_top = starts[sequence], memory_starts[sequence]
        rows, memory_rows = starts[sequence + 1] - top, memory_starts[sequence + 1] - memory_top
        for head in range(heads):
            key_column, value_column = first_key + head * size, first_key + (heads + head) * size
            _load(queries, top, rows, head * size, width, q)
            _load(d_out, top, rows, head * size, width, d_mixed)
            _load(memory, memory_top, memory_rows, key_column, width, k)
            _load(memory, memory_top, memory_rows, value_column, width, v)
            _clear(d_q, rows)
            _clear(d_k, memory_rows)
            _clear(d_v, memory_rows)
            for row in range(rows):
                seen = row + 1 if causal else memory_rows
                line, d_offsets = weights[done : done + seen], d_bias[head, middle - row :]
                done += seen
                mean = np.float32(0)
                for key in range(seen):
                    d_weights[key] = product = dot(d_mixed, row, v, key, width)
                    mean += product * line[key]
                for key in range(seen):
                    weight = line[key]
                    d_score = weight * (d_weights[key] - mean)
                    d_offsets[key] += d_score
                    add_scaled(d_q, row, k, key, d_score, width)
                    add_scaled(d_k, key, q, row, d_score, width)
                    add_scaled(d_v, key, d_mixed, row, weight, width)
            _store(d_q, top, rows, head * size, width, d_queries)
            _store(d_k, memory_top, memory_rows, key_column, width, d_memory)
            _store(d_v, memory_top, memory_rows, value_column, width, d_memory)
