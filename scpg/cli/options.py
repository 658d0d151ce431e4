"""The flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Out = Annotated[Path, Option(help="The folder for the results.", file_okay=False)]
RecipeName = Annotated[str, Option("--recipe", help="quick, cpu, or a YAML file.")]
Overrides = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a setting of the recipe.")]
ParserName = Annotated[str, Option("--parser", help="builtin, stanza or corenlp; add :MODEL for another model.")]
Pretokenized = Annotated[bool, Option("--pretokenized", help="Words are already separated by spaces.")]
Columns = Annotated[tuple[str, str] | None, Option(metavar="SOURCE TARGET", help="Column names, or numbers from 1.")]
Seed = Annotated[int, Option(help="Seeds every random draw.", min=0, max=2**32 - 1)]
