"""Run a `Trainer` on the hardware at hand, with progress on stderr, and resume it after a kill."""

import json
import math
import sys
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Any

from transformers import PrinterCallback, Seq2SeqTrainer, Trainer, TrainerCallback, TrainerState
from transformers.integrations import TensorBoardCallback

from model_cards.record import sizes_in
from model_kit.hardware import pick_hardware
from model_kit.progress import new_bar
from model_kit.settings import TrainingSettings

_SEAL_FILE = "seal.json"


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


def use_one_gpu(arguments: Any) -> None:
    """Without a launcher `Trainer` would spread over all GPUs, and multiply the batch by their number."""
    arguments._n_gpu = min(arguments.n_gpu, 1)


def restore_forward(model: Any) -> None:
    """Drop what was set in its place, such as the autocast that Accelerate wraps round it."""
    for name in ("forward", "_original_forward"):
        vars(model).pop(name, None)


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
            folder = Path(args.output_dir, f"checkpoint-{state.global_step}")
            (folder / _SEAL_FILE).unlink(missing_ok=True)
            # Each process writes its own random state, and the others may still be doing so.
            sizes = {name: size for name, size in sizes_in(folder).items() if not name.startswith("rng_state_")}
            (folder / _SEAL_FILE).write_text(json.dumps({"seconds": self.seconds, "files": sizes}))

    def on_train_end(self, args: Any, state: TrainerState, control: Any, **kwargs: Any) -> None:
        self.bar.close()


def _last_whole_checkpoint(folder: Path) -> tuple[str | None, float]:
    """With its seconds of training. A checkpoint is whole if its files have the sizes in its seal, written last."""
    steps = (path.name.removeprefix("checkpoint-") for path in folder.glob("checkpoint-*"))
    for step in sorted(map(int, filter(str.isdecimal, steps)), reverse=True):
        checkpoint = folder / f"checkpoint-{step}"
        with suppress(OSError, ValueError):
            seal = json.loads((checkpoint / _SEAL_FILE).read_bytes())
            if seal["files"].items() <= sizes_in(checkpoint).items():
                return str(checkpoint), seal["seconds"]
        print(f"{checkpoint} was cut short, and is passed over", file=sys.stderr)
    return None, 0.0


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
    checkpoint, seconds = _last_whole_checkpoint(Path(str(trainer.args.output_dir)))
    progress = _Progress(seconds)
    trainer.remove_callback(PrinterCallback)
    trainer.add_callback(progress)
    trainer.train(resume_from_checkpoint=checkpoint)
    return progress.seconds
