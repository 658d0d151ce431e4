"""The two pre-training stages: tasks on structure alone, then tasks on real trees."""

from collections.abc import Mapping
from typing import Literal

from datasets import Dataset, concatenate_datasets
from transformers import GenerationConfig, T5Tokenizer

from dataset_builders import TASKS
from dsmt_t5.decoding import Decoder
from dsmt_t5.modeling_dsmt_t5 import DsmtT5ForConditionalGeneration
from dsmt_t5.settings import PretrainingSettings
from dsmt_t5.task_scores import JUDGES, task_scores
from dsmt_t5.training import train
from model_kit.team import Team
from model_kit.training import Run, Trained
from syntax_trees import InputError

Stage = Literal["stage1", "stage2"]


def scored_tasks(stage: Stage, settings: PretrainingSettings) -> list[str]:
    if settings.task and TASKS[settings.task].stage != stage:
        raise InputError(f"{settings.task} is a task of {TASKS[settings.task].stage}, and not of {stage}")
    return [name for name in JUDGES if TASKS[name].stage == stage and settings.task in (None, name)]


def score_tasks(
    model: DsmtT5ForConditionalGeneration,
    tokenizer: T5Tokenizer,
    tasks: Mapping[str, Dataset],
    settings: PretrainingSettings,
) -> dict[str, float]:
    """All processes of a launch share the work."""
    rows = {name: dataset[:] for name, dataset in tasks.items()}
    return task_scores(Decoder(model, tokenizer, Team()), rows, settings.constrained, settings.max_tokens)


def pretrain(
    stage: Stage, examples: Dataset, settings: PretrainingSettings, run: Run, validation: Mapping[str, Dataset]
) -> Trained:
    """Train on a config of `pretraining-tasks`, which has the tasks in the paper's shares."""

    def prepare(model: DsmtT5ForConditionalGeneration, tokenizer: T5Tokenizer) -> None:
        model.config.scpg_format = None
        pad, eos = tokenizer.pad_token_id, tokenizer.eos_token_id
        model.generation_config = GenerationConfig(
            decoder_start_token_id=pad, pad_token_id=pad, eos_token_id=eos, max_length=settings.max_tokens
        )

    def validate(model: DsmtT5ForConditionalGeneration, tokenizer: T5Tokenizer) -> dict[str, float]:
        return score_tasks(model, tokenizer, validation, settings)

    held_out = concatenate_datasets(list(validation.values())) if validation else None
    return train(stage, examples, settings, run, held_out, validate, prepare)
