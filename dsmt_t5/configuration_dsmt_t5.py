"""The configuration of DSMT-T5."""

from typing import Any

from transformers import T5Config

FORMAT_VERSION = 1

_MODEL_CLASS = "modeling_dsmt_t5.DsmtT5ForConditionalGeneration"


class DsmtT5Config(T5Config):
    """T5's fields, and how the model is to be prompted.

    Args:
        scpg_format: the prompt that it was fine-tuned on: `target_based`, `scpg_c`, `scpg_s` or `compact`.
            A model that is only pre-trained has none.
        tree_height: the levels of the trees in those prompts.
        t5_name: the T5 that it descends from.
        base_vocab_size: how many tokens are T5's own. Ours come after them.
        format_version: the layout of the checkpoint.
    """

    model_type = "dsmt-t5"

    scpg_format: str | None = None
    tree_height: int = 5
    t5_name: str = ""
    base_vocab_size: int = 0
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
