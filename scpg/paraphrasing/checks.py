"""Whether a candidate says what its source says: its words, names, numbers and negation."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from scpg.paraphrasing.results import Flag
from syntax_parsers import split_words
from syntax_parsers.builtin.vectors import word_vector

_SAME = {"n't": "not", "ca": "can", "wo": "will", "'ll": "will", "'m": "am", "'re": "are", "'ve": "have", "'d": "would"}
_SAME |= {"me": "i", "my": "i", "us": "we", "our": "we", "him": "he", "his": "he", "her": "she", "your": "you"}
_SAME |= {"them": "they", "their": "they"}
_NEGATIONS = frozenset(
    "not no never none nobody nothing nowhere neither nor without dont doesnt didnt cant wont isnt arent wasnt werent"
    " hasnt havent couldnt wouldnt shouldnt".split()
)
_NUMBER_WORDS = frozenset(
    "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen"
    " nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion dozen"
    " twice".split()
)
_NUMBER_SIGNS = re.compile(r"(?<![\w.-])-(?=\d)|[$£€%]")
_SIGN_WORDS = {"percent": "%", "dollar": "$", "dollars": "$", "euro": "€", "euros": "€"}
# What a change of construction adds or drops.
_FRAME_WORDS = frozenset(
    "a an the this that these those it there what which who whom how one thing something some any be am is are was were"
    " been being 's do does did have has had get gets got to of by for in on at with as and so such very really please"
    " you can could would should must need needs want like let mind make sure possible way ways tell know wonder"
    " important best good reason about".split()
)
_LIGHT_WORDS = frozenset(
    "i we he she they will may might shall if when whenever because since although though even but or why where from"
    " into up out off all".split()
)
_WEIGHTS = dict.fromkeys(_FRAME_WORDS, 0.05) | dict.fromkeys(_LIGHT_WORDS, 0.4)
_SMALL_WORDS = _WEIGHTS.keys() | _SAME.keys()
_UNRELATED, _EQUIVALENT = 0.2, 0.7
_NEAR = 0.7  # on the scale of `_likeness`, from unrelated to equivalent
_SUGGESTION = ("why", "do", "not")


@lru_cache(maxsize=50_000)
def _words(text: str) -> tuple[str, ...]:
    return tuple(word for word in split_words(text) if any(map(str.isalnum, word)))


def _folded(text: str) -> list[str]:
    return [_SAME.get(word.lower(), word.lower()) for word in _words(text)]


def _numbers(text: str) -> set[str]:
    """With the signs that change what a number in digits means."""
    words, digits = _folded(text), re.findall(r"\d+(?:[.,:]\d+)*", text)
    signs = [*_NUMBER_SIGNS.findall(text), *filter(None, map(_SIGN_WORDS.get, words))] if digits else []
    return {*digits, *signs, *_NUMBER_WORDS.intersection(words)}


def _likeness(a: Sequence[str], b: Sequence[str]) -> np.ndarray:
    cosines = np.stack(list(map(word_vector, a))) @ np.stack(list(map(word_vector, b))).T
    return ((cosines - _UNRELATED) / (_EQUIVALENT - _UNRELATED)).clip(0, 1)


def _weight(words: Sequence[str]) -> float:
    return sum(_WEIGHTS.get(word, 1) for word in words)


class Source:
    """A sentence that candidates are held against. `tags` are its parser's; without them names need a capital."""

    def __init__(self, text: str, tags: Sequence[tuple[str, str]] = ()) -> None:
        self.words, cased = _folded(text), _words(text)
        names = [word for word in cased[1:] if word[0].isupper()] + [word for word, tag in tags if "NNP" in tag]
        self.names = {name.lower() for name in names} - _SMALL_WORDS
        # These are names only by their capitals, as "US" and "May" are.
        capitals = [word for word in cased if word.isupper()] + [word for word, tag in tags if "NNP" in tag]
        self.small_names = {
            word for word in capitals if word[1:] and word[0].isupper() and word.lower() in _SMALL_WORDS
        }
        self.numbers = _numbers(text) | {word.lower() for word, tag in tags if tag == "CD" and word.isalpha()}

    def meaning(self, text: str) -> float:
        """F1 over words, each matched once: to itself, or else in part to the nearest by static vectors."""
        ours, theirs = Counter(self.words), Counter(words := _folded(text))
        lost, new = (
            [word for word in (a - b).elements() if word not in _WEIGHTS] for a, b in ((ours, theirs), (theirs, ours))
        )
        matched = _weight(list((ours & theirs).elements()))
        if lost and new:
            likeness = _likeness(lost, new)
            for _ in range(min(likeness.shape)):
                row, column = np.unravel_index(likeness.argmax(), likeness.shape)
                matched += 0.8 * float(likeness[row, column])
                likeness[row], likeness[:, column] = 0, 0
        return 2 * matched / (_weight(self.words) + _weight(words) or 1)

    def _negations(self, words: Sequence[str]) -> int:
        is_suggestion = tuple(words[:3]) == _SUGGESTION and "why" not in self.words
        found = [word for word in words[3 * is_suggestion :] if word in _NEGATIONS]
        return max(len(found) - found.count("nor"), bool(found))

    def flags(self, text: str, exemplar: str = "") -> list[Flag]:
        words = _folded(text)
        borrowed = [*set(words).intersection(_folded(exemplar)).difference(self.words, _WEIGHTS, _NEGATIONS)]
        tests = {
            Flag.COPY: words == self.words,
            Flag.NAME: not (self.names.issubset(words) and self.small_names.issubset(_words(text))),
            Flag.NUMBER: self.numbers != _numbers(text) | self.numbers.intersection(words),
            Flag.NEGATION: self._negations(words) != self._negations(self.words),
            Flag.EXEMPLAR_WORD: borrowed and (not self.words or _likeness(borrowed, self.words).max(1).min() < _NEAR),
        }
        return [flag for flag, holds in tests.items() if holds]


def overlap(a: str, b: str) -> float:
    """The mean of the F1 scores of single words and of pairs of words."""
    return sum(2 * len(x & y) / (len(x) + len(y) or 1) for x, y in zip(_grams(a), _grams(b), strict=True)) / 2


@lru_cache(maxsize=10_000)
def _grams(text: str) -> tuple[frozenset[object], frozenset[object]]:
    words = [word.lower() for word in _words(text)]
    return frozenset(words), frozenset(pairwise(words))
