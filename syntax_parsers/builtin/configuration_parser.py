"""The built-in parser's sizes and label sets."""

from typing import Any

from transformers import PreTrainedConfig


class SyntaxParserConfig(PreTrainedConfig):
    """`encoder` holds the fields of a `BertConfig`.

    `phrases[0]` is the empty label of a span that is no phrase. A chain of phrases over the same
    words is one label, the innermost first, joined by spaces.
    """

    model_type = "scpg-parser"

    def __init__(
        self,
        encoder: dict[str, Any] | None = None,
        tags: list[str] | None = None,
        phrases: list[str] | None = None,
        relations: list[str] | None = None,
        head_size: int = 256,
        head_dropout: float = 0.1,
        max_distance: int = 16,
        format_version: int = 1,
        **kwargs: Any,
    ) -> None:
        self.encoder = encoder or {}
        self.tags = tags or []
        self.phrases = phrases or [""]
        self.relations = relations or ["root"]
        self.head_size = head_size
        self.head_dropout = head_dropout
        self.max_distance = max_distance
        self.format_version = format_version
        super().__init__(**kwargs)
