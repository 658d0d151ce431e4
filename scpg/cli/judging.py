"""The commands that judge paraphrases: by metrics, and by people."""

import shutil
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from scpg.cli.options import ParserName, Pretokenized, Seed
from scpg.scoring.inputs import read_scoring_files

app = typer.Typer()
rate = typer.Typer(
    help="Have people rate paraphrases, blind.",
    epilog="Example: scpg rate write --predictions a.txt --sources src.txt",
)
app.add_typer(rate, name="rate")

Predictions = Annotated[
    list[str],
    Option(
        metavar="[NAME=]FILE",
        help="One output a line, or a table with `paraphrase`. Repeat it for more systems; one NAME marks seeds.",
    ),
]
References = Annotated[list[str] | None, Option(metavar="FILE", help="Repeat it for several references a row.")]
Sources = Annotated[str | None, Option(metavar="FILE", help="The sentences that were paraphrased.")]
Exemplars = Annotated[str | None, Option(metavar="FILE", help="The sentences whose shape was asked for.")]
Templates = Annotated[str | None, Option(metavar="FILE", help="The shapes that were asked for, as brackets.")]
Key = Annotated[Path, Option(help="The file that tells which system wrote what. Keep it from the raters.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]


@app.command(
    epilog="Example: scpg score --predictions a.txt --predictions b.txt --references ref.txt --sources src.txt"
)
def score(
    predictions: Predictions,
    references: References = None,
    sources: Sources = None,
    exemplars: Exemplars = None,
    templates: Templates = None,
    protocol: Annotated[
        Literal["standard", "published"], Option(help="published has the papers' quirks.")
    ] = "standard",
    parser: ParserName = "builtin",
    pretokenized: Pretokenized = False,
    syntax: Annotated[bool, Option(help="Parse, and give TED, UAS, LAS and SSM.")] = True,
    meteor: Annotated[bool | None, Option(help="METEOR 1.5. Default: only with published, if installed.")] = None,
    bertscore: Annotated[bool, Option("--bertscore", help="BERTScore against the source (a 1.4 GB model).")] = False,
    copy: Annotated[bool, Option(help="Add copying the source as a baseline.")] = True,
    slices: Annotated[bool, Option("--slices", help="Also show the longest half, quarter and eighth.")] = False,
    bootstrap: Annotated[int, Option(min=0, max=100_000, help="Samples for intervals and tests; 0 for none.")] = 1000,
    output_format: Annotated[Literal["table", "json", "markdown", "latex", "html"], Option("--format")] = "table",
    as_json: Json = False,
    seed: Seed = 0,
) -> None:
    """Score paraphrases, and compare systems with the first."""
    systems, benchmark = read_scoring_files(predictions, references or (), sources, exemplars, templates)

    from scpg.scoring import page, tables
    from scpg.scoring.comparison import compare
    from scpg.scoring.measuring import ScoringOptions
    from syntax_parsers import load_parser

    options = ScoringOptions(protocol, load_parser(parser) if syntax else None, pretokenized, meteor, bertscore)
    comparison = compare(systems, benchmark, options, copy, bootstrap, seed)
    shown, notes = tables.tables_of(comparison, slices), [*comparison.notes, comparison.signature]
    writers = {
        "table": lambda: tables.as_terminal([table.transposed() for table in shown], notes, _width()),
        "json": lambda: tables.as_json(comparison),
        "markdown": lambda: tables.as_markdown(shown, notes),
        "latex": lambda: tables.as_latex(shown, notes),
        "html": lambda: page.as_html(comparison),
    }
    print(writers["json" if as_json else output_format]())


def _width() -> int:
    return shutil.get_terminal_size((200, 24)).columns


@rate.command(epilog="Example: scpg rate write --predictions a.txt --predictions b.txt --sources src.txt")
def write(
    predictions: Predictions,
    references: References = None,
    sources: Sources = None,
    exemplars: Exemplars = None,
    templates: Templates = None,
    rows: Annotated[int, Option(min=1, help="How many rows to draw.")] = 100,
    sheet: Annotated[Path, Option(help="The CSV to give each rater a copy of.")] = Path("ratings.csv"),
    key: Key = Path("ratings-key.json"),
    seed: Seed = 0,
) -> None:
    """Write a blind, shuffled rating sheet, and its key."""
    systems, benchmark = read_scoring_files(predictions, references or (), sources, exemplars, templates)

    from scpg.scoring.ratings import write_sheet

    items = write_sheet(systems, benchmark, sheet, key, rows, seed)
    print(f"{sheet} has {items} items. Give each rater a copy, and keep {key} from them.")


@rate.command(epilog="Example: scpg rate read first.csv second.csv third.csv")
def read(
    sheets: Annotated[list[str], Argument(help="One filled sheet for each rater.")],
    key: Key = Path("ratings-key.json"),
    as_json: Json = False,
) -> None:
    """Turn filled sheets into each system's mean ratings, and the raters' agreement."""
    from scpg.scoring.ratings import SCALES, read_ratings
    from scpg.scoring.tables import Table, as_terminal, number, to_json

    result = read_ratings(sheets, key)
    rows = [
        [name, *(f"{number(result[scale]['mean'][name])} ({result[scale]['rated'][name]})" for scale in SCALES)]
        for name in result["quality"]["mean"]
    ]
    table = Table(f"Mean ratings by {result['raters']} raters (and items rated)", ["", *SCALES], rows)
    agreement = "Krippendorff's alpha: " + ", ".join(f"{scale} {number(result[scale]['alpha'])}" for scale in SCALES)
    print(to_json(result) if as_json else as_terminal([table], [agreement], _width()))
