"""The commands that make things: parses, datasets and models."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from scpg.cli.options import (
    Cache,
    Column,
    Columns,
    Label,
    NumProc,
    Out,
    Overrides,
    ParserName,
    Pretokenized,
    RecipeName,
    Seed,
    Targets,
    Test,
    Validation,
)
from syntax_trees import InputError

if TYPE_CHECKING:
    from corpus_files import Corpus

app = typer.Typer()

_WHERE = "a table, a folder or a Hub id; - reads stdin."


def _work_in(context: typer.Context, out: Path) -> None:
    """Hold the folder until the command ends."""
    from model_kit.workplace import working_in

    context.with_resource(working_in(out))


def _corpus(
    data: str | None,
    column: str | None,
    columns: Sequence[str] | None,
    label: str | None,
    targets: list[str] | None,
    validation: str | None,
    test: str | None,
) -> "Corpus":
    """Called before the slow imports, so that a wrong file is refused at once."""
    from corpus_files import read_corpus
    from scpg.sample import sample_corpus

    if columns and column:
        raise InputError("give --columns for pairs or --column for single sentences, not both")
    if data is None and (column or columns or targets):
        raise InputError("--columns and --targets describe your own file; give it as the first argument")
    return read_corpus(
        sample_corpus() if data is None else data,
        columns or column,
        label=label,
        targets=targets or (),
        validation=validation,
        test=test,
    )


@app.command(epilog="Example: scpg run my-pairs.csv --recipe cpu")
def run(
    context: typer.Context,
    pairs: Annotated[str | None, Argument(help=f"Paraphrase pairs: {_WHERE} Default: the sample.")] = None,
    column: Column = None,
    recipe: RecipeName = "quick",
    out: Out = Path("dsmt"),
    parser: ParserName = "builtin",
    pretokenized: Pretokenized = False,
    columns: Columns = None,
    label: Label = None,
    targets: Targets = None,
    validation: Validation = None,
    test: Test = None,
    num_proc: NumProc = 1,
    cache: Cache = None,
    overrides: Overrides = None,
    seed: Seed = 0,
) -> None:
    """Parse, build, train, score and export. Run it again to resume."""
    corpus = _corpus(pairs, column, columns, label, targets, validation, test)
    _work_in(context, out)

    from ckpara_model.names import CKPARA
    from dataset_builders import DEPENDENCIES, TRIPLETS, build_datasets
    from dsmt_t5.names import SCPG_MODEL
    from model_kit.team import Team
    from scpg.cli import report
    from scpg.recipes import load_recipe
    from scpg.steps import run_recipe
    from syntax_parsers import load_parser

    settings, team = load_recipe(recipe, overrides or ()), Team()
    for step in settings.models:
        if settings.scpg.mix if step == "scpg" else settings.ckpara.corpora:
            raise InputError(f"the recipe {recipe} names its own corpora; use `scpg train {step} --data FOLDER`")
    judge = load_parser(parser)
    built = build_datasets(corpus, judge, out, settings.data, pretokenized, seed, num_proc, cache, settings.datasets)
    team.first(lambda: report.print_datasets(built, out))
    for finished in run_recipe(settings, out, judge, seed):
        team.first(partial(report.print_model, finished, out))
    dataset, model = (TRIPLETS, SCPG_MODEL) if "scpg" in settings.models else (DEPENDENCIES, CKPARA)
    team.first(lambda: report.print_loading_calls(out / dataset, out / model))


@app.command(epilog='Example: echo "How exciting that is." | scpg parse - --format conllu')
def parse(
    file: Annotated[str, Argument(help="One sentence a line, or a table; - reads stdin.")],
    parser: ParserName = "builtin",
    pretokenized: Pretokenized = False,
    column: Column = None,
    output_format: Annotated[Literal["brackets", "conllu", "jsonl"], Option("--format")] = "brackets",
) -> None:
    """Print one parse for each line, in order."""
    from corpus_files import read_column
    from model_kit.progress import progress
    from scpg.cli.parse_formats import FORMATS
    from syntax_parsers import load_parser
    from syntax_parsers.base import sentences_of

    lines = read_column(file, column)
    try:
        sentences = sentences_of(lines, pretokenized)
    except InputError as error:
        raise InputError(f"{file}, {error}") from None
    loaded = load_parser(parser)
    with progress("parsing", "sentences") as report:
        parses = loaded.parse_sentences(sentences, report)
    for number, (line, parsed) in enumerate(zip(lines, parses, strict=True), 1):
        print(FORMATS[output_format](number, line, parsed))


@app.command(epilog="Example: scpg build quora.csv --columns question1 question2")
def build(
    context: typer.Context,
    data: Annotated[str, Argument(metavar="PAIRS", help=f"Pairs, single sentences or a treebank: {_WHERE}")],
    only: Annotated[list[str] | None, Option(metavar="DATASET", help="Build only this dataset. Repeatable.")] = None,
    column: Column = None,
    recipe: RecipeName = "quick",
    out: Out = Path("dsmt"),
    parser: ParserName = "builtin",
    pretokenized: Pretokenized = False,
    columns: Columns = None,
    label: Label = None,
    targets: Targets = None,
    validation: Validation = None,
    test: Test = None,
    num_proc: NumProc = 1,
    cache: Cache = None,
    overrides: Overrides = None,
    seed: Seed = 0,
) -> None:
    """Build every dataset that the input allows. Run it again to resume.

    They are scpg-pairs, scpg-triplets, pretraining-tasks and dependency-sentences.
    """
    corpus = _corpus(data, column, columns, label, targets, validation, test)
    _work_in(context, out)

    from dataset_builders import build_datasets
    from model_kit.team import Team
    from scpg.cli.report import print_datasets
    from scpg.recipes import load_recipe
    from syntax_parsers import load_parser

    changes = [*(overrides or ()), *([f"datasets={json.dumps(only)}"] if only else [])]
    settings, team = load_recipe(recipe, changes, section="data").data, Team()
    built = build_datasets(corpus, load_parser(parser), out, settings, pretokenized, seed, num_proc, cache)
    team.first(lambda: print_datasets(built, out))


@app.command(epilog="Example: scpg train scpg --data dsmt --from google/flan-t5-small --set epochs=1")
def train(
    context: typer.Context,
    step: Annotated[Literal["stage1", "stage2", "scpg", "ckpara", "parser"], Argument(help="The model to train.")],
    data: Annotated[
        str | None,
        Option(help="A dataset's folder or Hub id (default: in --out), or the folder of a recipe's corpora."),
    ] = None,
    base: Annotated[str | None, Option("--from", help="The model to start from: a folder or a Hub id.")] = None,
    recipe: RecipeName = "quick",
    out: Out = Path("dsmt"),
    parser: ParserName = "builtin",
    overrides: Overrides = None,
    seed: Seed = 0,
) -> None:
    """Train one model alone. Run it again to resume."""
    if step == "parser" and not (data and Path(data).is_dir()):
        raise InputError("the parser learns from treebanks; give their folder with --data")
    _work_in(context, out)

    from model_kit.team import Team
    from scpg.cli import report
    from scpg.recipes import load_recipe
    from scpg.steps import train_ckpara_models, train_scpg, train_stage
    from syntax_parsers import load_parser
    from syntax_parsers.builtin.training import train_parser

    settings = getattr(load_recipe(recipe, overrides or (), section=step), step)
    settings, data = settings.model_copy(update={"base_model": base} if base else {}), data or str(out)
    if step == "parser":
        report.print_scores(train_parser(Path(data), out / "parser", settings, seed))
        print(f"Use it with --parser builtin:{out / 'parser'}")
    elif step == "ckpara":
        for finished in train_ckpara_models(data, out, settings, load_parser(parser), seed):
            Team().first(partial(report.print_model, finished, out))
    elif step == "scpg":
        Team().first(partial(report.print_model, train_scpg(data, out, settings, load_parser(parser), seed), out))
    else:
        Team().first(partial(report.print_model, train_stage(step, data, out, settings, seed), out))


@app.command(epilog="Example: scpg fetch-corenlp && scpg parse sentences.txt --parser corenlp")
def fetch_corenlp(
    home: Annotated[Path | None, Option(help="The folder. Default: CORENLP_HOME, or one in your cache.")] = None,
    version: Annotated[str | None, Option(help="Default: the one closest to the papers' templates.")] = None,
) -> None:
    """Download Stanford CoreNLP (GPL, about 1.4 GB) from Maven Central, and print its folder."""
    from model_kit.progress import progress
    from syntax_parsers import corenlp_jars

    with progress("fetching", "MB") as report:
        folder = corenlp_jars.fetch_corenlp(
            home, version or corenlp_jars.DEFAULT_VERSION, progress=lambda done, size: report(done >> 20, size >> 20)
        )
    print(folder)
