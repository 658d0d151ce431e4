"""The training settings that every model's recipe has."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field


class Settings(BaseModel):
    """A section of a recipe. A misspelt key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class TrainingSettings(Settings):
    base_model: str
    learning_rate: float = Field(gt=0)
    schedule: Literal["linear", "cosine", "constant_with_warmup"] = "linear"
    warmup: float = Field(0.05, ge=0)
    """The share of the steps in which the rate rises; from 1 up, their number."""
    cosine_span: float = Field(1, ge=1)
    """The `cosine` schedule reaches zero after this many times the steps."""
    weight_decay: float = Field(0.01, ge=0)
    dropout: float = Field(0.1, ge=0, lt=1)
    checkpoint_steps: int = Field(200, gt=0)

    def for_training(self) -> dict[str, Any]:
        """Only the settings that decide the weights, so that changing the others trains nothing again."""
        return self.model_dump(mode="json")
