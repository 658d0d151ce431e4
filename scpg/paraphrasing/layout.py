"""Find the sentences of a text. What lies around them is layout, and stays where it is."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from scpg.paraphrasing.shield import Span
from syntax_parsers import split_words

_MARKER = r"(?:[-*•–>]|\#{1,6}|(?:\d{1,3}|[a-h])[.)]|\[[ x]\])[ \t]+"
_LEADING = re.compile(rf"\s*(?:{_MARKER})*")
_FENCED = re.compile(r"^[ \t]*(```|~~~)[^`\n]*\n.*?(?:^[ \t]*\1|\Z)", re.MULTILINE | re.DOTALL)
_QUOTED = re.compile(r'(?<![^\s(\[])"[^"\n]{1,500}"|“[^“”\n]{1,500}”')
_GAP = re.compile(r"\s+")
_STOP = re.compile(r"[.?!…]+")
_CLOSERS = "\"'”’)]"
_PAIRS = {'"': '"', "“": "”", "(": ")", "«": "»"}
_UNFINISHED = frozenset("a an the of to for with from at by and or but my your our their than".split())
_TITLES = frozenset("Mt Ft Gen Col Lt Sgt Capt Gov Sen Rep Rev Hon Pres".split())
_BEFORE_NUMBERS = frozenset("no fig figs eq vol ch sec p pp mar apr jun jul sep".split())
_FINAL_ABBREVIATION = re.compile(r"[ap]\.m\.|etc\.|U\.[SK]\.|Inc\.|Ltd\.")
_OPENERS = frozenset("We You He She It They The This That There Then But Please".split())
_SHORTEST_WRAPPED_LINE = 40
_CONTEXT = 200


def _ends_with_line(before: str, gap: str, after: str) -> bool:
    """Whether a line break ends a sentence, or only wraps it."""
    if gap.count("\n") > 1 or re.match(_MARKER, after):
        return True
    if before.endswith(","):
        return not after[0].islower() and len(before.rpartition("\n")[2]) < _SHORTEST_WRAPPED_LINE
    runs_on = after[0].islower() and before[-1].isalpha() and not before.islower()
    return not runs_on and before.rsplit(maxsplit=1)[-1] not in _UNFINISHED


def _ends_with_stop(before: str, after: str) -> bool:
    last, following = before.rsplit(maxsplit=1)[-1].rstrip(_CLOSERS), after.split(maxsplit=1)[0]
    if not last or re.fullmatch(_MARKER, f"{before} ") or (following[0].islower() and not before.islower()):
        return False
    stem = last.removesuffix(".").lstrip("(")
    if stem in _TITLES or (stem.lower() in _BEFORE_NUMBERS and following[0].isdigit()):
        return False
    if _FINAL_ABBREVIATION.fullmatch(last):
        return split_words(following)[0] in _OPENERS
    words = split_words(f"{last} {following}")
    return bool(_STOP.fullmatch(words[len(words) - len(split_words(following)) - 1]))


def _interiors(spans: Iterable[Span]) -> set[int]:
    return {place for start, end in spans for place in range(start + 1, end)}


def _cuts(text: str, start: int, end: int, whole: set[int]) -> Iterator[int]:
    block = text[start:end]
    start, end = end - len(block.lstrip()), start + len(block.rstrip())
    for gap in _GAP.finditer(text, start, end):
        if gap.start() in whole or not ("\n" in gap[0] or text[gap.start() - 1] in f".?!…{_CLOSERS}"):
            continue
        before, after = text[max(start, gap.start() - _CONTEXT) : gap.start()], text[gap.end() : gap.end() + _CONTEXT]
        if _ends_with_line(before, gap[0], after) if "\n" in gap[0] else _ends_with_stop(before, after):
            yield (start := gap.end())


def _pieces(text: str, whole: set[int]) -> Iterator[Span]:
    """The text in pieces of one sentence, without its fenced code."""
    edges = [0, *(edge for fence in _FENCED.finditer(text) for edge in fence.span()), len(text)]
    whole = whole | _interiors(quoted.span() for quoted in _QUOTED.finditer(text))
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        yield from pairwise([start, *_cuts(text, start, end, whole), end])


def _is_ornament(sign: str) -> bool:
    is_symbol = unicodedata.category(sign) in ("So", "Sk", "Cf") and sign not in "°`^"
    return is_symbol or sign.isspace() or sign == "\ufe0f"


def _core(text: str, start: int, end: int, whole: set[int]) -> Span:
    """The sentence without its bullet, the emoji at its ends, and the quotes around all of it."""
    low = next(_LEADING.finditer(text, start, end)).end()
    high = end
    while low < high and _is_ornament(text[low]):
        low += 1
    while low < high and _is_ornament(text[high - 1]):
        high -= 1
    if high - low > 2 and _PAIRS.get(text[low]) == text[high - 1] and text[high - 1] not in text[low + 1 : high - 1]:
        low, high = low + 1, high - 1
    while low in whole and low > start:
        low -= 1
    while high in whole and high < end:
        high += 1
    return low, high


def sentence_spans(text: str, whole: Sequence[Span] = (), split: bool = True) -> list[Span]:
    """Where each sentence is. No span of `whole` is cut, and what has no Latin letter is not a sentence."""
    inside = _interiors(whole)
    cores = (_core(text, start, end, inside) for start, end in (_pieces(text, inside) if split else [(0, len(text))]))
    return [(start, end) for start, end in cores if re.search("[A-Za-z]", text[start:end])]
