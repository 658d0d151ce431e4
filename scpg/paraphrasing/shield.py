"""Hide what the model would garble behind stand-ins that it can copy, and put it back afterwards."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

Span = tuple[int, int]

_FRAGILE = re.compile(
    r"""
      (?:https?://|www\.)(?:[^\s<>"()]|\([^\s()]*\))*(?:[^\s<>".,;:!?'’”()\]]|\([^\s()]*\))
    | \[[^\[\]\n]{1,80}\]\([^\s()]{1,500}\)                                            # links and slots
    | [$%]?\{[^{}\n]{0,80}\}\}? | \{\{[^{}\n]{0,80}\}\}                                # placeholders
    | %(?:\(\w+\)|\d\$)?\d{0,2}(?:\.\d)?[sdf]\b
    | </?\w[^<>\n]{0,80}> | `[^`\n]{1,200}` | (?<!\w)[@\#$][^\W\d]\w*                  # tags, code, mentions
    | (?<![^\s(\["'“‘])(?:                                                             # paths, addresses, code
          [\w~.:/+-]{0,200}[\\_^@~](?:[\w\\/~^@.:+-]*\w)?
        | \.{0,2}/[^\W\d](?:[\w./-]*[\w/])? | [\w.-]{1,80}/[\w./-]{0,200}\.[a-z]\w{0,4}\b
      )
    """,
    re.VERBOSE,
)
# Other letters and signs, with any spaces between them. Dashes, curly quotes and some common signs are not among them.
_SIGN = "[^\t-\r -~£€°–—‘’“”…\u00a0]"
_FOREIGN = re.compile(rf"{_SIGN}(?: ?{_SIGN})*")
_REST_OF_WORD = re.compile(r"(?:[./]?\w)*")
_SLOT = re.compile(r"\[([^\]]+)\]")
_PLAIN = re.compile(r"\w+(?:[ ,.:'-]{1,2}\w+)*", re.ASCII)
# Each can be a person or a place, so it fits in most sentences.
_NAMES = "Jordan Morgan Austin Phoenix Orlando Lincoln Madison Sydney Victoria Florence Georgia Carolina".split()


class Hidden(NamedTuple):
    text: str
    must_stay: bool


def kept_spans(text: str, keep: Iterable[re.Pattern[str]]) -> list[Span]:
    return [match.span() for pattern in keep for match in pattern.finditer(text) if match[0].strip()]


def fragile_spans(text: str) -> list[Span]:
    return [match.span() for pattern in (_FRAGILE, _FOREIGN) for match in pattern.finditer(text)]


def _whole_words(text: str, spans: Iterable[Span]) -> list[Span]:
    """The spans, grown to the ends of their words and merged where they touch."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        while text[start].isspace():
            start += 1
        end = start + len(text[start:end].rstrip())
        start -= next(_REST_OF_WORD.finditer(text[:start][::-1])).end()
        end = next(_REST_OF_WORD.finditer(text, end)).end()
        if merged and start <= merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    return merged


def _readable(text: str) -> str:
    """What the model can read in place of a span: the words of a slot, or a word without its accents."""
    slot = _SLOT.match(text)
    letters = unicodedata.normalize("NFD", slot[1] if slot else text)
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return plain if _PLAIN.fullmatch(plain) and "_" not in plain and "www." not in plain else ""


def _finder(*stand_ins: str) -> re.Pattern[str]:
    longest_first = sorted(stand_ins, key=len, reverse=True)
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)", re.IGNORECASE | re.ASCII)


def _names(taken: str) -> Iterator[str]:
    names = (f"{name}{number or ''}" for number in count() for name in _NAMES)
    return (name for name in names if name.lower() not in taken.lower())


class Shield:
    """`text` is the sentence with stand-ins. With `opaque` they are all names, which the model does not inflect."""

    def __init__(self, sentence: str, fragile: list[Span], kept: list[Span], opaque: bool = False) -> None:
        self.hidden: dict[str, Hidden] = {}
        spans, names = _whole_words(sentence, [*fragile, *kept]), _names(sentence)
        edges = [0, *(edge for span in spans for edge in span), len(sentence)]
        between = [sentence[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
        rest, self.text = " ".join(between), between[0]
        in_style = str.lower if sentence.islower() else str.upper if rest.isupper() and rest.split()[1:] else str
        for (start, end), after in zip(spans, between[1:], strict=True):
            stand_in = "" if opaque else _readable(sentence[start:end])
            if (
                not stand_in
                or _finder(stand_in).search(rest)
                or (self.hidden and _finder(*self.hidden).search(stand_in))
            ):
                stand_in = in_style(next(names))
            must_stay = any(start < high and low < end for low, high in kept)
            self.hidden[stand_in.lower()] = Hidden(sentence[start:end], must_stay)
            rest, self.text = f"{rest} {stand_in}", self.text + stand_in + after

    def lost(self, output: str) -> list[Hidden]:
        """What the output lacks, or has more than once."""
        found = [match.lower() for match in _finder(*self.hidden).findall(output)] if self.hidden else []
        return [hidden for stand_in, hidden in self.hidden.items() if found.count(stand_in) != 1]

    def restore(self, output: str) -> str:
        def original(match: re.Match[str]) -> str:
            text, must_stay = self.hidden[match[0].lower()]
            is_capitalised = not (match.start() or must_stay) and match[0][0].isupper() and _readable(text)
            return text[0].upper() + text[1:] if is_capitalised else text

        return _finder(*self.hidden).sub(original, output) if self.hidden else output
