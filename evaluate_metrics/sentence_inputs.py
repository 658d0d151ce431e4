"""Tell sentences from trees, and parse them. Only this needs scpg to be installed."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from syntax_trees.errors import InputError

_STARTS_WITH_AN_ASIDE = re.compile(r"\([^()]*\)\s*[^\s()]")
_CONLLU_ROW = re.compile(r"^(?:\d+\t|1(?: +\S+){5} +\d+(?: +\S+){3}\s*$|# *(?:sent_id|text) *=)", re.MULTILINE)


def is_bracketed(text: str) -> bool:
    return text.lstrip().startswith("(") and not _STARTS_WITH_AN_ASIDE.match(text.lstrip())


def is_conllu(text: str) -> bool:
    return _CONLLU_ROW.search(text) is not None


def holds_sentences(column: list[str], is_tree: Callable[[str], bool]) -> bool:
    """A column is trees unless most of its rows are not, so that one broken tree is not parsed as text."""
    filled = [row for row in column if row.strip()]
    return 2 * sum(map(is_tree, filled)) < len(filled)


@cache
def _load(name: str) -> Any:
    try:
        from syntax_parsers import load_parser
    except ImportError as error:
        raise InputError("these rows are sentences, and parsing them needs scpg; install it, or give trees") from error
    return load_parser(name)


def _parse(
    predictions: list[str], references: list[str], parser: Any, pretokenized: bool
) -> tuple[list[Any], list[Any], str]:
    """Return the parses of both columns and the parser's signature.

    A prediction past the parser's limits is parsed as blank. Such a reference, or a blank one, is an error.
    """
    loaded = _load(parser) if isinstance(parser, str) else parser
    from syntax_parsers import words_of

    sentences: list[tuple[str, ...]] = [()] * len(predictions)
    for row, text in enumerate(predictions):
        with suppress(InputError):
            sentences[row] = words_of(text, pretokenized)
    for number, text in enumerate(references, 1):
        try:
            sentences.append(words_of(text, pretokenized))
        except InputError as error:
            raise InputError(f"references, row {number}: {error}") from None
        if not sentences[-1]:
            raise InputError(f"references, row {number}: it is blank")
    parses = loaded.parse_sentences(sentences)
    return parses[: len(predictions)], parses[len(predictions) :], loaded.signature


def as_trees(
    predictions: list[str],
    references: list[str],
    is_tree: Callable[[str], bool],
    write: Callable[[Any], str],
    parser: Any,
    pretokenized: bool,
) -> tuple[list[str], list[str], str]:
    """Replace each column of sentences by its written parses, and name the parser."""
    columns = [column if holds_sentences(column, is_tree) else [] for column in (predictions, references)]
    if not any(columns):
        return predictions, references, "none"
    found, wanted, name = _parse(columns[0], columns[1], parser, pretokenized)
    return list(map(write, found)) or predictions, list(map(write, wanted)) or references, name


def as_brackets(
    predictions: list[str], references: list[str], parser: Any, pretokenized: bool
) -> tuple[list[str], list[str], str]:
    def write(parse: Any) -> str:
        return str(parse.tree) if parse.dependencies else ""

    return as_trees(predictions, references, is_bracketed, write, parser, pretokenized)
