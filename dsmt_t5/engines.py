"""Beam search over prompts that are already tokenised: the protocol, and transformers' `generate` behind it."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from transformers import GenerationConfig, T5Tokenizer

from dsmt_t5.configuration_dsmt_t5 import DsmtT5Config
from dsmt_t5.decoding import Decoder
from dsmt_t5.modeling_dsmt_t5 import DsmtT5ForConditionalGeneration
from model_kit.team import Team

_SPARE_TOKENS = 8


class Hypothesis(NamedTuple):
    ids: list[int]
    """With the end token, unless the output was cut."""
    score: float


class Engine(Protocol):
    name: str
    config: DsmtT5Config
    generation: GenerationConfig
    tokenizer: T5Tokenizer

    def beam_search(self, prompts: Sequence[list[int]], beams: int) -> list[list[Hypothesis]]:
        """For each prompt `beams` outputs or fewer, best first."""


def output_limit(prompt: list[int]) -> int:
    return math.ceil(1.5 * len(prompt)) + _SPARE_TOKENS


class TorchEngine:
    """In bfloat16 wherever that is native. With a `team`, all processes of a launch share the work."""

    def __init__(
        self,
        model: DsmtT5ForConditionalGeneration,
        tokenizer: T5Tokenizer,
        team: Team | None = None,
        progress: bool = True,
    ) -> None:
        self.decoder, self.progress = Decoder(model, tokenizer, team), progress
        self.config, self.generation = self.decoder.model.config, self.decoder.model.generation_config
        self.tokenizer, self.name = tokenizer, f"torch:{'bf16' if self.decoder.hardware.bf16 else 'fp32'}"

    def _greedy_scores(self, output: Any) -> Any:
        steps = self.decoder.model.compute_transition_scores(output.sequences, output.scores, normalize_logits=True)
        written = output.sequences[:, 1:] != self.tokenizer.pad_token_id
        return steps.where(written, 0).sum(1) / written.sum(1).clamp_min(1)

    def beam_search(self, prompts: Sequence[list[int]], beams: int) -> list[list[Hypothesis]]:
        def work(rows: list[int]) -> list[list[Hypothesis]]:
            output = self.decoder.generate(
                [prompts[row] for row in rows],
                num_beams=beams,
                num_return_sequences=beams,
                max_length=output_limit(prompts[rows[0]]),
                return_dict_in_generate=True,
                output_scores=True,
            )
            scores = output.sequences_scores if beams > 1 else self._greedy_scores(output)
            found = list(map(Hypothesis, output.sequences[:, 1:].tolist(), scores.tolist()))
            return [found[at : at + beams] for at in range(0, len(found), beams)]

        return self.decoder.each_batch(work, prompts, beams, "paraphrasing" if self.progress else "")
