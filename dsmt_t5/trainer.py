"""`Seq2SeqTrainer` with a loss for each token of the whole batch, the packed CPU step, and Muon."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

import torch
from torch import Tensor

from dsmt_t5.packed import PackedLoss
from dsmt_t5.packed.network import IGNORED
from dsmt_t5.settings import Seq2SeqSettings
from model_kit.hardware import keep_freed_memory, pick_hardware
from model_kit.int8 import int8_is_fast
from model_kit.muon import Muon
from model_kit.training import ExactSeq2SeqTrainer, restore_forward

Validate = Callable[[], dict[str, float]]

_SAMPLED_STEPS = 0.9
# Beside the matrices' rate under Muon. New tokens have the farthest to go.
_VECTOR_RATE = 3
_TOKEN_RATE = 9


class DsmtTrainer(ExactSeq2SeqTrainer):
    """Accumulation and more processes give the update of one large batch, however the tokens are spread.

    Args:
        counts: how often each token occurs in the targets.
        validate: returns scores that are logged beside the validation loss.
    """

    def __init__(self, *args: Any, settings: Seq2SeqSettings, counts: Tensor, validate: Validate, **kwargs: Any):
        super().__init__(*args, **kwargs)
        self.settings, self.counts, self.validate = settings, counts, validate
        self.model_accepts_loss_kwargs = True
        self.first_trained_token = 0 if settings.train_embeddings else self.model.config.base_vocab_size
        self.embeddings = list(dict.fromkeys([self.model.shared.weight, self.model.lm_head.weight]))
        self.is_packed = PackedLoss.suits(self.model, pick_hardware())

    def create_optimizer(self, model: Any = None) -> torch.optim.Optimizer:
        settings, rate = self.settings, self.settings.learning_rate
        if self.optimizer is None:
            layers = (module for module in self.model.modules() if isinstance(module, torch.nn.Linear))
            trained = [each for each in self.model.parameters() if each.requires_grad]
            rest = set(trained) - set(self.embeddings)
            matrices = [layer.weight for layer in layers if layer.weight in rest]
            rest -= set(matrices)
            groups: list[dict[str, Any]] = [
                {"params": matrices, "weight_decay": settings.weight_decay},
                {"params": [each for each in trained if each in rest], "weight_decay": 0.0},
                {"params": self.embeddings, "weight_decay": 0.0},
            ]
            if settings.optimizer == "muon":
                groups[1] |= {"orthogonal": False, "lr": rate * _VECTOR_RATE}
                groups[2] |= {"orthogonal": False, "lr": rate * _TOKEN_RATE, "first_row": self.first_trained_token}
                self.optimizer: Any = Muon(groups, rate, settings.betas, pick_hardware())
            else:
                self.optimizer = torch.optim.AdamW(groups, rate, settings.betas, fused=True)
        return self.optimizer

    def compute_loss(
        self, model: Any, inputs: dict[str, Tensor], return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        # Gradients are averaged over the processes, and the count is of all their labels.
        label_count = num_items_in_batch.flatten()[0].item() / self.args.world_size
        if self.is_packed and not return_outputs:
            return model(**inputs, label_count=label_count)
        outputs = model(**inputs)
        loss = outputs.loss * (inputs["labels"] != IGNORED).sum() / label_count
        return (loss, outputs) if return_outputs else loss

    def evaluation_loop(self, *args: Any, **kwargs: Any) -> Any:
        output = super().evaluation_loop(*args, **kwargs)
        output.metrics.update({f"eval_{name}": value for name, value in self.validate().items()})
        return output

    @contextmanager
    def _packed_forward(self) -> Iterator[None]:
        """The packed loss must run inside `forward`, where distributed training waits for gradients."""
        settings, stock = self.settings, self.model.forward
        loss = PackedLoss(self.model, pick_hardware(), self.counts, settings.int8 and int8_is_fast())

        @wraps(stock)
        def forward(*args: Any, label_count: float | None = None, **inputs: Any) -> Any:
            if label_count is None:
                return stock(*args, **inputs)
            sampled = self.state.global_step < _SAMPLED_STEPS * self.state.max_steps
            return loss(**inputs, label_count=label_count, sampled_rows=settings.sampled_rows * sampled)

        if self.is_packed:
            keep_freed_memory()
            self.model.forward = forward
        try:
            yield
        finally:
            restore_forward(self.model)

    def train(self, *args: Any, **kwargs: Any) -> Any:
        def freeze_old_tokens(matrix: Tensor) -> None:
            matrix.grad[: self.first_trained_token] = 0  # type: ignore[index]

        hooks = [
            matrix.requires_grad_().register_post_accumulate_grad_hook(freeze_old_tokens) for matrix in self.embeddings
        ]
        try:
            with self._packed_forward():
                return super().train(*args, **kwargs)
        finally:
            for hook in hooks:
                hook.remove()
