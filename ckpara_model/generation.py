"""Paraphrase many tokenised sentences with CKPara."""

from collections.abc import Sequence

import torch

from ckpara_model.collating import template_of
from ckpara_model.modeling_ckpara import CKParaModel
from ckpara_model.noise import Words
from ckpara_model.tokenization_ckpara import CKParaTokenizer
from model_kit.batches import fill_batches
from model_kit.hardware import Hardware, pick_hardware
from syntax_trees import DependencyTree

_BATCH_BEAMS = 256


def beam_search(
    model: CKParaModel,
    tokenizer: CKParaTokenizer,
    sources: Sequence[Words],
    templates: Sequence[DependencyTree],
    beams: int | None = None,
) -> list[list[tuple[str, float]]]:
    """For each source its outputs, best first: words with spaces between them, and their mean log probability."""
    width, best = beams or model.config.num_search_beams, pick_hardware()
    hardware = best if model.device.type == best.device else Hardware(model.device.type, bf16=False)

    def work(rows: list[int]) -> list[list[tuple[str, float]]]:
        own = [sources[row] for row in rows]
        inputs = tokenizer.encode_inputs(own, [template_of(templates[row]) for row in rows]).to(model.device)
        with torch.inference_mode(), hardware.autocast():
            output = model.generate(**inputs, num_beams=width, num_return_sequences=width, return_dict_in_generate=True)
        found = list(
            zip(tokenizer.decode_outputs(output.sequences, own), output.sequences_scores.tolist(), strict=True)
        )
        return [found[at : at + width] for at in range(0, len(found), width)]

    order = sorted(range(len(sources)), key=lambda row: len(templates[row]))
    batches = list(fill_batches(order, [width] * len(sources), _BATCH_BEAMS))
    results = dict(zip(order, (each for batch in hardware.map(work, batches) for each in batch), strict=True))
    return [results[row] for row in range(len(sources))]
