"""Run `generate` on many prompts: in batches by length, on every core and process."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any, TypeVar

import torch
from torch import nn
from transformers import T5Tokenizer

from dsmt_t5.loading import centre_logits
from dsmt_t5.modeling_dsmt_t5 import DsmtT5ForConditionalGeneration
from model_kit.batches import fill_batches
from model_kit.hardware import Hardware, pick_hardware
from model_kit.progress import new_bar
from model_kit.team import Team

Result = TypeVar("Result")

_BATCH_TOKENS = 4096
_LEAST_SIZE = 32


class Decoder:
    """Holds a copy of the model whose matrices have the precision that they are used in."""

    def __init__(self, model: DsmtT5ForConditionalGeneration, tokenizer: T5Tokenizer, team: Team | None = None) -> None:
        self.tokenizer, self.team, best = tokenizer, team, pick_hardware()
        self.hardware = best if model.device.type == best.device else Hardware(model.device.type, bf16=False)
        self.model = deepcopy(model).eval().requires_grad_(False)
        vars(self.model).pop("forward", None)  # a trainer's, which leads to the original
        if self.hardware.bf16:
            centre_logits(self.model)
            for layer in self.model.modules():
                if isinstance(layer, nn.Linear):
                    layer.to(torch.bfloat16)

    def generate(self, prompts: Sequence[list[int]], **options: Any) -> Any:
        inputs = self.tokenizer.pad({"input_ids": list(prompts)}, return_tensors="pt").to(self.model.device)
        with torch.inference_mode(), self.hardware.autocast():
            return self.model.generate(**inputs, use_cache=True, **options)

    def each_batch(
        self, work: Callable[[list[int]], list[Result]], prompts: Sequence[list[int]], beams: int, description: str
    ) -> list[Result]:
        """`work` gets the numbers of a batch's prompts. Its results come back in the prompts' order.

        Without a `description` there is no progress bar.
        """
        sizes = [max(len(prompt), _LEAST_SIZE) * beams for prompt in prompts]
        order = sorted(range(len(prompts)), key=lambda row: -len(prompts[row]))
        batches = list(fill_batches(order, sizes, _BATCH_TOKENS))
        rank, processes = (self.team.rank, self.team.size) if self.team else (0, 1)

        def my_share() -> dict[int, Result]:
            mine = batches[rank::processes]
            with new_bar(description, "rows", sum(map(len, mine)), disable=rank > 0 or not description, delay=1) as bar:

                def counted(batch: list[int]) -> dict[int, Result]:
                    results = dict(zip(batch, work(batch), strict=True))
                    bar.update(len(batch))
                    return results

                return {row: result for part in self.hardware.map(counted, mine) for row, result in part.items()}

        shares = self.team.together(my_share) if self.team else [my_share()]
        results = {row: result for share in shares for row, result in share.items()}
        return [results[row] for row in range(len(prompts))]
