"""Find the sentences of a text. What lies around them is layout, and stays where it is."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise

from scpg.paraphrasing.shield import Span
from syntax_parsers import split_words

_MARKER = r"(?:[-*•–>]|\#{1,6}|\d{1,3}[.)]|\[[ x]\])[ \t]+"
_LEADING = re.compile(rf"\s*(?:{_MARKER})*")
_GAP = re.compile(r"\s+")
_STOP = re.compile(r"[.?!…]+")
_CLOSERS = "\"'”’)]"
_PAIRS = {'"': '"', "“": "”", "(": ")", "«": "»"}


def _is_break(line: str, gap: str, after: str) -> bool:
    """`line` is the sentence so far."""
    if "\n" in gap and (gap.count("\n") > 1 or not after[0].islower() or not line[-1].isalpha() or line.islower()):
        return not line.endswith(",")
    if re.fullmatch(_MARKER, f"{line} ") or line.count('"') % 2 or line.count("“") > line.count("”"):
        return False
    last, following = line.rsplit(maxsplit=1)[-1].rstrip(_CLOSERS), after.split(maxsplit=1)[0]
    if not last or (following[0].islower() and not line.islower()) or (last == "No." and following[0].isdigit()):
        return False
    words = split_words(f"{last} {following}")
    return bool(_STOP.fullmatch(words[len(words) - len(split_words(following)) - 1]))


def _cuts(text: str, whole: Sequence[Span]) -> Iterator[int]:
    start = len(text) - len(text.lstrip())
    for gap in _GAP.finditer(text.rstrip(), start):
        is_candidate = "\n" in gap[0] or text[gap.start() - 1] in f".?!…{_CLOSERS}"
        is_free = is_candidate and not any(low <= gap.start() < high for low, high in whole)
        if is_free and _is_break(text[start : gap.start()], gap[0], text[gap.end() : gap.end() + 100]):
            yield (start := gap.end())


def _is_ornament(sign: str) -> bool:
    is_symbol = unicodedata.category(sign) in ("So", "Sk", "Cf") and sign not in "°`^"
    return is_symbol or sign.isspace() or sign == "\ufe0f"


def _core(text: str, start: int, end: int, whole: Sequence[Span]) -> Span:
    """The sentence without its bullet, the emoji at its ends, and the quotes around all of it."""
    low = next(_LEADING.finditer(text, start, end)).end()
    high = end
    while low < high and _is_ornament(text[low]):
        low += 1
    while low < high and _is_ornament(text[high - 1]):
        high -= 1
    if high - low > 2 and _PAIRS.get(text[low]) == text[high - 1] and text[high - 1] not in text[low + 1 : high - 1]:
        low, high = low + 1, high - 1
    for first, last in whole:
        low, high = first if first < low < last else low, last if first < high < last else high
    return low, high


def sentence_spans(text: str, whole: Sequence[Span] = (), split: bool = True) -> list[Span]:
    """Where each sentence is. No span of `whole` is cut, and what has no Latin letter is not a sentence."""
    cuts = [0, *(_cuts(text, whole) if split else ()), len(text)]
    cores = (_core(text, start, end, whole) for start, end in pairwise(cuts))
    return [(start, end) for start, end in cores if re.search("[A-Za-z]", text[start:end])]
