"""Paraphrase with a fine-tuned model, by plain beam search."""

import math
import unicodedata
import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

from transformers import T5Tokenizer

from dataset_builders.prompts import compact_prompt, read_answer, sentence_prompt, tree_prompt
from dsmt_t5.decoding import Decoder
from dsmt_t5.formats import TREE_FORMATS
from dsmt_t5.modeling_dsmt_t5 import DsmtT5ForConditionalGeneration
from dsmt_t5.prose import Prose, as_tokens
from model_kit.team import Team
from syntax_parsers import Parser, load_parser
from syntax_parsers.base import sentences_of
from syntax_trees import InputError, Tree, template

MAX_PROMPT_TOKENS = 512

_SPARE_TOKENS = 8


class Request(NamedTuple):
    source: str
    shape: str | Tree
    """An exemplar sentence; a template; or a tree with words, which is cut to the model's height."""
    source_tree: Tree | None = None
    """The paper's tree formats read it. If it is missing they parse the source."""
    where: str = ""
    """For messages. By default, its number."""


class Candidate(NamedTuple):
    text: str
    score: float
    """The log probability for each token; under a length penalty other than 1, for that power of their number."""
    warnings: tuple[str, ...] = ()


def _with_trees(requests: Sequence[Request], parser: Parser | None, pretokenized: bool) -> list[Request]:
    texts = [request.source for request in requests if request.source_tree is None]
    texts += [request.shape for request in requests if isinstance(request.shape, str)]
    parses = (parser or load_parser()).parse(texts, pretokenized) if texts else []
    trees = {text: parse.tree for text, parse in zip(texts, parses, strict=True)}
    return [
        Request(source, trees[shape] if isinstance(shape, str) else shape, source_tree or trees[source], where)
        for source, shape, source_tree, where in requests
    ]


def _prompt(request: Request, config: Any, prose: Prose | None) -> str:
    source, shape, source_tree, _ = request
    if config.scpg_format == "compact":
        if isinstance(shape, Tree):
            shape = template(shape, config.tree_height if shape.words() else None)
        elif prose:
            shape = prose.write(shape)
        return compact_prompt(prose.write(source) if prose else source, shape)
    if isinstance(shape, str):
        return sentence_prompt(source, shape)
    if config.scpg_format not in TREE_FORMATS or source_tree is None:
        raise InputError("this model takes its shape from an exemplar sentence, and not from a template")
    return tree_prompt(source, source_tree, shape, config.tree_height)


def _encode(decoder: Decoder, requests: Sequence[Request], prose: Prose | None) -> list[list[int]]:
    texts = [_prompt(request, decoder.model.config, prose) for request in requests]
    prompts = decoder.tokenizer(texts, verbose=False).input_ids if texts else []
    for number, (request, prompt) in enumerate(zip(requests, prompts, strict=True), 1):
        if len(prompt) > MAX_PROMPT_TOKENS:
            raise InputError(
                f"{request.where or f'row {number}'}: with its shape it has {len(prompt)} tokens,"
                f" and the limit is {MAX_PROMPT_TOKENS}; give one sentence a row"
            )
    return prompts


def _unknown_characters(source: str, tokenizer: T5Tokenizer) -> tuple[str, ...]:
    """Those that the vocabulary lacks, and those that T5 respells, as it does `²`."""
    signs = (sign for sign in dict.fromkeys(unicodedata.normalize("NFC", source)) if sign > "~" and not sign.isspace())
    unknown = [sign for sign in signs if tokenizer.decode(tokenizer.encode(sign), skip_special_tokens=True) != sign]
    return (f"the model cannot write {' '.join(unknown)}",) if unknown else ()


def search(
    model: DsmtT5ForConditionalGeneration,
    tokenizer: T5Tokenizer,
    requests: Sequence[Request],
    n: int = 1,
    beams: int | None = None,
    pretokenized: bool = False,
    parser: Parser | None = None,
    team: Team | None = None,
) -> list[list[Candidate]]:
    """For each request its `n` best distinct outputs, or fewer. With `pretokenized` they are in the source's tokens.

    Nothing is cut in silence: a request past the limits is refused, and an output that ran on has a warning.
    """
    if model.config.scpg_format is None:
        raise InputError("this model is not fine-tuned for paraphrasing; do that with `scpg train scpg --from MODEL`")
    if n < 1 or (beams is not None and beams < 1):
        raise InputError("the numbers of results and of beams must be 1 or more")
    sentences_of([request.source for request in requests], pretokenized)
    sentences_of([shape if isinstance(shape, str) else "" for _, shape, *_ in requests], pretokenized)
    if model.config.scpg_format in TREE_FORMATS:
        requests = _with_trees(requests, parser, pretokenized)
    prose = Prose(tokenizer) if pretokenized and model.config.scpg_format == "compact" else None
    decoder, beams = Decoder(model, tokenizer, team), max(beams or model.generation_config.num_beams or 1, n)
    prompts, ends = _encode(decoder, requests, prose), model.generation_config.eos_token_id

    def candidates(row: int, outputs: list[list[int]], scores: list[float]) -> list[Candidate]:
        source, found = requests[row].source, dict[str, Candidate]()
        notes = _unknown_characters(source, tokenizer)
        for ids, score in zip(outputs, scores, strict=True):
            text = read_answer(tokenizer.decode(ids, skip_special_tokens=True))
            text = as_tokens(text, source) if prose else text
            cut = () if set(ids) & set(ends) else (f"the output ran on, and was cut at {len(ids) - 1} tokens",)
            found.setdefault(text, Candidate(text, score, notes + cut))
        return list(found.values())[:n]

    def work(rows: list[int]) -> list[list[Candidate]]:
        limit = math.ceil(1.5 * len(prompts[rows[0]])) + _SPARE_TOKENS
        output = decoder.generate(
            [prompts[row] for row in rows],
            num_beams=beams,
            num_return_sequences=beams,
            max_length=limit,
            return_dict_in_generate=True,
            output_scores=True,
        )
        scores = output.sequences_scores if beams > 1 else _greedy_scores(decoder, output)
        outputs, totals = output.sequences.unflatten(0, (-1, beams)).tolist(), scores.view(-1, beams).tolist()
        return [candidates(*each) for each in zip(rows, outputs, totals, strict=True)]

    return decoder.each_batch(work, prompts, beams, "paraphrasing")


def _greedy_scores(decoder: Decoder, output: Any) -> Any:
    steps = decoder.model.compute_transition_scores(output.sequences, output.scores, normalize_logits=True)
    written = output.sequences[:, 1:] != decoder.tokenizer.pad_token_id
    return steps.where(written, 0).sum(1) / written.sum(1).clamp_min(1)


def paraphrase(
    model: DsmtT5ForConditionalGeneration,
    tokenizer: T5Tokenizer,
    sources: Sequence[str],
    shapes: Sequence[str | Tree],
    **options: Any,
) -> list[str]:
    """Say each source in the shape of its exemplar or template. `options` are those of `search`."""
    if isinstance(sources, str) or isinstance(shapes, str) or len(sources) != len(shapes):
        raise InputError("expected a list of sentences, and a list with a shape for each")
    best = [found[0] for found in search(model, tokenizer, list(map(Request, sources, shapes)), **options)]
    for number, candidate in enumerate(best, 1):
        for warning in candidate.warnings:
            warnings.warn(f"row {number}: {warning}", stacklevel=2)
    return [candidate.text for candidate in best]
