"""The flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Out = Annotated[Path, Option(help="The folder for the results.", file_okay=False)]
RecipeName = Annotated[str, Option("--recipe", help="quick, cpu, paper, an ablation, or a YAML file.")]
Overrides = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a setting of the recipe.")]
ParserName = Annotated[str, Option("--parser", help="builtin, stanza or corenlp; add :MODEL for another model.")]
Pretokenized = Annotated[bool, Option("--pretokenized", help="Words are already separated by spaces.")]
Columns = Annotated[tuple[str, str] | None, Option(metavar="SOURCE TARGET", help="Column names, or numbers from 1.")]
Column = Annotated[str | None, Option(metavar="NAME", help="A table's column of single sentences: name or number.")]
Label = Annotated[str | None, Option(metavar="NAME", help="With --columns: the column that is 1 for a paraphrase.")]
Targets = Annotated[list[str] | None, Option(metavar="FILE", help="The paraphrases of the input's lines. Repeatable.")]
Validation = Annotated[str | None, Option(metavar="FILE", help="Your own validation split.")]
Test = Annotated[str | None, Option(metavar="FILE", help="Your own test split.")]
NumProc = Annotated[int, Option(min=1, help="Worker processes for parsing and writing.")]
Cache = Annotated[Path | None, Option(help="The folder of cached parses. Default: inside --out.", file_okay=False)]
Seed = Annotated[int, Option(help="Seeds every random draw.", min=0, max=2**32 - 1)]
