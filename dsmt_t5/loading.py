"""Load any T5 as a DSMT-T5, and store one as its int8 difference from the T5 that it descends from."""

import json
import zlib
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import AutoConfig, GenerationConfig, T5Config, T5Tokenizer

from dsmt_t5.configuration_dsmt_t5 import DsmtT5Config
from dsmt_t5.modeling_dsmt_t5 import DsmtT5ForConditionalGeneration
from dsmt_t5.names import SCPG_MODEL, model_folder
from dsmt_t5.vocabulary import piece_scores, with_pieces
from model_kit.compact import COMPACT_FILE, load_compact, save_compact
from model_kit.hardware import pick_hardware
from model_kit.loading import loading, public_name
from syntax_trees import InputError

Loaded = tuple[DsmtT5ForConditionalGeneration, T5Tokenizer]

_DIFFERENCE_FILE = "difference.json"
_EMBEDDINGS = ("shared.weight", "lm_head.weight")


def _load_whole(name: str, local: bool = False, **options: Any) -> Loaded:
    if not isinstance(AutoConfig.from_pretrained(name, trust_remote_code=False, local_files_only=local), T5Config):
        raise InputError(f"{name} is not a T5 model; give one such as google-t5/t5-small")
    fields, _ = DsmtT5Config.get_config_dict(name, local_files_only=local)
    # Left to itself, `from_pretrained` warns that a plain T5 is of another type.
    config = DsmtT5Config.from_dict(fields | {"model_type": DsmtT5Config.model_type}, **options)
    model = DsmtT5ForConditionalGeneration.from_pretrained(
        name, config=config, use_safetensors=True, dtype="float32", local_files_only=local
    )
    model.config.task_specific_params = None
    model.config.t5_name = model.config.t5_name or public_name(name)
    tokenizer = T5Tokenizer.from_pretrained(name, local_files_only=local)
    if 2 * len(tokenizer) < model.config.vocab_size:  # without its files the class makes a stub, and says nothing
        raise InputError(f"{name} has no tokenizer; save the model's tokenizer there too")
    return model, tokenizer


def _checksum(model: DsmtT5ForConditionalGeneration) -> int:
    total = 0
    for _, parameter in sorted(model.named_parameters()):
        total = zlib.crc32(parameter.detach().numpy().data, total)
    return total


@torch.no_grad()
def _load_difference(folder: Path, **options: Any) -> Loaded:
    config, about = DsmtT5Config.from_pretrained(folder), json.loads((folder / _DIFFERENCE_FILE).read_bytes())
    try:  # the checksum pins the base, so a cached one needs no network
        model, tokenizer = _load_whole(config.t5_name, local=True, **options)
    except (OSError, InputError):
        model, tokenizer = _load_whole(config.t5_name, **options)
    if _checksum(model) != about["base_checksum"]:
        raise InputError(f"{folder} is a difference from another version of {config.t5_name}; fetch that one")
    model.extend_vocabulary(config.base_vocab_size, lambda old: old.new_zeros(len(about["pieces"]), old.size(1)))
    for name, difference in load_compact(folder).items():
        parameter = model.get_parameter(name)
        parameter[-len(difference) :] += difference
    model.config.update({"scpg_format": config.scpg_format, "tree_height": config.tree_height})
    model.generation_config = GenerationConfig.from_pretrained(folder)
    return model, with_pieces(tokenizer, about["pieces"])


def _load(name: str, **options: Any) -> Loaded:
    folder = model_folder(name)
    with loading(name):
        if (folder / COMPACT_FILE).is_file() and (folder / _DIFFERENCE_FILE).is_file():
            return _load_difference(folder, **options)
        return _load_whole(name, **options)


def load_base(name: str, dropout: float = 0.1) -> Loaded:
    """Load any T5, or a DSMT-T5, for training."""
    # The backward pass of SDPA is slow on CPUs.
    attention = "eager" if pick_hardware().device == "cpu" else "sdpa"
    return _load(name, dropout_rate=dropout, attn_implementation=attention)


def load_model(name: str = SCPG_MODEL) -> Loaded:
    """Load a folder or a Hub id onto the best device. By default it is the model that ships with the package."""
    model, tokenizer = _load(name)
    return model.to(pick_hardware().device), tokenizer


def centre_logits(model: DsmtT5ForConditionalGeneration) -> None:
    """Taking out the output layer's mean row changes no probability, and spares a short number format's precision."""
    head = model.lm_head.weight.detach()
    model.lm_head.weight = torch.nn.Parameter(head - head.mean(0), requires_grad=False)


def save_difference(model: DsmtT5ForConditionalGeneration, tokenizer: T5Tokenizer, folder: Path) -> None:
    """Write what `load_model` needs beside the T5, which it fetches by name. That is a fifth of the whole."""
    base, _ = _load(model.config.t5_name)
    old, first = dict(base.named_parameters()), model.config.base_vocab_size
    differences: dict[str, Tensor] = {}
    for name, parameter in model.named_parameters():
        weight = parameter.detach().cpu()
        if name not in _EMBEDDINGS:
            differences[name] = weight - old[name]
        elif torch.equal(weight[:first], old[name][:first]):
            differences[name] = weight[first:]
        else:
            differences[name] = torch.cat([weight[:first] - old[name][:first], weight[first:]])
    save_compact(differences, folder)
    about = {"base_checksum": _checksum(base), "pieces": dict(list(piece_scores(tokenizer).items())[first:])}
    (folder / _DIFFERENCE_FILE).write_text(json.dumps(about, ensure_ascii=False) + "\n", encoding="utf-8")
    # Unlike `save_pretrained`, this leaves out the copies of the code.
    model.config.to_json_file(folder / "config.json")
    model.generation_config.save_pretrained(folder)
