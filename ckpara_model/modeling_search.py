"""Greedy search, beam search and sampling, for outputs whose lengths are known beforehand."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor
from transformers import LogitsProcessorList, TemperatureLogitsWarper, TopKLogitsWarper, TopPLogitsWarper
from transformers.utils import ModelOutput

from .configuration_ckpara import PAD, START

Step = Callable[[Tensor, Tensor | None], tuple[Tensor, Tensor]]
"""From the words so far and a GRU's state, the next word's logits and the next state."""


@dataclass
class SearchOutput(ModelOutput):
    """`sequences_scores` are log probabilities for each word."""

    sequences: Tensor | None = None
    sequences_scores: Tensor | None = None


def search(
    expanded: Callable[[int], Step],
    mask: Tensor,
    num_beams: int = 1,
    num_return_sequences: int = 1,
    do_sample: bool = False,
    temperature: float = 1.0,
    top_k: int | None = None,
    top_p: float | None = None,
    return_dict_in_generate: bool = False,
) -> Tensor | SearchOutput:
    """`expanded(k)` gives the step for `k` copies of each row. `mask` is true for the places that a row has."""
    if min(num_beams, num_return_sequences) < 1 or (num_beams > 1 if do_sample else num_return_sequences > num_beams):
        raise ValueError("sample with one beam, or else search with at least as many beams as results")
    width, rows = num_return_sequences if do_sample else num_beams, len(mask)
    warp = LogitsProcessorList()
    if do_sample:
        warp.append(TemperatureLogitsWarper(float(temperature)))
        warp += [TopKLogitsWarper(top_k)] if top_k else []
        warp += [TopPLogitsWarper(top_p)] if top_p is not None else []
    step, hidden = expanded(width), None
    words = torch.full((rows * width, 1), START, device=mask.device)
    totals = torch.zeros(rows, width, device=mask.device)
    totals[:, 1:] = 0 if do_sample else -torch.inf
    firsts = torch.arange(rows, device=mask.device)[:, None] * width
    for is_open in mask.repeat_interleave(width, 0).T:
        logits, hidden = step(words, hidden)
        scores = logits.float().log_softmax(-1)
        scores[~is_open], scores[~is_open, PAD] = -torch.inf, 0
        if do_sample:
            chosen = warp(words, scores).softmax(-1).multinomial(1)
            totals = totals + scores.gather(1, chosen).view(rows, width)
        else:
            totals, best = (totals.view(-1, 1) + scores).view(rows, -1).topk(width)
            parents, chosen = (firsts + best // scores.size(1)).flatten(), (best % scores.size(1)).view(-1, 1)
            words, hidden = words[parents], hidden[:, parents]
        words = torch.cat([words, chosen], 1)
    sequences = words[:, 1:].unflatten(0, (rows, width))[:, :num_return_sequences].flatten(0, 1)
    means = (totals / mask.sum(1, keepdim=True))[:, :num_return_sequences].flatten()
    return SearchOutput(sequences, means) if return_dict_in_generate else sequences
