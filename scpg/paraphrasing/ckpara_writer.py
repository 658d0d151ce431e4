"""CKPara as a writer of candidates."""

from collections.abc import Sequence

from ckpara_model import CKParaModel, CKParaTokenizer
from ckpara_model.generation import beam_search
from dsmt_t5.generation import Candidate
from scpg.paraphrasing.writers import Order
from syntax_parsers import Parser, words_of
from syntax_parsers.words import join_words
from syntax_trees import DependencyTree, InputError, Tree


def _written(words: str, order: Order) -> str:
    if order.pretokenized:
        return words
    text = join_words("I" if word == "i" else word for word in words.split())
    return text[0].upper() + text[1:]


class CKParaWriter:
    engine_name, height, takes_templates, chooses_shapes = "torch", 5, False, False

    def __init__(self, model: CKParaModel, tokenizer: CKParaTokenizer, parser: Parser) -> None:
        self.model, self.tokenizer, self.parser, self.beams = model, tokenizer, parser, model.config.num_search_beams

    def cannot_write(self, text: str) -> bool:
        return False

    def prompt(self, order: Order) -> tuple[str, ...]:
        """The exemplar's words, which are parsed later, with all the others."""
        if isinstance(order.form, Tree):
            raise InputError("CKPara takes an exemplar or a CoNLL-U block, and not a bracketed tree")
        words = words_of(order.form, order.pretokenized) if isinstance(order.form, str) else ()
        if (size := len(words or order.form)) > self.model.config.max_words:
            raise InputError(f"the shape has {size} words, and the limit is {self.model.config.max_words}; shorten it")
        return words

    def write(self, orders: Sequence[Order], prompts: Sequence[tuple[str, ...]], beams: int) -> list[list[Candidate]]:
        parses = self.parser.parse_sentences(list(prompts))
        templates = [
            order.form if isinstance(order.form, DependencyTree) else parse.dependencies
            for order, parse in zip(orders, parses, strict=True)
        ]
        sources = [words_of(order.source, order.pretokenized) for order in orders]
        found = beam_search(self.model, self.tokenizer, sources, templates, beams)
        return [
            [Candidate(_written(words, order), score) for words, score in own]
            for order, own in zip(orders, found, strict=True)
        ]
