"""Train a T5 on inputs and targets: the one loop behind both pre-training stages and fine-tuning."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np
import torch
from datasets import Dataset
from transformers import DataCollatorForSeq2Seq, Seq2SeqTrainingArguments, T5Tokenizer, set_seed

from dsmt_t5.loading import load_base
from dsmt_t5.modeling_dsmt_t5 import DsmtT5ForConditionalGeneration
from dsmt_t5.settings import Seq2SeqSettings
from dsmt_t5.trainer import DsmtTrainer
from dsmt_t5.vocabulary import Step, extend_vocabulary
from model_kit.batches import training_order
from model_kit.training import Run, Trained, curves, log_to_tensorboard, train_or_resume, trainer_arguments, use_one_gpu
from syntax_trees import InputError
from syntax_trees.errors import missing_extra

Validate = Callable[[DsmtT5ForConditionalGeneration, T5Tokenizer], dict[str, float]]

_READ_TOGETHER = 10_000
_LORA_LAYERS = ["q", "k", "v", "o", "wi", "wi_0", "wi_1", "wo"]


def share_of(rows: Dataset, share: float, seed: int) -> Dataset:
    """A random part. With one seed, a smaller part lies inside every larger one."""
    if share == 1:
        return rows
    chosen = Random(seed).sample(range(len(rows)), len(rows))[: math.ceil(share * len(rows))]
    return rows.select(sorted(chosen), keep_in_memory=True)


def _texts(*datasets: Dataset) -> Iterator[str]:
    for dataset in datasets:
        for batch in dataset.iter(_READ_TOGETHER):
            yield "".join(batch["input"] + batch["target"])


def _measure(examples: Dataset, tokenizer: T5Tokenizer) -> tuple[np.ndarray, torch.Tensor]:
    """The lengths of each input and target, and how often each token occurs in the targets."""
    lengths, counts = [], np.zeros(len(tokenizer), np.int64)
    for batch in examples.iter(_READ_TOGETHER):
        inputs, targets = (tokenizer(batch[side], verbose=False).input_ids for side in ("input", "target"))
        lengths.append(np.array([list(map(len, inputs)), list(map(len, targets))], np.int32).T)
        counts += np.bincount(np.concatenate(targets), minlength=len(counts))
    return np.concatenate(lengths), torch.from_numpy(counts)


@dataclass(frozen=True)
class Collator:
    """Text is tokenised batch by batch, so that a corpus of any size stays on disk."""

    tokenizer: T5Tokenizer

    def __call__(self, rows: list[dict[str, str]]) -> Any:
        inputs, targets = (self.tokenizer([row[side] for row in rows]).input_ids for side in ("input", "target"))
        examples = [{"input_ids": ids, "labels": labels} for ids, labels in zip(inputs, targets, strict=True)]
        return DataCollatorForSeq2Seq(self.tokenizer)(examples)


@contextmanager
def _lora(model: DsmtT5ForConditionalGeneration, rank: int) -> Iterator[None]:
    """Inside the block the model has adapters, and afterwards they are merged into its matrices."""
    if not rank:
        yield
        return
    try:
        from peft import LoraConfig, LoraModel
    except ImportError:
        raise InputError(missing_extra("LoRA", "lora")) from None
    adapted = LoraModel(model, LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=_LORA_LAYERS), "default")
    yield
    adapted.merge_and_unload()


def train(
    step: Step,
    examples: Dataset,
    settings: Seq2SeqSettings,
    run: Run,
    validation: Dataset | None = None,
    validate: Validate = lambda model, tokenizer: {},
    prepare: Callable[[DsmtT5ForConditionalGeneration, T5Tokenizer], None] = lambda model, tokenizer: None,
) -> Trained:
    """Grow the base model's vocabulary for the step, and train it on `input` and `target`. It resumes if it can.

    `prepare` may change the model's configuration before the first checkpoint.
    """
    set_seed(run.seed)
    model, tokenizer = load_base(settings.base_model, settings.dropout)
    tokenizer = extend_vocabulary(model, tokenizer, _texts(examples, *filter(None, [validation])), step)
    prepare(model, tokenizer)
    lengths, counts = _measure(examples, tokenizer)
    fitting = np.flatnonzero(lengths.max(1) <= settings.max_tokens)
    if not len(fitting):
        raise InputError(f"every example is over {settings.max_tokens} tokens; raise {step}.max_tokens")

    validates = bool(settings.validations and validation)
    arguments = Seq2SeqTrainingArguments(
        **trainer_arguments(settings, run.checkpoints, run.seed),
        per_device_train_batch_size=settings.batch_size,
        gradient_accumulation_steps=settings.accumulation,
        train_sampling_strategy="sequential",
        num_train_epochs=1,
        remove_unused_columns=False,
        prediction_loss_only=True,
        eval_strategy="steps" if validates else "no",
        max_grad_norm=0 if settings.optimizer == "muon" else 1,
    )
    use_one_gpu(arguments)
    seen = math.ceil(min(settings.epochs * len(fitting), settings.max_examples or math.inf))
    whole_batch = settings.batch_size * settings.accumulation * arguments.world_size
    if arguments.world_size > 1:  # Accelerate would fill a short last batch with repeated rows
        seen += -seen % whole_batch
    arguments.eval_steps = math.ceil(seen / whole_batch / max(settings.validations, 1))
    with _lora(model, settings.lora_rank):
        trainer = DsmtTrainer(
            model,
            arguments,
            data_collator=Collator(tokenizer),
            eval_dataset=validation if validates else None,
            processing_class=tokenizer,
            settings=settings,
            counts=counts,
            validate=lambda: validate(model, tokenizer),
        )
        # Without padding nothing is gained by sorting, and a mixed batch gives the better gradient.
        sizes = np.zeros_like(fitting) if trainer.is_packed else lengths[fitting].sum(1)
        order = fitting[training_order(sizes.tolist(), seen, whole_batch, run.seed)]
        trainer.train_dataset = examples.select(order, keep_in_memory=True)
        if run.logs:
            log_to_tensorboard(trainer, run.logs)
        seconds = train_or_resume(trainer)
    model.config.use_cache = True  # `Trainer` turns it off
    model.requires_grad_()
    return Trained(model.eval(), tokenizer, seen, len(lengths) - len(fitting), seconds, curves(trainer))
