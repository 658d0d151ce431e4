"""The commands that paraphrase."""

import json
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from scpg.cli.options import Column, ParserName, Pretokenized
from scpg.cli.starting import lasting_objects
from syntax_trees import InputError
from syntax_trees.text_files import STDIN, InputFile, printable

app = typer.Typer()

Model = Annotated[str, Option(help="A shipped model, a folder or a Hub id.")]
Engine = Annotated[Literal["auto", "ctranslate2", "torch"], Option(help="auto: CTranslate2 on a CPU, if installed.")]


def _check_flags(text: str | None, file: str | None, output: Path | None, for_files: bool) -> None:
    if (text is None) == (not file):
        raise InputError("give one text, or a table with --input")
    if not file and (output or for_files):
        raise InputError("--output, --column and --explode are for a table; give it with --input")
    if file and output and Path(file).resolve() == output.resolve():
        raise InputError("--output takes the results of --input, and must be another file")


@app.command(
    epilog="""Example: scpg paraphrase "The dog chased the cat." --like "The letter was written by my aunt.\""""
)
def paraphrase(
    text: Annotated[str | None, Argument(help="A sentence or several; - reads stdin.")] = None,
    like: Annotated[
        list[str] | None, Option(metavar="SENTENCE", help="An exemplar: a sentence with the wanted shape. Repeatable.")
    ] = None,
    template: Annotated[
        list[str] | None, Option(metavar="TREE", help="The wanted shape as a tree. Repeatable.")
    ] = None,
    shape: Annotated[
        list[str] | None, Option(metavar="NAME", help="passive, question, cleft, fronted-clause and more. Repeatable.")
    ] = None,
    n: Annotated[int | None, Option("-n", min=1, max=50, help="How many, best first. Default: one a shape.")] = None,
    keep: Annotated[
        list[str] | None, Option(metavar="REGEX", help="What it matches comes through whole. Repeatable.")
    ] = None,
    model: Model = "dsmt-t5-scpg",
    beams: Annotated[int | None, Option(min=1, max=50, help="Default: the model's own, and more to rank.")] = None,
    no_rank: Annotated[bool, Option("--no-rank", help="Keep the order of the beam search, as the papers do.")] = False,
    drop_flagged: Annotated[bool, Option("--drop-flagged", help="Leave out the results that have a flag.")] = False,
    as_json: Annotated[
        bool, Option("--json", help="Print each result with its figures, as a table's rows always are.")
    ] = False,
    file: Annotated[
        str | None,
        Option("--input", metavar="FILE", help="A table of source, and perhaps exemplar or template; - reads stdin."),
    ] = None,
    output: Annotated[
        Path | None,
        Option(help="A .jsonl, .csv, .tsv or .xlsx file; the run resumes. Default: stdout.", dir_okay=False),
    ] = None,
    column: Column = None,
    explode: Annotated[bool, Option("--explode", help="Write a row for each paraphrase.")] = False,
    no_row_shapes: Annotated[
        bool, Option("--no-row-shapes", help="Columns called exemplar, template or shape are only data.")
    ] = False,
    pretokenized: Pretokenized = False,
    parser: ParserName = "builtin",
    engine: Engine = "auto",
) -> None:
    """Say a text, or each row of a table, in another shape. With no shape given, fitting ones are chosen."""
    output = None if str(output) == STDIN else output
    _check_flags(text, file, output, bool(column or explode))

    from scpg.paraphrasing.asking import MAX_TEXT_CHARACTERS, Options, Request, check_text

    options, default = (
        Options(n, beams, not no_rank, pretokenized, keep, drop_flagged),
        Request("", like, template, shape),
    )
    if any(not each.strip() for each in [*(like or ()), *(template or ()), *(shape or ())]):
        raise InputError("--like, --template or --shape is blank; give a shape, or leave the flag out")
    default.shapes(pretokenized)
    if file:
        from scpg.paraphrasing.columns import Added
        from scpg.paraphrasing.files import FileWork

        work = FileWork(file, column, default, output, Added(explode), not no_row_shapes)
    else:
        text = InputFile(text).text(MAX_TEXT_CHARACTERS + 1, "give it with --input") if text == STDIN else text
        text = check_text(text, "the text").removesuffix("\n")

    with lasting_objects():
        from scpg.paraphrasing.paraphraser import Paraphraser
        from scpg.paraphrasing.results import FLAG_TEXTS

        paraphraser = Paraphraser.from_pretrained(model, parser, engine)
    if file:
        work.run(paraphraser, options)
        return
    with lasting_objects():  # the parser loads on its first use
        results = paraphraser(str(text), like, template, shape=shape, **vars(options))
    if as_json:
        print(json.dumps([result.as_dict() for result in results], ensure_ascii=False))
        return
    for number, result in enumerate(results, 1):
        if number > 1 and "\n" in result.text:
            print()
        print(printable(result.text, layout=True), flush=True)
        if result.flags:
            print(f"scpg: result {number} {'; '.join(FLAG_TEXTS[flag] for flag in result.flags)}", file=sys.stderr)
    if not results:
        print("scpg: every candidate had a flag; try more --beams, or another shape", file=sys.stderr)


@app.command(epilog="Example: scpg demo --port 7860")
def demo(
    model: Model = "dsmt-t5-scpg",
    port: Annotated[int | None, Option(min=1, max=65535, help="Default: the first free one from 7860.")] = None,
    parser: ParserName = "builtin",
    engine: Engine = "auto",
) -> None:
    """Serve a page on 127.0.0.1 that shows ranked paraphrases and their trees."""
    from scpg.demo import serve

    serve(model, parser, engine, port)
