"""Read and check what a user wants paraphrased, before any model is loaded."""

from collections.abc import Mapping
from typing import NamedTuple

from corpus_files.rows import name_key
from corpus_files.text_columns import TextColumns
from syntax_parsers import words_of
from syntax_trees import InputError, Tree, TreeError, read_tree_or_template
from syntax_trees.text_files import STDIN, InputFile

MAX_TEMPLATE_CHARACTERS = 10_000


class Asked(NamedTuple):
    source: str
    shape: str | Tree
    where: str
    cells: dict[str, str]
    """The row as it came."""


def _shape(given: Mapping[str, str], pretokenized: bool) -> str | Tree:
    exemplar, template = (given.get(name, "").strip() for name in ("exemplar", "template"))
    if exemplar and template:
        raise InputError("it has an exemplar and a template; give one")
    if not exemplar and not template:
        raise InputError("it has no shape; give --like or --template, or a column exemplar or template")
    if exemplar:
        words_of(exemplar, pretokenized)
        return exemplar
    if len(template) > MAX_TEMPLATE_CHARACTERS:
        raise InputError(f"the template is over {MAX_TEMPLATE_CHARACTERS:,} characters; give one sentence's")
    try:
        return read_tree_or_template(template)
    except TreeError as error:
        raise TreeError(f"template, {str(error).removeprefix('line 1, ')}") from None


def _asked(cells: dict[str, str], shape: Mapping[str, str], where: str, pretokenized: bool) -> Asked:
    named = {name_key(name): cell for name, cell in cells.items()}
    try:
        if not words_of(named["source"], pretokenized):
            raise InputError("the source is blank; give a sentence")
        has_own = named.get("exemplar") or named.get("template")
        return Asked(named["source"], _shape(named if has_own else shape, pretokenized), where, cells)
    except InputError as error:
        raise type(error)(f"{where}: {error}") from None


def single_request(text: str, shape: Mapping[str, str], pretokenized: bool) -> Asked:
    source = "".join(InputFile(text).lines()) if text == STDIN else text
    return _asked({"source": source.strip()}, shape, "the sentence", pretokenized)


def read_requests(file: str, shape: Mapping[str, str], pretokenized: bool) -> list[Asked]:
    """The rows of a table, or the lines of a file. Those without a shape of their own take `shape`."""
    rows = TextColumns(file).records("source")
    if not rows:
        raise InputError(f"{file} is empty; give a file with a sentence in each row")
    return [_asked(cells, shape, f"{file}, row {number}", pretokenized) for number, cells in rows.items()]
