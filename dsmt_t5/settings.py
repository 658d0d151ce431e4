"""The `scpg` section of a recipe."""

from pydantic import Field

from model_kit.settings import TrainingSettings


class ScpgSettings(TrainingSettings):
    base_model: str = "google-t5/t5-small"
    learning_rate: float = Field(6e-4, gt=0)
    epochs: float = Field(3, gt=0)
    max_examples: int | None = Field(None, gt=0)
    """Stop after this many examples, if the epochs have not ended before."""
    batch_size: int = Field(16, gt=0)
    accumulation: int = Field(1, gt=0)
    train_embeddings: bool = False
    tree_share: float = Field(1, ge=0, le=1)
    """The share of the examples whose target goes on, after `<tgt>`, with the exemplar's tree. The paper has 1."""
    max_tokens: int = Field(256, gt=0)
    """A longer training example is left out and counted."""
    beams: int = Field(5, gt=0)
    scored_rows: int = Field(1000, gt=0)
    """How many rows of the test split are scored at most."""
