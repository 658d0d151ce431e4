"""Fine-tune for paraphrasing, in any of the formats."""

from collections.abc import Iterable, Sequence

from transformers import GenerationConfig, T5Tokenizer

from dataset_builders.prompts import TREE_MARK
from dsmt_t5.engines import TorchEngine
from dsmt_t5.formats import Row, examples_of, tree_in
from dsmt_t5.generation import PromptRequest, Search
from dsmt_t5.loading import load_base
from dsmt_t5.modeling_dsmt_t5 import DsmtT5ForConditionalGeneration
from dsmt_t5.names import TREE_FORMATS
from dsmt_t5.prose import Prose
from dsmt_t5.settings import ScpgSettings
from dsmt_t5.training import train
from evaluate_metrics.text import bleu
from model_kit.team import Team
from model_kit.training import Run, Trained
from syntax_trees import DEFAULT_HEIGHT


def configure(model: DsmtT5ForConditionalGeneration, tokenizer: T5Tokenizer, settings: ScpgSettings) -> None:
    """Decoding ends at `<tgt>`, since the tree after it only serves training."""
    model.config.scpg_format = settings.format
    model.generation_config = GenerationConfig(
        decoder_start_token_id=tokenizer.pad_token_id,
        pad_token_id=tokenizer.pad_token_id,
        eos_token_id=[tokenizer.eos_token_id, tokenizer.convert_tokens_to_ids(TREE_MARK)],
        num_beams=settings.beams,
        length_penalty=settings.length_penalty if settings.beams > 1 else None,
        no_repeat_ngram_size=settings.no_repeat_ngram or None,
        min_new_tokens=settings.min_tokens or None,
        max_length=settings.max_tokens,
        suppress_tokens=[tokenizer.unk_token_id],
    )


def _request(row: Row, settings: ScpgSettings) -> PromptRequest:
    side = settings.tested_side
    if settings.format in TREE_FORMATS:
        return PromptRequest(row["source"], tree_in(row, f"{side}_tree"), tree_in(row, "source_tree"))
    return PromptRequest(row["source"], tree_in(row, "target_tree") if side == "target" else row["exemplar"])


def paraphrase_rows(
    model: DsmtT5ForConditionalGeneration,
    tokenizer: T5Tokenizer,
    rows: Sequence[Row],
    settings: ScpgSettings,
    pretokenized: bool,
) -> list[str]:
    """The best output for each held-out row. All processes of a launch share the work."""
    requests = [_request(row, settings) for row in rows]
    engine = TorchEngine(model, tokenizer, Team())
    return [found[0].text for found in Search(engine, pretokenized)(requests)]


def fine_tune(
    rows: Iterable[Row],
    settings: ScpgSettings,
    run: Run,
    validation: Sequence[Row] = (),
    height: int = DEFAULT_HEIGHT,
    pretokenized: bool = False,
) -> Trained:
    """Train on rows that have the format's `COLUMNS`."""
    needs_prose = pretokenized and settings.format == "compact"
    prose = Prose(load_base(settings.base_model)[1]) if needs_prose else None
    examples, held_out = (examples_of(part, settings, height, run.seed, prose) for part in (rows, validation))

    def prepare(model: DsmtT5ForConditionalGeneration, tokenizer: T5Tokenizer) -> None:
        model.config.tree_height = height
        configure(model, tokenizer, settings)

    def validate(model: DsmtT5ForConditionalGeneration, tokenizer: T5Tokenizer) -> dict[str, float]:
        outputs = paraphrase_rows(model, tokenizer, validation, settings, pretokenized)
        return {"bleu": bleu(outputs, [row["target"] for row in validation]).value}

    return train("scpg", examples, settings, run, held_out, validate, prepare)
