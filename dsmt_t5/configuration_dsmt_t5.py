"""The configuration of DSMT-T5."""

from typing import Any

from transformers import T5Config

FORMAT_VERSION = 1

_MODEL_CLASS = "modeling_dsmt_t5.DsmtT5ForConditionalGeneration"


class DsmtT5Config(T5Config):
    """T5's fields, and how the model is to be prompted.

    Args:
        scpg_format: the prompt that it was fine-tuned on. `sentence` is the paper's SCPG/S.
        format_version: the layout of the checkpoint.
    """

    model_type = "dsmt-t5"

    scpg_format: str = "sentence"
    format_version: int = FORMAT_VERSION

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version > FORMAT_VERSION:
            raise ValueError(f"this checkpoint has format {self.format_version}; upgrade scpg to read it")
        kwargs.pop("model_type", None)
        kwargs.setdefault("decoder_start_token_id", 0)
        super().__post_init__(**kwargs)
        self.auto_map = {
            "AutoConfig": "configuration_dsmt_t5.DsmtT5Config",
            "AutoModel": _MODEL_CLASS,
            "AutoModelForSeq2SeqLM": _MODEL_CLASS,
        }
