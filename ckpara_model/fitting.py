"""Run `Trainer` on batches that are drawn beforehand, so that a resumed run sees what a straight one does."""

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import Any, NamedTuple

import torch
from torch import nn
from transformers import Trainer, TrainingArguments

from ckpara_model.settings import CKParaSettings
from model_kit.batches import fill_batches
from model_kit.hardware import keep_freed_memory, pick_hardware, without_subnormals
from model_kit.muon import Muon
from model_kit.training import (
    Run,
    curves,
    log_to_tensorboard,
    restore_forward,
    train_or_resume,
    trainer_arguments,
    use_one_gpu,
)

_BETAS = (0.9, 0.98)
# Muon's steps are relative. These stand for the sizes of vectors, which start at zero, and of embeddings.
_VECTOR_SIZE, _EMBEDDING_SIZE = 0.2, 1.5
# Batches mix lengths that are this near, so that they are less alike.
_LENGTH_NOISE = 3


class Batch(NamedTuple):
    rows: list[int]
    seed: int
    """For the batch's noise."""


class Fitted(NamedTuple):
    seconds: float
    curves: dict[str, list[tuple[int, float]]]


def draw_batches(sizes: Sequence[int], count: int, budget: int, seed: int) -> list[Batch]:
    """`count` rows, epoch after epoch, in batches of similar sizes."""
    rng, batches = Random(seed), list[list[int]]()
    for epoch in range(math.ceil(count / len(sizes))):
        rows = rng.sample(range(len(sizes)), min(len(sizes), count - epoch * len(sizes)))
        rows.sort(key=lambda row: sizes[row] + _LENGTH_NOISE * rng.random() * (sizes[row] > 1))
        own = list(fill_batches(rows, sizes, budget))
        batches += rng.sample(own, len(own))
    return [Batch(rows, rng.getrandbits(32)) for rows in batches]


def _optimizer(model: nn.Module, settings: CKParaSettings) -> torch.optim.Optimizer:
    tables = {module.weight for module in model.modules() if isinstance(module, nn.Embedding)}
    trained = [each for each in model.parameters() if each.requires_grad]
    matrices = [each for each in trained if each.dim() == 2 and each not in tables]
    groups: list[dict[str, Any]] = [
        {"params": matrices, "weight_decay": settings.weight_decay},
        {"params": [each for each in trained if each.dim() < 2], "orthogonal": False, "size": _VECTOR_SIZE},
        {"params": [each for each in trained if each in tables], "orthogonal": False, "size": _EMBEDDING_SIZE},
    ]
    if settings.optimizer == "muon":
        return Muon(groups, settings.learning_rate, _BETAS, pick_hardware())
    return torch.optim.AdamW(groups, settings.learning_rate, _BETAS, weight_decay=0, fused=True)


def fit(
    model: nn.Module,
    batches: list[Batch],
    collate: Callable[[Batch], Any],
    settings: CKParaSettings,
    run: Run,
    part: str,
) -> Fitted:
    """Train one `part` of CKPara in place, or resume."""
    arguments = TrainingArguments(
        **trainer_arguments(settings, run.checkpoints / part, run.seed),
        num_train_epochs=1,
        per_device_train_batch_size=1,
        train_sampling_strategy="sequential",
        remove_unused_columns=False,
        max_grad_norm=0 if settings.optimizer == "muon" else 1,
    )
    use_one_gpu(arguments)
    keep_freed_memory()
    trainer = Trainer(
        model.to(arguments.device),
        arguments,
        data_collator=lambda drawn: dict(collate(*drawn)),
        train_dataset=batches,
        optimizers=(_optimizer(model, settings), None),
    )
    if run.logs:
        log_to_tensorboard(trainer, run.logs / part)
    with without_subnormals():
        seconds = train_or_resume(trainer)
    restore_forward(model)
    model.eval()
    return Fitted(seconds, curves(trainer))
