"""What compiled loops need to read and write activations: float32, or bfloat16 seen as uint16."""

from typing import Any

import numba
import numpy as np
import torch
from numba.extending import intrinsic, overload
from numpy.typing import NDArray
from torch import Tensor

Floats = NDArray[np.float32]
Activations = NDArray[Any]

kernel = numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")


@intrinsic
def same_bits(context: Any, value: Any) -> Any:
    other = numba.float32 if value == numba.uint32 else numba.uint32
    return other(value), lambda target, builder, _, values: builder.bitcast(values[0], target.get_value_type(other))


def widen(value: Any) -> Any:
    """An activation as float32."""


@overload(widen, strict=False)
def _compile_widen(value: Any) -> Any:
    return (lambda value: same_bits(np.uint32(value << 16))) if value == numba.uint16 else (lambda value: value)


def narrow(value: Any, array: Any) -> Any:
    """A float32, rounded to what `array` holds."""


@overload(narrow, strict=False)
def _compile_narrow(value: Any, array: Any) -> Any:
    if array.dtype == numba.uint16:
        return lambda value, array: np.uint16(np.uint32(same_bits(np.float32(value)) + np.uint32(0x8000)) >> 16)
    return lambda value, array: value


def arrays(*tensors: Tensor) -> list[Activations]:
    plain = (tensor.detach().contiguous() for tensor in tensors)
    return [(tensor.view(torch.uint16) if tensor.dtype == torch.bfloat16 else tensor).numpy() for tensor in plain]
