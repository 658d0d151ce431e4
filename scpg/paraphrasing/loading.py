"""Load either model as a writer."""

import importlib.util
from pathlib import Path
from typing import Any, Literal

from transformers import PreTrainedConfig

from dsmt_t5.engines import Engine, TorchEngine
from dsmt_t5.loading import load_model
from dsmt_t5.names import SCPG_MODEL, model_folder
from model_kit.hardware import pick_hardware
from model_kit.loading import loading
from scpg.paraphrasing.t5_writer import T5Writer
from scpg.paraphrasing.writers import Writer
from syntax_parsers import Parser
from syntax_trees import InputError
from syntax_trees.errors import missing_extra

EngineName = Literal["auto", "ctranslate2", "torch"]

CKPARA = "ckpara"  # `ckpara_model` is imported only when it is asked for
SHIPPED_MODELS = (SCPG_MODEL, CKPARA)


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
