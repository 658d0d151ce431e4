"""Fine-tuning as a step of a run."""

from pathlib import Path
from random import Random
from typing import Any

from datasets import Dataset

from dataset_builders import PAIRS, TRIPLETS, open_dataset
from dataset_builders.mixing import EVERYDAY, draw_rows
from dataset_builders.parsed import CACHE_FOLDER
from dsmt_t5.fine_tuning import configure, fine_tune, paraphrase_rows
from dsmt_t5.formats import COLUMNS, INGREDIENT, tree_in
from dsmt_t5.settings import ScpgSettings
from dsmt_t5.training import share_of
from model_kit.training import Trained
from model_kit.workplace import claim, is_claimed
from scpg.scoring.measuring import ScoringOptions
from scpg.steps import card_texts
from scpg.steps.job import Finished
from scpg.steps.outputs import Rows, card_scores, write_outputs
from scpg.steps.provenance import content_hash, corpus_names, dataset_in, dataset_record, first_rows, provenance
from scpg.steps.t5_job import T5Job
from syntax_parsers import Parser
from syntax_trees import DEFAULT_HEIGHT, InputError, write_template

OUTPUTS_FILE = "test-outputs.jsonl"

_REPORTED = ("bleu", "rougeL", "self_bleu", "ted_r", "ted_e")


def _outputs(test: Rows, paraphrases: list[str], settings: ScpgSettings, height: int) -> Rows:
    def shape(row: dict[str, str]) -> dict[str, str]:
        if settings.tested_side == "exemplar":
            return {"exemplar": row["exemplar"]}
        return {"template": write_template(tree_in(row, "target_tree"), height)}

    return [
        {"source": row["source"], **shape(row), "target": row["target"], "paraphrase": text}
        for row, text in zip(test, paraphrases, strict=True)
    ]


def _finish(job: T5Job[ScpgSettings], trained: Trained, **about: Any) -> Any:
    name = job.settings.format
    usage = card_texts.usage(job.target.name, card_texts.PROMPTS[name], job.settings.save_as)
    return job.finish_t5(trained, summary=card_texts.SUMMARIES[name], usage=usage, limits=card_texts.LIMITS, **about)


def _train_on_mix(job: T5Job[ScpgSettings], folder: Path) -> Finished:
    """A mix has no held-out rows, so the model is left unscored."""
    settings = job.settings
    corpora = list(dict.fromkeys(name for each in settings.mix for name in each.files))
    if missing := [name for name in corpora if name != EVERYDAY and not (folder / name).exists()]:
        raise InputError(f"the recipe mixes {missing[0]}, which {folder} lacks; give the corpora's folder with --data")

    def draw() -> list[dict[str, Any]]:
        cache = job.out.absolute() / CACHE_FOLDER
        parts = (draw_rows(each, folder, cache, Random(f"{job.seed} {at}")) for at, each in enumerate(settings.mix))
        return [row | {INGREDIENT: at} for at, part in enumerate(parts) for row in part]

    rows = share_of(Dataset.from_list(job.team.first(draw)), settings.data_share, job.seed)
    about = {"corpora": corpus_names(corpora), "credits": [each.credit for each in settings.mix if each.credit]}
    if done := job.identify([content_hash(rows)], [about]):
        return done
    trained = job.already_trained() or fine_tune(rows.to_list(), settings, job.run(job.seed), pretokenized=True)
    configure(trained.model, trained.tokenizer, settings)
    return Finished(_finish(job, trained, **about))


def train_scpg(data: str, out: Path, settings: ScpgSettings, parser: Parser, seed: int = 0) -> Finished:
    """Fine-tune on pairs, triplets or the recipe's mix, score the test split, and write the model into `out`."""
    job = T5Job("scpg", out, settings, seed)
    if settings.mix:
        return _train_on_mix(job, Path(data))
    columns, side = COLUMNS[settings.format], settings.tested_side
    learnt = dataset_in(data, PAIRS if settings.format == "target_based" else TRIPLETS)
    tested = learnt if side == "target" else dataset_in(data, TRIPLETS)
    rows = share_of(open_dataset(learnt, columns)["train"].select_columns(list(columns)), settings.data_share, seed)
    held_out = open_dataset(tested, [*columns, side, f"{side}_tree"])
    validation = first_rows(held_out["validation"], settings.validation_rows if settings.validations else 0).to_list()
    test = first_rows(held_out["test"], settings.scored_rows).to_list()
    origin = dataset_record(learnt)
    height, pretokenized = (
        (origin.settings["height"], origin.settings["pretokenized"]) if origin else (DEFAULT_HEIGHT, False)
    )
    other_files = {
        other: (out / OUTPUTS_FILE).with_suffix(f".seed{other}.jsonl")
        for other in range(seed + 1, seed + settings.seeds)
    }
    job.team.first(lambda: claim(*other_files.values()))
    if done := job.identify(
        [content_hash(rows), height, pretokenized], [test, parser.signature, provenance(learnt)], out / OUTPUTS_FILE
    ):
        return done

    def train_and_test(seed: int) -> tuple[Trained, Rows]:
        kept = job.already_trained() if seed == job.seed else None
        trained = kept or fine_tune(rows.to_list(), job.settings, job.run(seed), validation, height, pretokenized)
        configure(trained.model, trained.tokenizer, settings)
        paraphrases = paraphrase_rows(trained.model, trained.tokenizer, test, settings, pretokenized)
        return trained, _outputs(test, paraphrases, settings, height)

    # A finished seed keeps its last checkpoint, so a run that resumes only scores it again.
    others = {other: train_and_test(other)[1] for other in other_files}
    trained, outputs = train_and_test(seed)

    def score() -> dict[str, Any]:
        for stale in filter(is_claimed, out.glob(Path(OUTPUTS_FILE).with_suffix(".seed*.jsonl").name)):
            stale.unlink()
        write_outputs(out / OUTPUTS_FILE, outputs)
        for other, run in others.items():
            write_outputs(other_files[other], run)
        return card_scores([outputs, *others.values()], ScoringOptions("standard", parser, pretokenized), _REPORTED)

    return Finished(_finish(job, trained, **job.team.first(score), **provenance(learnt)), outputs)
