"""Beam search in int8 with CTranslate2. A model is converted once, into the user's cache."""

import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import ctranslate2
import torch
from transformers import GenerationConfig, T5Tokenizer

from dsmt_t5.configuration_dsmt_t5 import DsmtT5Config
from dsmt_t5.engines import Hypothesis, output_limit
from dsmt_t5.loading import centre_logits, load_model
from dsmt_t5.names import model_folder
from model_cards.record import fingerprint
from model_kit.batches import fill_batches
from model_kit.folders import cache_home
from model_kit.loading import loading, model_key

_LAYOUT = 1
_TRANSFORMERS_FILES = "transformers"
_BATCH_BEAMS = 192


def _convert(name: str, folder: Path) -> None:
    from ctranslate2.converters.transformers import T5Loader

    model, tokenizer = load_model(name)
    centre_logits(model.cpu())
    spec = T5Loader()(model, tokenizer)
    spec.validate()
    spec.optimize(quantization="int8")
    (folder / _TRANSFORMERS_FILES).mkdir(parents=True)
    spec.save(str(folder))
    model.config.to_json_file(folder / _TRANSFORMERS_FILES / "config.json")
    model.generation_config.save_pretrained(folder / _TRANSFORMERS_FILES)
    tokenizer.save_pretrained(folder / _TRANSFORMERS_FILES)


def converted(name: str) -> Path:
    """The folder of the model's conversion. It appears whole or not at all, so processes can race for it."""
    key = fingerprint(_LAYOUT, ctranslate2.__version__, model_key(name, model_folder(name)))
    folder = cache_home() / "ctranslate2" / key
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            _convert(name, Path(scratch, "model"))
            with suppress(OSError):
                Path(scratch, "model").rename(folder)
        print(f"scpg: converted the model for CTranslate2, into {folder}", file=sys.stderr)
    return folder


class CTranslateEngine:
    """Each core works on a batch of its own, which is three times as fast as all cores on one."""

    name = "ctranslate2:int8"

    def __init__(self, model: str) -> None:
        folder = converted(model)
        self.cores = torch.get_num_threads()
        with loading(f"{folder}, which can be deleted"):
            self.translator = ctranslate2.Translator(
                str(folder), inter_threads=self.cores, intra_threads=1, max_queued_batches=-1
            )
            torch.set_num_threads(self.cores)  # the translator has set OpenMP's count, which torch shares, to 1
            self.config = DsmtT5Config.from_pretrained(folder / _TRANSFORMERS_FILES)
            self.generation = GenerationConfig.from_pretrained(folder / _TRANSFORMERS_FILES)
            self.tokenizer = T5Tokenizer.from_pretrained(folder / _TRANSFORMERS_FILES)

    def beam_search(self, prompts: Sequence[list[int]], beams: int) -> list[list[Hypothesis]]:
        order = sorted(range(len(prompts)), key=lambda row: -len(prompts[row]))
        room = min(_BATCH_BEAMS, beams * -(-len(prompts) // self.cores))
        pending: dict[int, Any] = {}
        for batch in fill_batches(order, [beams] * len(prompts), room):
            results = self.translator.translate_batch(
                [self.tokenizer.convert_ids_to_tokens(prompts[row]) for row in batch],
                asynchronous=True,
                beam_size=beams,
                num_hypotheses=beams,
                length_penalty=1 if self.generation.length_penalty is None else self.generation.length_penalty,
                no_repeat_ngram_size=self.generation.no_repeat_ngram_size or 0,
                min_decoding_length=self.generation.min_new_tokens or 1,
                max_decoding_length=output_limit(prompts[batch[0]]) - 1,
                end_token=self.generation.eos_token_id,
                return_end_token=True,
                return_scores=True,
                disable_unk=True,
            )
            pending |= dict(zip(batch, results, strict=True))
        done = (pending[row].result() for row in range(len(prompts)))
        to_ids = self.tokenizer.convert_tokens_to_ids
        return [list(map(Hypothesis, map(to_ids, each.hypotheses), each.scores)) for each in done]
