"""Split English text into words as the Penn Treebank does. Every parser gets the same words."""

import re
from collections.abc import Iterable

from syntax_trees.tree import unescape

_LETTER = r"[\w\u0300-\u036f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e]"
_ABBREVIATIONS = "mr|mrs|ms|dr|prof|sr|jr|st|vs|etc|inc|ltd|corp|dept|approx|ph\\.d|jan|feb|aug|sept|oct|nov|dec"
_CLITIC = r"(?:n['’]t|['’](?:s|m|d|ll|re|ve))"
_TOKEN = re.compile(
    rf"""
      (?:https?://|www\.)[^\s<>"]*[^\s<>".,;:!?'’”)\]]          # URL
    | \w[\w.+-]{{0,63}}@\w[\w-]*(?:\.[\w-]+)+                   # e-mail address
    | -[lr][rsc]b-                                              # escaped bracket
    | (?:[a-z]\.){{2,}}(?!\w) | (?:{_ABBREVIATIONS})\.(?!\w)    # abbreviation
    | (?-i:[A-HJ-Z]\.(?=\ [A-Z]))                               # initial
    | [a-z](?:\+\+|\#)(?!\w)                                    # C++, C#
    | {_CLITIC}(?!\w) | ['’]\d0s
    | [@\#]?{_LETTER}+(?:(?:[-./&'’]|(?<=\d)[,:](?=\d)){_LETTER}+)*
    | \.{{2,}} | -{{2,}} | [?!]+ | `` | ''
    | [\U0001f1e6-\U0001f1ff]{{2}}                              # flag
    | \S(?:[\ufe0f\U0001f3fb-\U0001f3ff]|\u200d\S)*             # any other sign, or a joined emoji
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ENDS_IN_CLITIC = re.compile(rf"(.+?)({_CLITIC})", re.IGNORECASE)
_FUSED = frozenset({"cannot", "gonna", "gotta", "wanna", "gimme", "lemme"})
_ATTACHED = re.compile(rf"{_CLITIC}|[.,;:%)\]”]|[?!]+|\.\.\.", re.IGNORECASE)
_OPENERS = frozenset("([$£€“")
_PENN_QUOTES = ("``", "''")


def _split_clitics(token: str) -> list[str]:
    if token.lower() in _FUSED:
        return [token[:3], token[3:]]
    clitics: list[str] = []
    while ("'" in token or "’" in token) and (match := _ENDS_IN_CLITIC.fullmatch(token)):
        token = match[1]
        clitics.insert(0, match[2])
    return [token, *clitics]


def split_words(text: str, pretokenized: bool = False) -> list[str]:
    """Split a row into words. `pretokenized` splits at white space alone.

    No character changes, except that escaped brackets such as `-LRB-` become brackets. Hyphenated
    words stay whole, as in the paraphrase benchmarks.
    """
    if pretokenized:
        return [unescape(word) for word in text.split()]
    return [unescape(word) for token in _TOKEN.findall(text) for word in _split_clitics(token)]


def join_words(words: Iterable[str]) -> str:
    """Write words as people do: no space before a clitic or a comma, and straight quotes for Penn's."""
    text, last, inside_quotes = "", "(", False
    for word in words:
        closes = word == "''" or (word == '"' and inside_quotes)
        shown = '"' if word in _PENN_QUOTES else word
        attached = closes or _ATTACHED.fullmatch(word) or (last + word).lower() in _FUSED - {"cannot"}
        tight = last in _OPENERS or (last in ('"', "``") and inside_quotes) or (attached and not word == last == ".")
        text += shown if tight else f" {shown}"
        last, inside_quotes = word, not closes if shown == '"' else inside_quotes
    return text
