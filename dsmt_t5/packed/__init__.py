"""T5's training loss on a CPU, without padding. It uses the stock model's weights and gives its gradients."""

from dsmt_t5.packed.loss import PackedLoss

__all__ = ["PackedLoss"]
