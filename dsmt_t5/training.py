"""Fine-tune DSMT-T5 on triplets, in the SCPG/S format."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from random import Random

from transformers import (
    AutoConfig,
    DataCollatorForSeq2Seq,
    GenerationConfig,
    Seq2SeqTrainingArguments,
    T5Config,
    T5Tokenizer,
    set_seed,
)

from dataset_builders.prompts import TREE_MARK, sentence_answer, sentence_prompt
from dsmt_t5.modeling_dsmt_t5 import DsmtT5ForConditionalGeneration
from dsmt_t5.settings import ScpgSettings
from dsmt_t5.vocabulary import extend_vocabulary
from model_kit.batches import training_order
from model_kit.training import ExactSeq2SeqTrainer, loading, train_or_resume, trainer_arguments
from syntax_trees import DEFAULT_HEIGHT, InputError, TreeError, read_tree

COLUMNS = ("source", "exemplar", "target", "exemplar_tree")


@dataclass(frozen=True)
class FineTuned:
    model: DsmtT5ForConditionalGeneration
    tokenizer: T5Tokenizer
    examples: int
    too_long: int
    seconds: float
    is_main_process: bool


def load_base(name: str, dropout: float = 0.1) -> tuple[DsmtT5ForConditionalGeneration, T5Tokenizer]:
    """Load any T5, or a DSMT-T5, for training."""
    with loading(name):
        if not isinstance(AutoConfig.from_pretrained(name, trust_remote_code=False), T5Config):
            raise InputError(f"{name} is not a T5 model; give one such as google-t5/t5-small")
        # The backward pass of SDPA is slow on CPUs.
        model = DsmtT5ForConditionalGeneration.from_pretrained(
            name, dropout_rate=dropout, attn_implementation="eager", use_safetensors=True, dtype="float32"
        )
        model.config.task_specific_params = None
        return model, T5Tokenizer.from_pretrained(name)


def _texts(rows: Iterable[Mapping[str, str]], height: int) -> tuple[list[str], list[str]]:
    prompts, answers = [], []
    for number, row in enumerate(rows, 1):
        if missing := [name for name in COLUMNS if not isinstance(row[name], str)]:
            raise InputError(f"training row {number}: {missing[0]} is not text; mend or remove the row")
        prompts.append(sentence_prompt(row["source"], row["exemplar"]))
        try:
            answers.append(sentence_answer(row["target"], read_tree(row["exemplar_tree"]), height))
        except TreeError as error:
            raise TreeError(f"training row {number}, exemplar_tree, {error}") from None
    return prompts, answers


def _with_some_trees(answers: list[str], share: float, rng: Random) -> list[str]:
    """The tree is most of a target's tokens, and so of the time of a step."""
    return [answer if rng.random() < share else answer.partition(TREE_MARK)[0] + TREE_MARK for answer in answers]


def _generation_config(tokenizer: T5Tokenizer, settings: ScpgSettings) -> GenerationConfig:
    """Decoding ends at the mark, since the tree after it only serves training."""
    return GenerationConfig(
        decoder_start_token_id=tokenizer.pad_token_id,
        pad_token_id=tokenizer.pad_token_id,
        eos_token_id=[tokenizer.eos_token_id, tokenizer.convert_tokens_to_ids(TREE_MARK)],
        num_beams=settings.beams,
        max_length=settings.max_tokens,
        suppress_tokens=[tokenizer.unk_token_id],
    )


def fine_tune(
    rows: Iterable[Mapping[str, str]],
    settings: ScpgSettings,
    checkpoints: Path,
    seed: int = 0,
    height: int = DEFAULT_HEIGHT,
) -> FineTuned:
    """Train on rows that have `COLUMNS`, resuming from `checkpoints` if it can."""
    prompts, answers = _texts(rows, height)
    answers = _with_some_trees(answers, settings.tree_share, Random(seed))
    set_seed(seed)
    model, tokenizer = load_base(settings.base_model, settings.dropout)
    tokenizer = extend_vocabulary(model, tokenizer, prompts + answers)
    model.generation_config = _generation_config(tokenizer, settings)
    for matrix in (model.shared, model.lm_head):
        matrix.requires_grad_(settings.train_embeddings)

    examples = [
        {"input_ids": prompt, "labels": answer}
        for prompt, answer in zip(tokenizer(prompts).input_ids, tokenizer(answers).input_ids, strict=True)
        if max(len(prompt), len(answer)) <= settings.max_tokens
    ]
    if not examples:
        raise InputError(f"every example is over {settings.max_tokens} tokens; raise scpg.max_tokens")

    arguments = Seq2SeqTrainingArguments(
        **trainer_arguments(settings, checkpoints, seed),
        per_device_train_batch_size=settings.batch_size,
        gradient_accumulation_steps=settings.accumulation,
        train_sampling_strategy="sequential",
        num_train_epochs=1,
    )
    seen = math.ceil(min(settings.epochs * len(examples), settings.max_examples or math.inf))
    lengths = [len(example["input_ids"]) + len(example["labels"]) for example in examples]
    order = training_order(lengths, seen, settings.batch_size * settings.accumulation * arguments.world_size, seed)
    trainer = ExactSeq2SeqTrainer(
        model,
        arguments,
        data_collator=DataCollatorForSeq2Seq(tokenizer),
        train_dataset=[examples[index] for index in order],
        processing_class=tokenizer,
    )
    seconds = train_or_resume(trainer)
    model.config.use_cache = True  # `Trainer` turns it off
    return FineTuned(
        model.eval(), tokenizer, seen, len(prompts) - len(examples), seconds, trainer.is_world_process_zero()
    )
