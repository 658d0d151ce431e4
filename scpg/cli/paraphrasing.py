"""The command that paraphrases."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from scpg.cli.options import ParserName, Pretokenized
from syntax_trees import InputError

app = typer.Typer()


@app.command(
    epilog="""Example: scpg paraphrase "The dog chased the cat." --like "The letter was written by my aunt.\""""
)
def paraphrase(
    text: Annotated[str | None, Argument(help="One sentence; - reads stdin.")] = None,
    like: Annotated[
        str | None, Option(metavar="SENTENCE", help="An exemplar: a sentence with the wanted shape.")
    ] = None,
    template: Annotated[str | None, Option(metavar="TREE", help="The wanted shape as a bracketed tree.")] = None,
    n: Annotated[int, Option("-n", min=1, max=50, help="How many paraphrases, best first.")] = 1,
    model: Annotated[str, Option(help="A folder or Hub id. The default ships with scpg.")] = "dsmt-t5-scpg",
    beams: Annotated[int | None, Option(min=1, max=50, help="Default: the model's own number.")] = None,
    no_rank: Annotated[bool, Option("--no-rank", help="Keep the order of the beam search, as the papers do.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print each result with its score.")] = False,
    file: Annotated[
        str | None,
        Option("--input", metavar="FILE", help="A table of source, and exemplar or template; - reads stdin."),
    ] = None,
    output: Annotated[Path | None, Option(help="JSON Lines for --input. Default: stdout.", dir_okay=False)] = None,
    pretokenized: Pretokenized = False,
    parser: ParserName = "builtin",
) -> None:
    """Say a sentence, or each row of a table, in the shape of an exemplar or a template."""
    if (text is None) == (not file):
        raise InputError("give one sentence, or a table with --input")
    if like is not None and template is not None:
        raise InputError("give --like or --template, not both")
    output = None if str(output) == "-" else output
    if output and (not file or Path(file).resolve() == output.resolve()):
        raise InputError("--output takes the results of --input, and must be another file")

    from scpg.paraphrase_rows import read_requests, single_request

    shape = {"exemplar": like or "", "template": template or ""}
    asked = read_requests(file, shape, pretokenized) if file else [single_request(str(text), shape, pretokenized)]

    from dsmt_t5.formats import TREE_FORMATS
    from dsmt_t5.generation import Request, search
    from dsmt_t5.loading import load_model
    from model_kit.folders import replacing_file
    from scpg.scoring.tables import printable
    from syntax_parsers import load_parser

    network, tokenizer = load_model(model)
    needed = load_parser(parser) if network.config.scpg_format in TREE_FORMATS else None
    found = search(
        network,
        tokenizer,
        [Request(row.source, row.shape, where=row.where) for row in asked],
        n,
        beams,
        pretokenized,
        needed,
    )
    for row, candidates in zip(asked, found, strict=True):
        for warning in dict.fromkeys(warning for each in candidates for warning in each.warnings):
            print(f"scpg: {row.where}: {printable(warning)}", file=sys.stderr)
    results = [[each._asdict() | {"score": round(each.score, 4)} for each in candidates] for candidates in found]
    if not file:
        print(
            json.dumps(results[0], ensure_ascii=False)
            if as_json
            else "\n".join(printable(each.text) for each in found[0])
        )
        return
    rows = (
        row.cells | {"paraphrase": own[0]["text"], "candidates": own} for row, own in zip(asked, results, strict=True)
    )
    lines = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    if output is None:
        sys.stdout.write(lines)
    else:
        with replacing_file(output) as partial:
            partial.write_text(lines, encoding="utf-8")
