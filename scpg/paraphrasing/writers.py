"""The models that write candidates, behind one protocol."""

import importlib.util
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol

from transformers import PreTrainedConfig

from dsmt_t5.engines import Engine, TorchEngine
from dsmt_t5.generation import Candidate, PromptRequest, Search, unwritable
from dsmt_t5.loading import load_model
from dsmt_t5.names import SCPG_MODEL, model_folder
from model_kit.hardware import pick_hardware
from model_kit.loading import loading
from syntax_parsers import Parser
from syntax_trees import DependencyTree, InputError, Tree
from syntax_trees.errors import missing_extra

EngineName = Literal["auto", "ctranslate2", "torch"]

CKPARA = "ckpara"  # `ckpara_model` is imported only when it is asked for
SHIPPED_MODELS = (SCPG_MODEL, CKPARA)


class Order(NamedTuple):
    source: str
    form: str | Tree | DependencyTree
    pretokenized: bool


class Writer(Protocol):
    engine_name: str
    beams: int
    height: int
    """How many levels of an exemplar's tree make its template."""
    takes_templates: bool
    chooses_shapes: bool
    """Whether it can write with the empty exemplar."""

    def cannot_write(self, text: str) -> bool: ...

    def prompt(self, order: Order) -> Any:
        """What `write` takes. An order that it cannot do is an `InputError`."""

    def write(self, orders: Sequence[Order], prompts: Sequence[Any], beams: int) -> list[list[Candidate]]:
        """The orders are all `pretokenized`, or none is."""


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


def _engine(model: str, name: EngineName) -> Engine:
    if name not in ("auto", "ctranslate2", "torch"):
        raise InputError(f"unknown engine {name!r}; choose from auto, ctranslate2, torch")
    is_installed = importlib.util.find_spec("ctranslate2") is not None
    if name == "ctranslate2" and not is_installed:
        raise InputError(missing_extra("CTranslate2", "fast"))
    if name == "ctranslate2" or (name == "auto" and is_installed and pick_hardware().device != "cuda"):
        from dsmt_t5.ctranslate import CTranslateEngine

        try:
            return CTranslateEngine(model)
        except OSError:  # the cache cannot be written
            if name != "auto":
                raise
    return TorchEngine(*load_model(model), progress=False)


def folder_of(model: str) -> Path:
    if model == CKPARA:
        from ckpara_model.names import SHIPPED_FOLDER

        return SHIPPED_FOLDER
    return model_folder(model)


def is_ckpara(model: str) -> bool:
    if model in SHIPPED_MODELS:
        return model == CKPARA
    with loading(model):
        return bool(PreTrainedConfig.get_config_dict(model)[0].get("model_type") == CKPARA)


def load_any(model: str) -> tuple[Any, Any]:
    if is_ckpara(model):
        from ckpara_model import loading as ckpara

        return ckpara.load_model(model)
    return load_model(model)


def writer_of(network: Any, tokenizer: Any, parser: Parser) -> Writer:
    if network.config.model_type == CKPARA:
        from scpg.paraphrasing.ckpara_writer import CKParaWriter

        return CKParaWriter(network, tokenizer, parser)
    return T5Writer(TorchEngine(network, tokenizer, progress=False), parser)


def load_writer(model: str, engine: EngineName, parser: Parser) -> Writer:
    if not is_ckpara(model):
        return T5Writer(_engine(model, engine), parser)
    if engine not in ("auto", "torch"):
        raise InputError(f"CKPara has no engine {engine!r}; choose auto or torch")
    return writer_of(*load_any(model), parser)
