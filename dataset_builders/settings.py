"""The `data` section of a recipe."""

from typing import Literal

from pydantic import Field, field_validator

from dataset_builders.tasks import STAGES, TASKS
from model_kit.settings import Settings
from syntax_parsers import MAX_WORDS
from syntax_trees import DEFAULT_HEIGHT

DatasetName = Literal["scpg-pairs", "scpg-triplets", "pretraining-tasks", "dependency-sentences"]

PAIRS: DatasetName = "scpg-pairs"
TRIPLETS: DatasetName = "scpg-triplets"
PRETRAINING: DatasetName = "pretraining-tasks"
DEPENDENCIES: DatasetName = "dependency-sentences"


class DataSettings(Settings):
    datasets: tuple[DatasetName, ...] = ()
    """Which to build. By default, all that the input allows."""
    credits: tuple[str, ...] = ()
    """For the cards: who made the corpus, and its terms."""
    max_words: int = Field(60, gt=0, le=MAX_WORDS)
    height: int = Field(DEFAULT_HEIGHT, gt=1, le=100)
    """The levels of a pruned tree."""
    shard_rows: int = Field(8192, gt=0)

    both_directions: bool = False
    """Use each pair reversed too, except in the user's own validation and test splits."""
    held_out_share: float = Field(0.05, gt=0, lt=0.5)
    """The share of the rows for validation, and again for test."""
    held_out_limit: int = Field(3000, gt=0)

    min_ted_quantile: float = Field(0.5, ge=0, lt=1)
    """A pair makes no triplet if its tree edit distance is below this quantile of the training pairs'."""
    length_window: int = Field(2, ge=0, le=MAX_WORDS)
    """How many words an exemplar may be longer or shorter than the target."""
    max_overlap: float = Field(0.5, ge=0, lt=1)
    """The highest bag-of-words F1 of an exemplar with the source, and with the target."""
    exemplars: Literal["nearest", "spread"] = "nearest"
    spread: float = Field(0.25, gt=0, le=1)
    """With `spread`, an exemplar is at least a random distance away: up to this share of the target's tokens."""

    corpus_filter: bool = True
    drop_rude: bool = False
    """Whether a sentence with an obscene word makes no pre-training tasks."""
    min_task_words: int = Field(5, gt=0)
    max_task_words: int = Field(25, gt=0)
    task_configs: tuple[str, ...] = ()
    """Which configs of `pretraining-tasks` to write. By default, both stages and every task."""
    stage1_share: float = Field(1, gt=0, le=1)
    """The share of the training sentences that the config `stage1` uses."""
    stage2_share: float = Field(1, gt=0, le=1)

    @field_validator("datasets", "credits", "task_configs", mode="before")
    @classmethod
    def _one_is_a_list(cls, value: object) -> object:
        return (value,) if isinstance(value, str) else value

    @field_validator("task_configs")
    @classmethod
    def _known_configs(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if unknown := set(names) - {*STAGES, *TASKS}:
            raise ValueError(f"no config {min(unknown)!r}; choose from {', '.join([*STAGES, *TASKS])}")
        return names

    def wants(self, name: DatasetName) -> bool:
        return not self.datasets or name in self.datasets
