"""Load and save CKPara with its knowledge, whole or in int8."""

from pathlib import Path
from typing import Any

from transformers import PreTrainedConfig

from ckpara_model.configuration_ckpara import CKParaConfig
from ckpara_model.modeling_ckpara import CKParaModel
from ckpara_model.modeling_knowledge import ComposableKnowledge
from ckpara_model.names import CKPARA, KNOWLEDGE_FOLDER, SHIPPED_FOLDER, model_folder
from ckpara_model.tokenization_ckpara import CKParaTokenizer
from model_kit.compact import COMPACT_FILE, load_compact, save_compact
from model_kit.hardware import pick_hardware
from model_kit.loading import loading
from syntax_trees import InputError


def _place(name: str) -> str:
    return str(SHIPPED_FOLDER) if name == CKPARA else name


def _load(kind: Any, name: str, subfolder: str = "", **changes: Any) -> Any:
    folder = model_folder(name) / subfolder
    with loading(name):
        if PreTrainedConfig.get_config_dict(_place(name))[0].get("model_type") != CKParaConfig.model_type:
            raise InputError(f"{name} is not a CKPara model; give one that `scpg train ckpara` made")
        config = kind.config_class.from_pretrained(_place(name), subfolder=subfolder, **changes)
        if (folder / COMPACT_FILE).is_file():
            model = kind.from_pretrained(None, config=config, state_dict=load_compact(folder))
        else:
            model = kind.from_pretrained(_place(name), config=config, subfolder=subfolder, use_safetensors=True)
    return model.to(pick_hardware().device).eval()


def load_model(name: str = CKPARA, **changes: Any) -> tuple[CKParaModel, CKParaTokenizer]:
    """Load a folder or a Hub id onto the best device. By default it is the model that ships with the package."""
    model = _load(CKParaModel, name, **changes)
    with loading(name):
        return model, CKParaTokenizer.from_pretrained(_place(name))


def load_knowledge(name: str = CKPARA) -> ComposableKnowledge:
    """The knowledge that the model of this name was trained with."""
    knowledge: ComposableKnowledge = _load(ComposableKnowledge, name, KNOWLEDGE_FOLDER)
    return knowledge


def save_model(
    model: CKParaModel, tokenizer: CKParaTokenizer, knowledge: ComposableKnowledge, folder: Path, int8: bool = False
) -> None:
    tokenizer.save_pretrained(folder)
    for network, place in ((model, folder), (knowledge, folder / KNOWLEDGE_FOLDER)):
        place.mkdir(exist_ok=True)
        if int8:
            network.config.to_json_file(place / "config.json")
            save_compact(network.state_dict(), place)
        else:
            network.save_pretrained(place)
    for code in folder.glob("*.py") if int8 else ():  # only this package loads int8, and it has the code
        code.unlink()
