"""The one protocol that all parsers follow."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from syntax_parsers.words import split_words
from syntax_trees import ROOT, DependencyTree, InputError, Tree

MAX_WORDS = 250
MAX_CHARACTERS = 5000


class ParserError(InputError):
    """A parser cannot run here. The message says how to set it up."""


@dataclass(frozen=True)
class Parse:
    """Both trees of one row, over the same words."""

    tree: Tree
    dependencies: DependencyTree


BLANK = Parse(Tree(ROOT), DependencyTree())


def words_of(row: str, pretokenized: bool = False, max_words: int = MAX_WORDS) -> tuple[str, ...]:
    """The words that a parser gets for a row. A row past the limits is refused."""
    if not isinstance(row, str):
        raise InputError(f"expected text, got {type(row).__name__}")
    if len(row) > MAX_CHARACTERS:
        raise InputError(f"{len(row):,} characters, and the limit is {MAX_CHARACTERS:,}; give one sentence a row")
    words = tuple(split_words(row, pretokenized))
    if len(words) > max_words:
        raise InputError(f"{len(words)} words, and the limit is {max_words}; give one sentence a row")
    return words


def sentences_of(rows: Iterable[str], pretokenized: bool = False) -> list[tuple[str, ...]]:
    """The words of each row. An error names its row, counted from 1."""
    if isinstance(rows, str):
        raise InputError("expected a list of sentences; put a single one in a list")
    sentences = []
    for number, row in enumerate(rows, 1):
        try:
            sentences.append(words_of(row, pretokenized))
        except InputError as error:
            raise InputError(f"row {number}: {error}") from None
    return sentences


@cache
def load_once(signature: str, kind: type["Parser"], *arguments: object) -> "Parser":
    """A parser travels to a worker process as a call of this, so that each worker loads its model once."""
    return kind(*arguments)


class Parser(ABC):
    """Rows of text in, one `Parse` for each out, in order."""

    @property
    @abstractmethod
    def signature(self) -> str:
        """Names the parser and its model, to stand beside every score."""

    @abstractmethod
    def parse_words(self, sentences: list[tuple[str, ...]]) -> Iterator[Parse]:
        """Parse sentences of one word or more, in order."""

    def parse(
        self, rows: Iterable[str], pretokenized: bool = False, progress: Callable[[int, int], None] | None = None
    ) -> list[Parse]:
        """Parse each row as one sentence, whatever it holds. A blank row gets empty trees.

        All rows are checked before any is parsed, and equal rows are parsed once.
        `progress` is told how many distinct sentences are done, and of how many.
        """
        return self.parse_sentences(sentences_of(rows, pretokenized), progress)

    def parse_sentences(
        self, sentences: list[tuple[str, ...]], progress: Callable[[int, int], None] | None = None
    ) -> list[Parse]:
        """The same for rows that `sentences_of` has split."""
        distinct = sorted(set(filter(None, sentences)), key=lambda words: (len(words), words))
        parses: dict[tuple[str, ...], Parse] = {(): BLANK}
        if distinct:
            if progress:
                progress(0, len(distinct))
            for done, (words, parse) in enumerate(zip(distinct, self.parse_words(distinct), strict=True), 1):
                parses[words] = parse
                if progress:
                    progress(done, len(distinct))
        return [parses[words] for words in sentences]
