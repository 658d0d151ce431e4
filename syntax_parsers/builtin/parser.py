"""Run the built-in model behind the `Parser` protocol."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer

from model_cards import FORMAT_VERSION
from model_kit.batches import fill_batches
from model_kit.compact import COMPACT_FILE, load_compact
from model_kit.hardware import pick_hardware
from model_kit.int8 import int8_is_fast, use_int8
from syntax_parsers.base import Parse, Parser, ParserError, load_once
from syntax_parsers.builtin.configuration_parser import SyntaxParserConfig
from syntax_parsers.builtin.decoding import best_heads, best_spans
from syntax_parsers.builtin.modeling_parser import SyntaxParserModel
from syntax_parsers.builtin.pieces import SHIPPED, TOKENIZER_FILE, PieceEncoder, padded
from syntax_trees import DependencyTree, Span, tree_from_spans

_FILES = (COMPACT_FILE, TOKENIZER_FILE, "config.json")
_BATCH_PIECES = {"cpu": 512, "mps": 4096, "cuda": 8192}
_WINDOW = 4096


class BuiltinParser(Parser):
    """The shipped parser, or the one that `scpg train parser` wrote to `folder`."""

    def __init__(self, folder: str | Path = SHIPPED) -> None:
        folder = Path(folder)
        for name in _FILES:
            if not (folder / name).is_file():
                raise ParserError(f"{folder} has no {name}; give a folder that `scpg train parser` wrote")
        config = SyntaxParserConfig.from_pretrained(folder)
        if config.format_version > FORMAT_VERSION:
            raise ParserError(f"{folder} has format {config.format_version}; upgrade scpg to read it")
        self.folder = folder.resolve()
        self.tags, self.relations = config.tags, config.relations
        self.phrases = [labels.split() for labels in config.phrases]
        self.digest = hashlib.sha256(b"".join((folder / name).read_bytes() for name in _FILES)).hexdigest()[:8]
        self.encoder = PieceEncoder(Tokenizer.from_file(str(folder / TOKENIZER_FILE)))
        self.hardware = pick_hardware()
        self.model = SyntaxParserModel.from_pretrained(None, config=config, state_dict=load_compact(folder))
        self.model.to(self.hardware.device).eval()
        self.precision = "bf16" if self.hardware.bf16 else "fp32"
        if self.hardware.device == "cpu" and int8_is_fast():
            use_int8(self.model)
            self.precision = "int8"

    def __reduce__(self) -> tuple[object, ...]:
        return load_once, (self.signature, type(self), self.folder)

    @property
    def signature(self) -> str:
        return f"builtin-{self.digest}:{self.precision}"

    def parse_words(self, sentences: list[tuple[str, ...]]) -> Iterator[Parse]:
        for at in range(0, len(sentences), _WINDOW):
            window = sentences[at : at + _WINDOW]
            sizes = [self.encoder.count(words) for words in window]
            order = sorted(range(len(window)), key=sizes.__getitem__)
            batches = list(fill_batches(order, sizes, _BATCH_PIECES[self.hardware.device]))
            parsed = self.hardware.map(self._parse_batch, [[window[index] for index in batch] for batch in batches])
            parses = dict(zip(order, chain.from_iterable(parsed), strict=True))
            yield from (parses[index] for index in range(len(window)))

    @torch.inference_mode()
    def _parse_batch(self, sentences: Sequence[tuple[str, ...]]) -> list[Parse]:
        inputs = {name: tensor.to(self.hardware.device) for name, tensor in self.encoder(sentences).items()}
        with self.hardware.autocast() if self.precision == "bf16" else nullcontext():
            output = self.model(**inputs)
            arcs = output.arcs.float().cpu().numpy()
            heads = [best_heads(arcs[row], len(words)).tolist() for row, words in enumerate(sentences)]
            relation_logits = self.model.relation_head(output.states, padded(heads).to(self.hardware.device))
        relations = (relation_logits[..., 1:].argmax(-1) + 1).tolist()
        tags = output.tags.argmax(-1).tolist()
        scores, chains = self._charts(output.spans.float(), len(tags[0]))

        parses = []
        for row, words in enumerate(sentences):
            size = len(words)
            scores[row, 0, size] = 1.0  # ROOT always has one phrase under it
            spans = [
                Span(label, start, end)
                for start, end in best_spans(scores[row], size)
                for label in self.phrases[chains[row, start, end]]
            ]
            tag_names = tuple(self.tags[tag] for tag in tags[row][:size])
            relation_names = tuple(
                self.relations[relation if head else 0]
                for head, relation in zip(heads[row], relations[row], strict=False)
            )
            dependencies = DependencyTree(words, tuple(heads[row]), relation_names, tag_names)
            parses.append(Parse(tree_from_spans(words, tag_names, spans), dependencies))
        return parses

    @staticmethod
    def _charts(logits: torch.Tensor, size: int) -> tuple[np.ndarray, np.ndarray]:
        """By start and end: the best label's lead over being no phrase, and that label."""
        best, labels = logits[..., 1:].max(-1)
        first, last = np.triu_indices(size + 1, 1)
        scores = np.zeros((len(logits), size + 1, size + 1), np.float32)
        chains = np.zeros(scores.shape, np.int64)
        scores[:, first, last] = (best - logits[..., 0]).cpu().numpy()
        chains[:, first, last] = labels.cpu().numpy() + 1
        return scores, chains
