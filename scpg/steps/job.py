"""What the training steps share: where a model starts and ends, whether it is up to date, and its record."""

import hashlib
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

from datasets import Dataset

from dsmt_t5.loading import load_model, save_difference
from dsmt_t5.names import STEP_MODELS, model_folder
from dsmt_t5.settings import Seq2SeqSettings
from dsmt_t5.training import Run, Trained
from model_cards import DatasetRecord, ModelRecord, write_model_card
from model_cards.record import fingerprint
from model_kit.folders import check_replaceable, checkpoint_folder, replacing
from model_kit.hardware import pick_hardware
from model_kit.team import Team
from model_kit.training import public_name
from syntax_trees import InputError

StepSettings = TypeVar("StepSettings", bound=Seq2SeqSettings)

LOGS_FOLDER = "logs"

# A model's fingerprint is a hash of what decides its weights, then one of what decides its scores.
_HALF = len(fingerprint())


@dataclass(frozen=True)
class Finished:
    record: ModelRecord
    outputs: list[dict[str, str]] = field(default_factory=list)
    """The scored test rows: `source`, `target`, `paraphrase`, and `exemplar` or `template`."""


def dataset_in(data: str, name: str) -> str:
    """Accept a run's folder in place of the dataset inside it."""
    return str(Path(data, name)) if Path(data, name).is_dir() else data


def content_hash(*datasets: Dataset) -> str:
    digest = hashlib.sha256()
    for dataset in datasets:
        for batch in dataset.iter(10_000):
            digest.update(repr(batch).encode())
    return digest.hexdigest()


def first_rows(dataset: Dataset, count: int) -> Dataset:
    return dataset.select(range(min(count, len(dataset))))


def provenance(data: str) -> dict[str, list[str]]:
    """A model record's `corpora` and `credits`, for a model that learns from this dataset."""
    origin = DatasetRecord.find(Path(data))
    if origin is None:
        return {"corpora": [public_name(data)], "credits": [public_name(data)]}
    return {"corpora": [origin.source], "credits": [f"{origin.name}, made from {origin.source}.", *origin.credits]}


class Job(Generic[StepSettings]):
    """One step of the run in `out`. Its `settings` name the base model so that it can be loaded."""

    def __init__(self, step: str, out: Path, settings: StepSettings, seed: int) -> None:
        self.out, self.seed, self.team, self.target = out, seed, Team(), out / STEP_MODELS[step]
        check_replaceable(self.target)
        base = settings.base_model
        if base in ("stage1", "stage2"):
            base = str((out / STEP_MODELS[base]).absolute())
            if not Path(base).is_dir():
                earlier = settings.base_model
                raise InputError(
                    f"{step} starts from {earlier}; run `scpg train {earlier}` first, or give --from MODEL"
                )
        self.settings: StepSettings = settings.model_copy(update={"base_model": base})
        self.base = ModelRecord.find(model_folder(base))
        if settings.save_as == "difference" and Path(base).is_dir() and not self.base:
            raise InputError(
                f"a difference needs a T5 that is fetched by name, and {base} is a folder; set save_as=whole"
            )

    def identify(self, training: Sequence[object], scoring: Sequence[object]) -> ModelRecord | None:
        """Take in all that decides the model and its scores. Return its record if it is up to date."""
        # A folder can be retrained under the same name.
        weights = sorted(model_folder(self.settings.base_model).glob("*.safetensors"))
        base = (
            self.base.fingerprint[:_HALF] if self.base else [(path.name, path.stat().st_mtime_ns) for path in weights]
        )
        learning = self.settings.for_training() | {"base_model": public_name(self.settings.base_model)}
        self._training = fingerprint(training, learning, base, self.seed, self.team.size)
        self._whole = self._training + fingerprint(scoring, self.settings.model_dump(exclude={"base_model"}))
        self.work = checkpoint_folder(self.target, self._training)
        self._done = ModelRecord.find(self.target) if any(self.target.glob("*.safetensors")) else None
        if self._done and self._done.fingerprint == self._whole:
            print(f"{self.target} is up to date", file=sys.stderr)
            return self._done
        return None

    def already_trained(self) -> Trained | None:
        """The model in the target folder, if only its scoring has changed."""
        if not (done := self._done) or done.fingerprint[:_HALF] != self._training:
            return None
        model, tokenizer = load_model(str(self.target.absolute()))
        return Trained(model, tokenizer, done.examples, done.settings["rows too long"], done.seconds, done.curves)

    def run(self, seed: int) -> Run:
        logs = self.out / LOGS_FOLDER / f"{self.target.name}-{self._training[:8]}-seed{seed}"
        return Run(self.work / f"seed{seed}", logs, seed)

    def finish(self, trained: Trained, credits: Sequence[str], **about: Any) -> ModelRecord:
        """Write the model with its card, and drop the checkpoints. `about` are fields of its record."""
        base_model = public_name(self.settings.base_model)
        shown = self.settings.model_dump(exclude={"mix"}) | {"base_model": base_model, "seed": self.seed}
        record = ModelRecord(
            name=self.target.name,
            fingerprint=self._whole,
            base_model=base_model,
            seen_before=list(dict.fromkeys([*self.base.seen_before, *self.base.corpora])) if self.base else [],
            credits=list(dict.fromkeys([*credits, *(self.base.credits if self.base else ())])),
            settings=shown | {"rows too long": trained.too_long},
            examples=trained.examples,
            hardware=str(pick_hardware()) + (f", {self.team.size} processes" if self.team.size > 1 else ""),
            seconds=trained.seconds,
            curves=trained.curves,
            **about,
        )

        def write() -> None:
            if trained.too_long:
                limit = self.settings.max_tokens
                print(f"{trained.too_long} training rows were over {limit} tokens and left out", file=sys.stderr)
            with replacing(self.target) as folder:
                if self.settings.save_as == "difference":
                    save_difference(trained.model, trained.tokenizer, folder)
                else:
                    trained.model.save_pretrained(folder)
                    trained.tokenizer.save_pretrained(folder)
                write_model_card(folder, record)
            shutil.rmtree(self.work, ignore_errors=True)

        self.team.first(write)
        return record
