"""The `parser` section of a recipe."""

from pydantic import Field

from model_kit.settings import TrainingSettings
from syntax_parsers.base import MAX_WORDS


class ParserSettings(TrainingSettings):
    base_model: str = "sentence-transformers/all-MiniLM-L6-v2"
    learning_rate: float = Field(3e-4, gt=0)
    head_learning_rate: float = Field(1.5e-3, gt=0)
    epochs: int = Field(8, gt=0)
    batch_pieces: int = Field(700, gt=0)
    masking: float = Field(0.04, ge=0, lt=1)
    max_words: int = Field(70, gt=0, le=MAX_WORDS)
    train: list[str] = Field(["*train*"], min_length=1)
    """File patterns inside the data folder. A name with `.conll` in it is CoNLL-U; any other holds brackets."""
    validation: list[str] = []
    skip: dict[str, int] = {}
    """For a pattern of `train`, how many trees at the start of its files are held out."""
    credits: list[str] = []
