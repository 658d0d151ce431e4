"""The configurations of CKPara and of its word composable knowledge."""

from typing import Any

from transformers import PreTrainedConfig

FORMAT_VERSION = 1

PAD, UNKNOWN, START = 0, 1, 2
SLOTS = 16
"""Tokens that stand for a source's unknown words, so that those can be copied."""
FIRST_SLOT = 3
FIRST_WORD = FIRST_SLOT + SLOTS


class _Versioned(PreTrainedConfig):
    format_version: int = FORMAT_VERSION

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version > FORMAT_VERSION:
            raise ValueError(f"this checkpoint has format {self.format_version}; upgrade scpg to read it")
        super().__post_init__(**kwargs)


class KnowledgeConfig(_Versioned):
    """Equations 1 to 5.

    Args:
        words: the rows of the table of static vectors. The first ones are the tokenizer's marks.
        relations: each has two maps, for heads and for dependents.
        relation_size: the size of the space that those map into.
        separation: α, the weight of the loss that keeps the relations' spaces apart.
    """

    model_type = "ckpara-knowledge"

    words: list[str] | tuple[str, ...] = ()
    relations: list[str] | tuple[str, ...] = ()
    vector_size: int = 300
    relation_size: int = 64
    separation: float = 0.1


class CKParaConfig(_Versioned):
    """Equations 6 to 20.

    Args:
        relations: those that a template can name.
        max_words: the longest template.
        text_encoder: `autoencoder`, the paper's BiRNN; `hub`, the model of `hub_encoder`; or `bag`, the mean of the
            copy mechanism's words.
        text_size: the size of the source's vector.
        copying: whether it has the copy mechanism, which the paper lacks.
        syntax_weight: λ. The syntax loss also needs `use_knowledge`.
        depth_weights: equation 18, and else 17.
    """

    model_type = "ckpara"

    vocab_size: int = 1000
    relations: list[str] | tuple[str, ...] = ("dep",)
    max_words: int = 64
    vector_size: int = 300
    text_encoder: str = "autoencoder"
    hub_encoder: dict | None = None
    text_size: int = 300
    syntax_size: int = 300
    syntax_layers: int = 2
    hidden_size: int = 300
    copying: bool = False
    dropout: float = 0.0
    syntax_weight: float = 0.2
    depth_weights: bool = True
    gumbel_temperature: float = 1.0
    num_search_beams: int = 1
