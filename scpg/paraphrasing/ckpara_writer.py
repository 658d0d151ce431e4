"""CKPara as a writer of candidates."""

from collections.abc import Sequence
from itertools import cycle

from ckpara_model import CKParaModel, CKParaTokenizer
from ckpara_model.generation import beam_search
from dsmt_t5.generation import Candidate
from scpg.paraphrasing.writers import Order
from syntax_parsers import Parse, Parser, words_of
from syntax_parsers.words import join_words
from syntax_trees import DEFAULT_HEIGHT, DependencyTree, InputError, Tree

# Those of Universal Dependencies 1 and 2. A model takes one that it has never seen for `dep`.
_RELATIONS = frozenset(
    "acl advcl advmod amod appos aux auxpass case cc ccomp clf compound conj cop csubj csubjpass dep det discourse"
    " dislocated dobj expl fixed flat foreign goeswith iobj list mark mwe name neg nmod nsubj nsubjpass nummod obj obl"
    " orphan parataxis punct remnant reparandum root vocative xcomp".split()
)
# The model has learnt quotes in this form if it does not know `"`.
_OPEN, _CLOSE = "`", "'"


def _with_single_quotes(words: Sequence[str]) -> list[str]:
    quotes = cycle((_OPEN, _CLOSE))
    return [next(quotes) if word == '"' else word for word in words]


def _written(words: str, source: Parse) -> str:
    """As people write: with the source's double quotes, and the capital of a name that starts the source."""
    first, tag = source.dependencies.tokens[0], source.dependencies.tags[0]
    spellings = {"i": "I"} | ({first.lower(): first} if tag.startswith("NNP") else {})
    if '"' in source.dependencies.tokens and _CLOSE not in source.dependencies.tokens:
        spellings |= {_OPEN: '"', _CLOSE: '"'}
    text = join_words(spellings.get(word, word) for word in words.split())
    return text[0].upper() + text[1:]


class CKParaWriter:
    engine_name, height, takes_templates, chooses_shapes = "torch", DEFAULT_HEIGHT, False, False

    def __init__(self, model: CKParaModel, tokenizer: CKParaTokenizer, parser: Parser) -> None:
        self.model, self.tokenizer, self.parser, self.beams = model, tokenizer, parser, model.config.num_search_beams

    def cannot_write(self, text: str) -> bool:
        return False

    def prompt(self, order: Order) -> tuple[str, ...]:
        """The exemplar's words, which are parsed later, with all the others."""
        if isinstance(order.form, Tree):
            raise InputError("CKPara takes an exemplar or a CoNLL-U block, and not a bracketed tree")
        if isinstance(order.form, DependencyTree):
            for name in order.form.relations:
                if name not in self.tokenizer.relations and name.partition(":")[0] not in _RELATIONS:
                    raise InputError(f"the template has the relation {name!r}; use those of Universal Dependencies")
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
        if orders[0].pretokenized:
            found = beam_search(self.model, self.tokenizer, sources, templates, beams)
            return [[Candidate(words, score) for words, score in own] for own in found]
        read = sources if '"' in self.tokenizer.word_ids else list(map(_with_single_quotes, sources))
        found = beam_search(self.model, self.tokenizer, read, templates, beams)
        return [
            [Candidate(_written(words, source), score) for words, score in own]
            for source, own in zip(self.parser.parse_sentences(sources), found, strict=True)
        ]
