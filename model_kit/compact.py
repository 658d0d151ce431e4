"""Store weights in a quarter of the space: matrices as int8, with one scale for each row."""

from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors.torch import load_file, save
from torch import Tensor

from model_cards import FORMAT_VERSION

COMPACT_FILE = "model.int8.safetensors"
SCALE = ":scale"

_SMALLEST_MATRIX = 10_000


def quantize_rows(matrix: Tensor) -> tuple[Tensor, Tensor]:
    """Return int8 values, and the column of scales that they are to be multiplied by."""
    scale = matrix.abs().amax(-1, keepdim=True).clamp_min_(1e-12).div_(127)
    return (matrix / scale).round_().to(torch.int8), scale


def save_compact(weights: Mapping[str, Tensor], folder: Path) -> None:
    tensors = {}
    for name, weight in weights.items():
        tensor = weight.detach().cpu().contiguous()
        if tensor.dim() == 2 and tensor.numel() >= _SMALLEST_MATRIX:
            tensors[name], tensors[name + SCALE] = quantize_rows(tensor.float())
        else:
            tensors[name] = tensor.clone()
    (folder / COMPACT_FILE).write_bytes(save(tensors, metadata={"format_version": str(FORMAT_VERSION)}))


def load_compact(folder: Path) -> dict[str, Tensor]:
    tensors = load_file(folder / COMPACT_FILE)
    return {
        name: tensor.float().mul_(tensors[name + SCALE]) if name + SCALE in tensors else tensor
        for name, tensor in tensors.items()
        if not name.endswith(SCALE)
    }
