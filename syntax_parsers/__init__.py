"""Sentences to trees: one `Parser` protocol, with the built-in parser, Stanza and CoreNLP behind it."""

from collections.abc import Iterator
from functools import cached_property
from importlib import import_module

from syntax_parsers.base import MAX_CHARACTERS, MAX_WORDS, Parse, Parser, ParserError, words_of
from syntax_parsers.words import split_words

__all__ = [
    "MAX_CHARACTERS",
    "MAX_WORDS",
    "PARSERS",
    "LazyParser",
    "Parse",
    "Parser",
    "ParserError",
    "load_parser",
    "split_words",
    "words_of",
]

PARSERS = {
    "builtin": ("syntax_parsers.builtin.parser", "BuiltinParser"),
    "stanza": ("syntax_parsers.stanza_parser", "StanzaParser"),
    "corenlp": ("syntax_parsers.corenlp", "CoreNLPParser"),
}


def _kind_and_model(name: str) -> tuple[str, str]:
    kind, _, model = name.partition(":")
    if kind not in PARSERS:
        raise ParserError(f"unknown parser {name!r}; choose from {', '.join(PARSERS)}")
    return kind, model


def load_parser(name: str = "builtin") -> Parser:
    """Load `builtin`, `stanza` or `corenlp`.

    A colon picks the model: `builtin:FOLDER`, `stanza:FOLDER`, or a CoreNLP model as in `corenlp:pcfg`.
    """
    kind, model = _kind_and_model(name)
    module, class_name = PARSERS[kind]
    parser_class = getattr(import_module(module), class_name)
    parser: Parser = parser_class(model) if model else parser_class()
    return parser


class LazyParser(Parser):
    """Loads when it is first used, which may be never."""

    def __init__(self, name: str = "builtin") -> None:
        _kind_and_model(name)
        self.name = name

    @cached_property
    def loaded(self) -> Parser:
        return load_parser(self.name)

    @property
    def signature(self) -> str:
        return self.loaded.signature

    def parse_words(self, sentences: list[tuple[str, ...]]) -> Iterator[Parse]:
        return self.loaded.parse_words(sentences)
