"""The `data` section of a recipe."""

from pydantic import Field

from model_kit.settings import Settings
from syntax_parsers import MAX_WORDS


class DataSettings(Settings):
    max_words: int = Field(60, gt=0, le=MAX_WORDS)
    both_directions: bool = False
    """Use each pair reversed too."""
    held_out_share: float = Field(0.05, gt=0, lt=0.5)
    """The share of the pairs for validation, and again for test."""
    held_out_limit: int = Field(3000, gt=0)
    min_ted_quantile: float = Field(0.5, ge=0, lt=1)
    """A pair makes no triplet if its tree edit distance is below this quantile of the training pairs'."""
    length_window: int = Field(2, ge=0)
    """How many words an exemplar may be longer or shorter than the target."""
    max_overlap: float = Field(0.5, ge=0, lt=1)
    """The highest bag-of-words F1 of an exemplar with the source, and with the target."""
