"""DSMT-T5 as a writer of candidates."""

from collections.abc import Sequence

from dsmt_t5.engines import Engine
from dsmt_t5.generation import Candidate, PromptRequest, Search, unwritable
from scpg.paraphrasing.writers import Order
from syntax_parsers import Parser
from syntax_trees import DependencyTree, InputError


class T5Writer:
    def __init__(self, engine: Engine, parser: Parser) -> None:
        self.engine, self.engine_name, self.beams = engine, engine.name, engine.generation.num_beams or 1
        self.height, self.parser, self._searches = engine.config.tree_height, parser, dict[bool, Search]()
        self.takes_templates = self._search(False).format != "scpg_s"
        self.chooses_shapes = engine.config.scpg_format == "compact"

    def _search(self, pretokenized: bool) -> Search:
        if pretokenized not in self._searches:
            self._searches[pretokenized] = Search(self.engine, pretokenized, self.parser)
        return self._searches[pretokenized]

    def cannot_write(self, text: str) -> bool:
        return bool(unwritable(text, self.engine.tokenizer))

    def prompt(self, order: Order) -> list[int]:
        if isinstance(order.form, DependencyTree):
            raise InputError("a CoNLL-U template is for --model ckpara; give this model a bracketed tree")
        return self._search(order.pretokenized).encode([PromptRequest(order.source, order.form, where="the sentence")])[
            0
        ]

    def write(self, orders: Sequence[Order], prompts: Sequence[list[int]], beams: int) -> list[list[Candidate]]:
        return self._search(orders[0].pretokenized).decode([order.source for order in orders], prompts, beams)
