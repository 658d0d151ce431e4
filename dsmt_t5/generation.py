"""Paraphrase with a fine-tuned model, by plain beam search."""

import unicodedata
import warnings
from collections.abc import Sequence
from typing import NamedTuple

from transformers import T5Tokenizer

from dataset_builders.prompts import compact_prompt, read_answer, sentence_prompt, tree_prompt
from dsmt_t5.engines import Engine, Hypothesis, TorchEngine
from dsmt_t5.modeling_dsmt_t5 import DsmtT5ForConditionalGeneration
from dsmt_t5.names import TREE_FORMATS
from dsmt_t5.prose import Prose, as_tokens
from syntax_parsers import Parser, load_parser
from syntax_parsers.base import sentences_of
from syntax_trees import InputError, Tree, template

MAX_PROMPT_TOKENS = 512


class PromptRequest(NamedTuple):
    source: str
    shape: str | Tree
    """An exemplar sentence; a template; or a tree with words, which is cut to the model's height.

    In the `compact` format an empty exemplar leaves the shape to the model.
    """
    source_tree: Tree | None = None
    """The paper's tree formats read it. If it is missing they parse the source."""
    where: str = ""
    """For messages. By default, its number."""


class Candidate(NamedTuple):
    text: str
    score: float
    """The log probability for each token; under a length penalty other than 1, for that power of their number."""
    is_cut: bool = False
    """Whether it ran on past the limit."""


def _with_trees(requests: Sequence[PromptRequest], parser: Parser | None, pretokenized: bool) -> list[PromptRequest]:
    texts = [request.source for request in requests if request.source_tree is None]
    texts += [request.shape for request in requests if isinstance(request.shape, str)]
    parses = (parser or load_parser()).parse(texts, pretokenized) if texts else []
    trees = {text: parse.tree for text, parse in zip(texts, parses, strict=True)}
    return [
        PromptRequest(source, trees[shape] if isinstance(shape, str) else shape, source_tree or trees[source], where)
        for source, shape, source_tree, where in requests
    ]


def unwritable(text: str, tokenizer: T5Tokenizer) -> list[str]:
    """The characters that the vocabulary lacks, and those that T5 respells, as it does `²`."""
    signs = (sign for sign in dict.fromkeys(unicodedata.normalize("NFC", text)) if sign > "~" and not sign.isspace())
    return [sign for sign in signs if tokenizer.decode(tokenizer.encode(sign), skip_special_tokens=True) != sign]


class Search:
    """With `pretokenized` the outputs are in their source's tokens. Only the paper's tree formats use `parser`."""

    def __init__(self, engine: Engine, pretokenized: bool = False, parser: Parser | None = None) -> None:
        self.engine, self.pretokenized, self.parser = engine, pretokenized, parser
        self.format, self.height = engine.config.scpg_format, engine.config.tree_height
        if self.format is None:
            raise InputError(
                "this model is not fine-tuned for paraphrasing; do that with `scpg train scpg --from MODEL`"
            )
        self.prose = Prose(engine.tokenizer) if pretokenized and self.format == "compact" else None

    def _prompt(self, request: PromptRequest) -> str:
        source, shape, source_tree, _ = request
        if self.format == "compact":
            if isinstance(shape, Tree):
                shape = template(shape, self.height if shape.words() else None)
            elif self.prose:
                shape = self.prose.write(shape)
            return compact_prompt(self.prose.write(source) if self.prose else source, shape)
        if isinstance(shape, str):
            return sentence_prompt(source, shape)
        if self.format not in TREE_FORMATS or source_tree is None:
            raise InputError("this model takes its shape from an exemplar sentence, and not from a template")
        return tree_prompt(source, source_tree, shape, self.height)

    def encode(self, requests: Sequence[PromptRequest]) -> list[list[int]]:
        """The prompts. Nothing is cut in silence: a request past the limits is refused."""
        sentences_of([request.source for request in requests], self.pretokenized)
        sentences_of([shape if isinstance(shape, str) else "" for _, shape, *_ in requests], self.pretokenized)
        if self.format in TREE_FORMATS:
            requests = _with_trees(requests, self.parser, self.pretokenized)
        prompts = self.engine.tokenizer(list(map(self._prompt, requests)), verbose=False).input_ids if requests else []
        for number, (request, prompt) in enumerate(zip(requests, prompts, strict=True), 1):
            if len(prompt) > MAX_PROMPT_TOKENS:
                raise InputError(
                    f"{request.where or f'row {number}'}: with its shape it has {len(prompt)} tokens,"
                    f" and the limit is {MAX_PROMPT_TOKENS}; give one sentence a row"
                )
        return prompts

    def _candidates(self, source: str, hypotheses: list[Hypothesis]) -> list[Candidate]:
        found, ends = dict[str, Candidate](), set(self.engine.generation.eos_token_id)
        for ids, score in hypotheses:
            text = " ".join(read_answer(self.engine.tokenizer.decode(ids, skip_special_tokens=True)).split())
            text = as_tokens(text, source) if self.prose else text
            found.setdefault(text, Candidate(text, score, is_cut=ends.isdisjoint(ids)))
        return list(found.values())

    def decode(self, sources: Sequence[str], prompts: Sequence[list[int]], beams: int | None) -> list[list[Candidate]]:
        if beams is not None and beams < 1:
            raise InputError("the number of beams must be 1 or more")
        found = self.engine.beam_search(prompts, beams or self.engine.generation.num_beams or 1)
        return list(map(self._candidates, sources, found))

    def __call__(self, requests: Sequence[PromptRequest], beams: int | None = None) -> list[list[Candidate]]:
        """For each request its distinct outputs, best first. By default it takes the model's own number of beams."""
        return self.decode([request.source for request in requests], self.encode(requests), beams)


def paraphrase(
    model: DsmtT5ForConditionalGeneration,
    tokenizer: T5Tokenizer,
    sources: Sequence[str],
    shapes: Sequence[str | Tree],
    beams: int | None = None,
    pretokenized: bool = False,
    parser: Parser | None = None,
) -> list[str]:
    """Say each source in the shape of its exemplar or template. The text goes to the model as it is."""
    if isinstance(sources, str) or isinstance(shapes, str) or len(sources) != len(shapes):
        raise InputError("expected a list of sentences, and a list with a shape for each")
    search = Search(TorchEngine(model, tokenizer), pretokenized, parser)
    best = [found[0] for found in search(list(map(PromptRequest, sources, shapes)), beams)]
    for number, (source, candidate) in enumerate(zip(sources, best, strict=True), 1):
        if signs := unwritable(source, tokenizer):
            warnings.warn(f"row {number}: the model cannot write {' '.join(signs)}", stacklevel=2)
        if candidate.is_cut:
            warnings.warn(f"row {number}: the output ran on, and was cut", stacklevel=2)
    return [candidate.text for candidate in best]
