"""What the training steps share: where a model starts and ends, whether it is up to date, and its record."""

import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

from model_cards import ModelRecord, write_model_card
from model_cards.record import CARD_FILES, file_hash, fingerprint
from model_kit.folders import check_replaceable, checkpoint_folder, replacing
from model_kit.hardware import pick_hardware
from model_kit.loading import public_name, record_of
from model_kit.settings import TrainingSettings
from model_kit.team import Team
from model_kit.training import Run, Trained
from model_kit.workplace import claim
from scpg.steps.outputs import Rows, read_outputs

StepSettings = TypeVar("StepSettings", bound=TrainingSettings)

LOGS_FOLDER, REPLACED_FOLDER = "logs", "replaced"

# A model's fingerprint is a hash of what decides its weights, then one of what decides its scores.
_HALF = len(fingerprint())


@dataclass(frozen=True)
class Finished:
    record: ModelRecord
    outputs: Rows = field(default_factory=list)
    """The scored test rows: `source`, `target`, `paraphrase`, and perhaps `exemplar` or `template`."""


class Job(Generic[StepSettings]):
    """The step that makes the model `target`. `base_folder` is where the model that it starts from would lie."""

    def __init__(self, target: Path, settings: StepSettings, seed: int, base_folder: Path | None) -> None:
        self.out, self.target, self.settings, self.seed, self.team = target.parent, target, settings, seed, Team()
        check_replaceable(target)
        self.base_folder, self.base = (
            base_folder,
            record_of(ModelRecord, base_folder.as_posix()) if base_folder else None,
        )
        self.base_name = public_name(settings.base_model) if settings.base_model else ""

    def identify(
        self, training: Sequence[object], scoring: Sequence[object], outputs: Path | None = None
    ) -> Finished | None:
        """Take in all that decides the weights, all that decides the card, and the file for the scored outputs.

        Return the result if it is up to date.
        """
        self._outputs = outputs
        if outputs:
            self.team.first(lambda: claim(outputs))
        # A folder can be retrained under the same name.
        weights = sorted(self.base_folder.glob("*.safetensors")) if self.base_folder else []
        base = (
            self.base.fingerprint[:_HALF] if self.base else [(path.name, path.stat().st_mtime_ns) for path in weights]
        )
        learning = self.settings.for_training() | {"base_model": self.base_name}
        self._training = fingerprint(training, learning, base, self.seed, self.team.size)
        self._whole = self._training + fingerprint(scoring, self.settings.model_dump(exclude={"base_model"}))
        self.work = checkpoint_folder(self.target, self._training)
        self._done = done = ModelRecord.find(self.target)
        damaged = done.damaged_file(self.target) if done else None
        if damaged and damaged.name not in CARD_FILES:
            print(f"{damaged} is missing or damaged, so the model is made again", file=sys.stderr)
            self._done = None
        if done and not damaged and (done.fingerprint, done.outputs_hash) == (self._whole, self._outputs_hash()):
            print(f"{self.target} is up to date", file=sys.stderr)
            return Finished(done, read_outputs(outputs) if outputs else [])
        return None

    def _outputs_hash(self) -> str:
        return file_hash(self._outputs) if self._outputs else ""

    def same_weights(self) -> ModelRecord | None:
        """The record of the model in the target folder, if only its scoring has changed."""
        return self._done if self._done and self._done.fingerprint[:_HALF] == self._training else None

    @staticmethod
    def figures(record: ModelRecord) -> dict[str, Any]:
        """The fields of `Trained` but for the model and the tokenizer."""
        too_long = record.settings["rows too long"]
        return {"examples": record.examples, "too_long": too_long, "seconds": record.seconds, "curves": record.curves}

    def run(self, seed: int) -> Run:
        logs = self.out / LOGS_FOLDER / f"{self.target.name}-{self._training[:8]}-seed{seed}"
        return Run(self.work / f"seed{seed}", logs, seed)

    def finish(
        self,
        trained: Trained,
        save: Callable[[Path], dict[str, Any]],
        shown: dict[str, Any],
        credits: Sequence[str],
        **about: Any,
    ) -> ModelRecord:
        """Write the model with its card, and drop the checkpoints. A model with other weights is moved aside.

        `shown` are the card's settings. `about`, and what `save` returns, are fields of its record.
        """

        same, hardware = self.same_weights(), str(pick_hardware())
        hardware = (
            same.hardware if same else f"{hardware}, {self.team.size} processes" if self.team.size > 1 else hardware
        )
        other = None if same else self._done
        aside = self.out / REPLACED_FOLDER / f"{self.target.name}-{other.fingerprint[:8]}" if other else None

        def write() -> ModelRecord:
            if trained.too_long:
                print(f"{trained.too_long} training rows were too long and left out", file=sys.stderr)
            with replacing(self.target, aside) as folder:
                saved = save(folder)
                record = ModelRecord(
                    name=self.target.name,
                    fingerprint=self._whole,
                    base_model=self.base_name,
                    first_base=(self.base.first_base or self.base.base_model) if self.base else "",
                    seen_before=list(dict.fromkeys([*self.base.seen_before, *self.base.corpora])) if self.base else [],
                    credits=list(dict.fromkeys([*credits, *(self.base.credits if self.base else ())])),
                    settings=shown
                    | {"base_model": self.base_name, "seed": self.seed, "rows too long": trained.too_long},
                    examples=trained.examples,
                    hardware=hardware,
                    outputs_hash=self._outputs_hash(),
                    seconds=trained.seconds,
                    curves=trained.curves,
                    **about,
                    **saved,
                )
                write_model_card(folder, record)
            shutil.rmtree(self.work, ignore_errors=True)
            return record

        return self.team.first(write)
