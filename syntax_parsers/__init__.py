"""Sentences to trees: one `Parser` protocol, with the built-in parser, Stanza and CoreNLP behind it."""

from importlib import import_module

from syntax_parsers.base import MAX_CHARACTERS, MAX_WORDS, Parse, Parser, ParserError, words_of
from syntax_parsers.words import split_words

__all__ = [
    "MAX_CHARACTERS",
    "MAX_WORDS",
    "PARSERS",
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


def load_parser(name: str = "builtin") -> Parser:
    """Load `builtin`, `stanza` or `corenlp`.

    A colon picks the model: `builtin:FOLDER`, `stanza:FOLDER`, or a CoreNLP model as in `corenlp:pcfg`.
    """
    kind, _, model = name.partition(":")
    if kind not in PARSERS:
        raise ParserError(f"unknown parser {name!r}; choose from {', '.join(PARSERS)}")
    module, class_name = PARSERS[kind]
    parser_class = getattr(import_module(module), class_name)
    parser: Parser = parser_class(model) if model else parser_class()
    return parser
