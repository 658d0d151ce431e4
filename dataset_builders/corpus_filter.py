"""The DSMT paper's filter for its pre-training corpus. It drops some sentences and mends others."""

import re
from collections import Counter
from collections.abc import Sequence

from dataset_builders.prompts import escape_marks
from dataset_builders.settings import DataSettings
from syntax_trees import Tree, Word

RUDE = re.compile(
    r"fuck|shit|bitch|\b(?:cunt|nigg|fag|whore|slut|asshole|bastard|dick|pussy|retard|porn|rap(?:e|ist)|masturbat"
    r"|blowjob|penis|vagina|boob|goddamn|piss)|\b(?:ass|cock|tits|anal)\b",
    re.IGNORECASE,
)

_REPEATS = 5
_DIGIT_SHARE = 0.4
_OPENING, _CLOSING, _STRAIGHT = ("``", "“"), ("''", "”"), '"'


def _unmatched_quotes(words: Sequence[str]) -> set[int]:
    opened: list[int] = []
    unmatched = []
    for at, word in enumerate(words):
        if opened and (word in _CLOSING or word == _STRAIGHT):
            opened.pop()
        elif word in _OPENING or word == _STRAIGHT:
            opened.append(at)
        elif word in _CLOSING:
            unmatched.append(at)
    return {*opened, *unmatched}


def filter_reason(words: Sequence[str], settings: DataSettings) -> str | None:
    """Why the sentence makes no tasks."""
    if settings.drop_rude and RUDE.search(" ".join(words)):
        return "a rude word"
    if not settings.corpus_filter:
        return None
    size = len(words) - len(_unmatched_quotes(words))
    if size < settings.min_task_words:
        return f"under {settings.min_task_words} words"
    if size > settings.max_task_words:
        return f"over {settings.max_task_words} words"
    if len(words) - len(set(words)) >= _REPEATS - 1 and max(Counter(words).values()) >= _REPEATS:
        return f"a word occurs {_REPEATS} times or more"
    characters = "".join(words)
    if sum(map(str.isdigit, characters)) >= _DIGIT_SHARE * len(characters):
        return f"{_DIGIT_SHARE:.0%} digits or more"
    return None


def mend(tree: Tree, settings: DataSettings) -> Tree:
    """Lower-case an all-capital sentence and remove unmatched quotes. Words like `<sep>` are always escaped."""
    words = tree.words()
    shouted = settings.corpus_filter and "".join(words).isupper()
    removed = _unmatched_quotes(words) if settings.corpus_filter else ()
    mended = ["" if at in removed else escape_marks(word.lower() if shouted else word) for at, word in enumerate(words)]
    if mended == words:
        return tree
    remaining = iter(mended)

    def rebuild(node: Tree, children: list[Tree | None]) -> Tree | None:
        if node.is_word:
            return Word(word) if (word := next(remaining)) else None
        return Tree(node.label, filter(None, children)) if any(children) else None

    return tree.fold(rebuild) or tree
