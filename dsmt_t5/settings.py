"""The `stage1`, `stage2` and `scpg` sections of a recipe."""

from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from dataset_builders.mixing.settings import Ingredient, PromptShares
from dataset_builders.tasks import TASKS
from model_kit.settings import TrainingSettings

FormatName = Literal["target_based", "scpg_c", "scpg_s", "compact"]

_DECODING = {"beams", "length_penalty", "no_repeat_ngram", "min_tokens", "constrained"}
_REPORTING = {"scored_rows", "tested_on", "seeds", "save_as", "checkpoint_steps", "validations", "validation_rows"}


class Seq2SeqSettings(TrainingSettings):
    base_model: str = "google-t5/t5-small"
    """A folder, a Hub id, `dsmt-t5-scpg` for the shipped model, or `stage1` or `stage2` for that step's result."""
    optimizer: Literal["adamw", "muon"] = "adamw"
    learning_rate: float = Field(6e-4, gt=0)
    """With `muon` it is relative to the size of each tensor."""
    betas: tuple[float, float] = (0.9, 0.999)
    epochs: float = Field(3, gt=0)
    max_examples: int | None = Field(None, gt=0)
    """Stop after this many examples, if the epochs have not ended before."""
    data_share: float = Field(1, gt=0, le=1)
    """The share of the training rows that is used."""
    batch_size: int = Field(16, gt=0)
    accumulation: int = Field(1, gt=0)
    train_embeddings: bool = False
    """Whether T5's own tokens learn. The added ones always do."""
    lora_rank: int = Field(0, ge=0)
    """0 trains the full matrices."""
    max_tokens: int = Field(256, gt=0)
    """A longer training example is left out and counted."""
    sampled_rows: int = Field(0, ge=0)
    """On a CPU, the softmax sees about twice this many tokens and not all, but for the last tenth of the steps."""
    int8: bool = False
    """On a CPU with VNNI, the layers' matrix products are in int8."""
    validations: int = Field(0, ge=0)
    """How often the model is validated during training, on `validation_rows` rows of each task."""
    validation_rows: int = Field(200, gt=0)
    scored_rows: int = Field(1000, gt=0)
    """How many rows of the test split, or of each task's, are scored at most."""
    save_as: Literal["whole", "difference"] = "whole"
    """A `difference` from the T5, in int8, is a fifth of the size, but only this package can load it."""

    @field_validator("betas")
    @classmethod
    def _are_shares(cls, betas: tuple[float, float]) -> tuple[float, float]:
        if not all(0 <= beta < 1 for beta in betas):
            raise ValueError("each must be at least 0 and under 1")
        return betas

    @model_validator(mode="after")
    def _lora_takes_adamw(self) -> Self:
        if self.lora_rank and self.optimizer == "muon":
            raise ValueError("LoRA starts at zero, where muon's relative steps are nothing; set optimizer=adamw")
        return self

    def for_training(self) -> dict[str, object]:
        return self.model_dump(mode="json", exclude=_DECODING | _REPORTING)


class PretrainingSettings(Seq2SeqSettings):
    epochs: float = Field(1, gt=0)
    max_tokens: int = Field(300, gt=0)
    task: str | None = None
    """Train on this task alone, in place of the stage's mix."""
    constrained: bool = True
    """Whether trees are decoded so that they are well formed and keep their input's words."""

    @field_validator("task")
    @classmethod
    def _known_task(cls, name: str | None) -> str | None:
        if name is not None and name not in TASKS:
            raise ValueError(f"choose from {', '.join(TASKS)}")
        return name


class ScpgSettings(Seq2SeqSettings, PromptShares):
    format: FormatName = "scpg_s"
    tested_on: Literal["target", "exemplar"] | None = None
    """Whose shape the test prompts give. By default the target's for `target_based`, and else the exemplar's."""
    tree_share: float = Field(1, ge=0, le=1)
    """`scpg_s`: the share of the targets that go on, after `<tgt>`, with the exemplar's tree. The paper has 1."""
    mix: tuple[Ingredient, ...] = ()
    """`compact`: corpora to train on, in place of a built dataset."""
    seeds: int = Field(1, gt=0)
    """How many models are trained and scored. The first is kept."""
    beams: int = Field(5, gt=0)
    length_penalty: float = 1
    no_repeat_ngram: int = Field(0, ge=0)
    min_tokens: int = Field(0, ge=0)

    @property
    def tested_side(self) -> str:
        return self.tested_on or ("target" if self.format == "target_based" else "exemplar")

    @model_validator(mode="after")
    def _fits_the_format(self) -> Self:
        if self.format == "scpg_s" and self.tested_on == "target":
            raise ValueError("scpg_s takes no template, so it cannot be tested on the target's")
        if self.mix and (self.format != "compact" or self.seeds > 1 or self.validations):
            raise ValueError("a mix needs format: compact; it has no held-out rows, so no validations and one seed")
        return self
