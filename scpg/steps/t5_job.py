"""A step that trains a DSMT-T5."""

from pathlib import Path
from typing import Any, TypeVar

from dsmt_t5.loading import load_model, save_difference
from dsmt_t5.names import STEP_MODELS, model_folder
from dsmt_t5.settings import Seq2SeqSettings
from model_cards import ModelRecord
from model_kit.training import Trained
from scpg.steps.job import Job
from syntax_trees import InputError

T5Settings = TypeVar("T5Settings", bound=Seq2SeqSettings)


class T5Job(Job[T5Settings]):
    """Its `settings` name the base model so that it can be loaded."""

    def __init__(self, step: str, out: Path, settings: T5Settings, seed: int) -> None:
        base = earlier = settings.base_model
        if earlier in ("stage1", "stage2"):
            base = str((out / STEP_MODELS[earlier]).absolute())
            if not Path(base).is_dir():
                raise InputError(
                    f"{step} starts from {earlier}; run `scpg train {earlier}` first, or give --from MODEL"
                )
        super().__init__(
            out / STEP_MODELS[step], settings.model_copy(update={"base_model": base}), seed, model_folder(base)
        )
        if settings.save_as == "difference" and Path(base).is_dir() and not self.base:
            raise InputError(
                f"a difference needs a T5 that is fetched by name, and {base} is a folder; set save_as=whole"
            )

    def already_trained(self) -> Trained | None:
        if not (kept := self.same_weights()):
            return None
        model, tokenizer = load_model(str(self.target.absolute()))
        return Trained(model, tokenizer, **self.figures(kept))

    def finish_t5(self, trained: Trained, **about: Any) -> ModelRecord:
        def save(folder: Path) -> dict[str, Any]:
            if self.settings.save_as == "difference":
                save_difference(trained.model, trained.tokenizer, folder)
            else:
                trained.model.save_pretrained(folder)
                trained.tokenizer.save_pretrained(folder)
            return {}

        return self.finish(trained, save, self.settings.model_dump(exclude={"mix"}), papers=["dsmt-t5"], **about)
