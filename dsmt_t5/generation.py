"""Paraphrase with a fine-tuned model, by plain beam search."""

from collections.abc import Sequence

import torch
from transformers import PreTrainedTokenizerBase

from dataset_builders.prompts import read_answer, sentence_prompt
from dsmt_t5.modeling_dsmt_t5 import DsmtT5ForConditionalGeneration
from model_kit.hardware import pick_hardware
from model_kit.progress import new_bar

_BATCH = 16


@torch.inference_mode()
def paraphrase(
    model: DsmtT5ForConditionalGeneration,
    tokenizer: PreTrainedTokenizerBase,
    sources: Sequence[str],
    exemplars: Sequence[str],
) -> list[str]:
    """Say each source in the shape of its exemplar. An output ends, at the latest, at its prompt's length."""
    hardware = pick_hardware()
    prompts = [sentence_prompt(*pair) for pair in zip(sources, exemplars, strict=True)]
    order = sorted(range(len(prompts)), key=lambda index: len(prompts[index]))
    outputs: dict[int, str] = {}
    with new_bar("paraphrasing", "sentences", len(prompts)) as bar, hardware.autocast():
        for at in range(0, len(order), _BATCH):
            batch = order[at : at + _BATCH]
            inputs = tokenizer([prompts[index] for index in batch], padding=True, return_tensors="pt").to(model.device)
            ids = model.generate(**inputs, max_length=inputs.input_ids.size(1))
            outputs.update(
                zip(batch, map(read_answer, tokenizer.batch_decode(ids, skip_special_tokens=True)), strict=True)
            )
            bar.update(len(batch))
    return [outputs[index] for index in range(len(prompts))]
