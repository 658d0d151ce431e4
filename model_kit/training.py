"""Run a `Trainer` on the hardware at hand, with progress on stderr, and resume it after a kill."""

import json
import math
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Any

from transformers import PrinterCallback, Seq2SeqTrainer, Trainer, TrainerCallback, TrainerState
from transformers.integrations import TensorBoardCallback

from model_kit.hardware import pick_hardware
from model_kit.progress import new_bar
from model_kit.settings import TrainingSettings

_CLOCK_FILE = "seconds.json"


@dataclass(frozen=True)
class Run:
    """Where a training keeps its state, and its seed."""

    checkpoints: Path
    logs: Path | None = None
    """For TensorBoard."""
    seed: int = 0


@dataclass(frozen=True)
class Trained:
    model: Any
    tokenizer: Any
    examples: int
    too_long: int
    seconds: float
    curves: dict[str, list[tuple[int, float]]]


class ExactSeq2SeqTrainer(Seq2SeqTrainer):
    """Under several processes the stock class also scores the rows that pad the last batch."""

    def evaluation_loop(self, *args: Any, **kwargs: Any) -> Any:
        self.gather_function = self.accelerator.gather_for_metrics
        return super().evaluation_loop(*args, **kwargs)


def trainer_arguments(settings: TrainingSettings, checkpoints: Path, seed: int) -> dict[str, Any]:
    """The `TrainingArguments` that do not depend on the model."""
    hardware = pick_hardware()
    return {
        "output_dir": str(checkpoints),
        "seed": seed,
        "use_cpu": hardware.device == "cpu",
        "bf16": hardware.bf16,
        "dataloader_pin_memory": hardware.device == "cuda",
        "learning_rate": settings.learning_rate,
        "lr_scheduler_type": settings.schedule,
        "lr_scheduler_kwargs": {"num_cycles": 0.5 / settings.cosine_span} if settings.schedule == "cosine" else None,
        "warmup_steps": settings.warmup,
        "weight_decay": settings.weight_decay,
        "save_steps": settings.checkpoint_steps,
        "save_total_limit": 2,
        "logging_steps": 10,
        "disable_tqdm": True,
        "report_to": "none",
    }


class _Progress(TrainerCallback):
    """Draws the bar, and keeps the training time across restarts."""

    def __init__(self, earlier_seconds: float) -> None:
        self.origin = monotonic() - earlier_seconds

    @property
    def seconds(self) -> float:
        return monotonic() - self.origin

    def on_train_begin(self, args: Any, state: TrainerState, control: Any, **kwargs: Any) -> None:
        self.bar = new_bar(
            "training", "steps", state.max_steps, state.global_step, disable=not state.is_world_process_zero
        )

    def on_step_end(self, args: Any, state: TrainerState, control: Any, **kwargs: Any) -> None:
        self.bar.update()

    def on_log(self, args: Any, state: TrainerState, control: Any, **kwargs: Any) -> None:
        if "loss" in kwargs["logs"]:
            self.bar.set_postfix(loss=kwargs["logs"]["loss"], refresh=False)

    def on_save(self, args: Any, state: TrainerState, control: Any, **kwargs: Any) -> None:
        if state.is_world_process_zero:
            Path(args.output_dir, f"checkpoint-{state.global_step}", _CLOCK_FILE).write_text(json.dumps(self.seconds))

    def on_train_end(self, args: Any, state: TrainerState, control: Any, **kwargs: Any) -> None:
        self.bar.close()


def _last_whole_checkpoint(folder: Path) -> Path | None:
    """The clock file is written last, so a checkpoint that a kill cut short has none."""
    whole = [clock.parent for clock in folder.glob(f"checkpoint-*/{_CLOCK_FILE}") if clock.stat().st_size]
    return max(whole, key=lambda path: int(path.name.removeprefix("checkpoint-")), default=None)


def log_to_tensorboard(trainer: Trainer, folder: Path) -> None:
    callback = TensorBoardCallback()
    callback.logging_dir = str(folder)
    trainer.add_callback(callback)


def curves(trainer: Trainer) -> dict[str, list[tuple[int, float]]]:
    """The training loss and each validation figure, by step."""
    found = defaultdict(list)
    for entry in trainer.state.log_history:
        for name, value in entry.items():
            is_figure = name == "loss" or (name.startswith("eval_") and not name.endswith(("runtime", "second")))
            if is_figure and math.isfinite(value):
                found[name.replace("eval_", "validation ")].append((entry["step"], round(value, 4)))
    return dict(found)


def train_or_resume(trainer: Trainer) -> float:
    """Train from the last whole checkpoint, if any. Return the seconds of training, earlier starts included."""
    checkpoint = _last_whole_checkpoint(Path(str(trainer.args.output_dir)))
    progress = _Progress(json.loads((checkpoint / _CLOCK_FILE).read_text()) if checkpoint else 0.0)
    trainer.remove_callback(PrinterCallback)
    trainer.add_callback(progress)
    trainer.train(resume_from_checkpoint=str(checkpoint) if checkpoint else None)
    return progress.seconds
