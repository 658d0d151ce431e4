"""A pre-training stage as a step of a run."""

from pathlib import Path
from statistics import fmean

from dataset_builders import PRETRAINING, open_dataset
from dsmt_t5.pretraining import Stage, pretrain, score_tasks, scored_tasks
from dsmt_t5.settings import PretrainingSettings
from dsmt_t5.task_scores import JUDGES
from dsmt_t5.training import share_of
from scpg import __version__
from scpg.steps import card_texts
from scpg.steps.job import Finished
from scpg.steps.provenance import content_hash, dataset_in, dataset_record, first_rows, provenance
from scpg.steps.t5_job import T5Job

_COLUMNS = ("input", "target")


def train_stage(stage: Stage, data: str, out: Path, settings: PretrainingSettings, seed: int = 0) -> Finished:
    """Pre-train on `pretraining-tasks`, score each task on its test split, and write the model into `out`."""
    job, data, names = T5Job(stage, out, settings, seed), dataset_in(data, PRETRAINING), scored_tasks(stage, settings)
    examples = share_of(open_dataset(data, _COLUMNS, settings.task or stage)["train"], settings.data_share, seed)
    tasks = {name: open_dataset(data, _COLUMNS, name) for name in names}
    validation = {name: first_rows(task["validation"], settings.validation_rows) for name, task in tasks.items()}
    test = {name: first_rows(task["test"], settings.scored_rows) for name, task in tasks.items()}
    if done := job.identify([stage, content_hash(examples)], [content_hash(*test.values()), provenance(data)]):
        return done

    trained = job.already_trained() or pretrain(stage, examples, job.settings, job.run(seed), validation)
    found = score_tasks(trained.model, trained.tokenizer, test, settings)
    scores = {f"{name} ({JUDGES[name].metric})": {"test": round(score, 2)} for name, score in found.items()}
    if len(found) > 1:
        scores["mean"] = {"test": round(fmean(found.values()), 2)}
    origin = dataset_record(data)
    signature = (
        f"scpg:{__version__}|rows:{max(map(len, test.values()), default=0)}"
        f"|decoding:{'constrained' if settings.constrained else 'free'}|trees:{origin.parser if origin else 'given'}"
    )
    record = job.finish_t5(
        trained,
        summary=card_texts.STAGE_SUMMARIES[stage],
        usage=card_texts.usage(job.target.name, card_texts.STAGE_PROMPTS[stage], settings.save_as),
        limits=card_texts.STAGE_LIMITS,
        scores=scores,
        signature=signature,
        **provenance(data),
    )
    return Finished(record)
