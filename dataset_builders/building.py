"""Build every dataset of a corpus into one folder."""

import shutil
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from corpus_files import Corpus
from dataset_builders.mining import Mined, mine
from dataset_builders.parse_cache import ParseCache
from dataset_builders.parsed import CACHE_FOLDER, WORK_PREFIX, ParsedCorpus, build_fingerprint, prepare, same_splits
from dataset_builders.plan import SKIPPED_FILE
from dataset_builders.repositories import current_record, join_parts, write_parts
from dataset_builders.settings import DEPENDENCIES, PRETRAINING, TRIPLETS, DataSettings
from dataset_builders.views import VIEWS, View
from model_cards import DatasetRecord, write_dataset_card
from model_kit.folders import check_replaceable, replacing, replacing_file
from model_kit.team import Team
from model_kit.workplace import claim
from syntax_parsers import Parser
from syntax_trees import InputError

_CURES = {
    TRIPLETS: "give more varied pairs, or try --set data.min_ted_quantile=0",
    PRETRAINING: "try --set data.corpus_filter=false",
}


@dataclass(frozen=True)
class Built:
    records: dict[str, DatasetRecord]
    parsed: int = 0
    """How many sentences this call parsed; the others were cached."""
    left_out: dict[str, str] = field(default_factory=dict)
    """Why a dataset that nobody named could not be made."""
    foreign: list[str] = field(default_factory=list)
    """The datasets that an earlier build with other rows or splits left in the folder."""


def _views(corpus: Corpus, settings: DataSettings, required: Collection[str]) -> list[View]:
    views = []
    for name, view in VIEWS.items():
        if name in required and not settings.wants(name):
            raise InputError(f"this needs {name}; add it to data.datasets")
        if view.needs_pairs and not corpus.has_pairs:
            if name in (*required, *settings.datasets):
                raise InputError(
                    f"{corpus.name} has one sentence a row, and {name} needs pairs;"
                    " separate source and target by a tab, or name them with --columns or --targets"
                )
        elif settings.wants(name):
            chosen = settings.task_configs if name == PRETRAINING else ()
            views.append(replace(view, configs={key: view.configs[key] for key in chosen or view.configs}))
    return views


def _own_drops(view: View, parsed: ParsedCorpus, mined: Mined) -> dict[str, int]:
    return mined.dropped if view.name == TRIPLETS else parsed.plan.filtered if view.name == PRETRAINING else {}


def _record(view: View, corpus: Corpus, parsed: ParsedCorpus, mined: Mined, parser: str, flags: dict) -> DatasetRecord:
    plan, settings = parsed.plan, parsed.settings
    own_trees = plan.has_own_dependencies if view.name == DEPENDENCIES else plan.has_own_trees
    notes = [
        *corpus.notes,
        "Trees are the treebank's own." if own_trees else f"Trees are model-labelled, by {parser}.",
        f"The source's own splits are kept: {', '.join(plan.own_splits)}."
        if plan.own_splits
        else "The splits were drawn so that no sentence is in two.",
    ]
    if view.name == TRIPLETS and mined.least_ted:
        notes.append(f"Exemplars were mined for pairs whose trees are {mined.least_ted} edits apart or more.")
    return DatasetRecord(
        name=view.name,
        summary=view.summary,
        papers=["ckpara" if view.name == DEPENDENCIES else "dsmt-t5"],
        fingerprint=parsed.fingerprint,
        configs={},
        source=corpus.name,
        notes=notes,
        credits=[*corpus.credits, *settings.credits],
        parser="none" if own_trees else parser,
        settings=settings.model_dump(mode="json", exclude={"credits", "datasets", "task_configs"}) | flags,
        dropped=plan.dropped | _own_drops(view, parsed, mined),
        overlap=plan.overlap,
        exemplars=mined.statistics if view.name == TRIPLETS else {},
    )


def _finished(out: Path, views: list[View], run: str) -> dict[str, DatasetRecord]:
    """Check the folder, clear what other builds left half done, and find what this one has made already."""
    for view in views:
        check_replaceable(out / view.name)
    claim(out / SKIPPED_FILE)
    done: dict[str, DatasetRecord] = {
        view.name: record for view in views if (record := current_record(out / view.name, run))
    }
    for folder in out.glob(f"{WORK_PREFIX}{'[0-9a-f]' * len(run)}"):
        if folder.name != f"{WORK_PREFIX}{run}" or len(done) == len(views):
            shutil.rmtree(folder)
    return done


def _foreign(out: Path, run: str) -> list[str]:
    records = (DatasetRecord.find(out / name) for name in VIEWS)
    return [record.name for record in records if record and not same_splits(record.fingerprint, run)]


def _list_skipped(parsed: ParsedCorpus, out: Path) -> None:
    with replacing_file(out / SKIPPED_FILE) as partial_file, partial_file.open("wb") as joined:
        for path in sorted(parsed.folder.glob(f"*{SKIPPED_FILE}"), key=lambda path: len(path.name)):
            with path.open("rb") as part:
                shutil.copyfileobj(part, joined)


def build_datasets(
    corpus: Corpus,
    parser: Parser,
    out: str | Path,
    settings: DataSettings | None = None,
    pretokenized: bool = False,
    seed: int = 0,
    num_proc: int = 1,
    cache: str | Path | None = None,
    required: Collection[str] = (),
) -> Built:
    """Write the datasets into `out`, unless they are there from the same input. Call it again to resume.

    Parses are cached in `cache`, by default inside `out`. If a dataset of `required` or of `settings.datasets`
    would have no training rows, nothing is replaced.
    """
    out, settings, team = Path(out), settings or DataSettings(), Team(num_proc)
    views = _views(corpus, settings, required)
    run = team.first(lambda: build_fingerprint(corpus, parser, settings, pretokenized, seed))
    done = team.first(lambda: _finished(out, views, run))
    left = [view for view in views if view.name not in done]
    if not left:
        return Built(done, foreign=_foreign(out, run))

    parses = ParseCache(Path(cache or out / CACHE_FOLDER).absolute(), parser)
    parsed, count = prepare(corpus, parses, out, settings, pretokenized, seed, run, team)
    mined = team.first(lambda: mine(parsed)) if any(view.name == TRIPLETS for view in left) else Mined()
    jobs = [(view, shard) for view in left for shard in view.shards(parsed)]
    training_rows: Counter[str] = Counter()
    for name, rows in team.each(partial(write_parts, parsed), jobs, "writing"):
        training_rows[name] += rows
    left_out: dict[str, str] = {}
    for view in (view for view in left if not training_rows[view.name]):
        drops = ", ".join(f"{rows}: {reason}" for reason, rows in _own_drops(view, parsed, mined).items())
        left_out[view.name] = f"{view.name} would have no training rows ({drops}); {_CURES.get(view.name, 'add rows')}"
        if view.name in (*required, *settings.datasets):
            raise InputError(left_out[view.name])

    def publish() -> dict[str, DatasetRecord]:
        _list_skipped(parsed, out)
        for view in (view for view in left if view.name not in left_out):
            record = _record(
                view, corpus, parsed, mined, parser.signature, {"pretokenized": pretokenized, "seed": seed}
            )
            with replacing(out / view.name) as folder:
                record.configs = join_parts(parsed, view, folder)
                write_dataset_card(folder, record)
            done[view.name] = record
        shutil.rmtree(parsed.folder)
        return {view.name: done[view.name] for view in views if view.name in done}

    return Built(team.first(publish), count, left_out, _foreign(out, run))
