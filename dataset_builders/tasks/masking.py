"""Stage 2: mask filling over a tree's brackets, labels and words, with T5's sentinels."""

import math
import re
from collections.abc import Iterator
from random import Random

from dataset_builders.tasks.example import Example
from syntax_trees import Tree

RATES = {"low": 0.15, "high": 0.30}

_ITEM = re.compile(r"[()]|[^ ()]+")
_MEAN_SPAN = 3
_MOST_SPANS = 99  # T5 has 100 sentinels, and one closes the target

Spans = Iterator[tuple[int, int]]


def _poisson(rng: Random) -> int:
    count, product = 0, rng.random()
    while product > math.exp(-_MEAN_SPAN):
        count, product = count + 1, product * rng.random()
    return count


def _intra(items: list[str], rate: float, rng: Random) -> Spans:
    """Single labels and words, so a span never crosses a bracket."""
    return ((at, at + 1) for at, item in enumerate(items) if item not in ("(", ")") and rng.random() < rate)


def _inter(items: list[str], rate: float, rng: Random) -> Spans:
    """Runs of any items. A run of none gives a sentinel that hides nothing."""
    starts = (at for at in range(len(items)) if rng.random() < rate / _MEAN_SPAN)
    return ((at, min(at + _poisson(rng), len(items))) for at in starts)


KINDS = {"intra": _intra, "inter": _inter}


def _merged(spans: Spans) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in spans:
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged[:_MOST_SPANS]


def mask(tree: Tree, rng: Random, difficulty: str, kind: str) -> Example:
    """Hide at least one item. Putting each sentinel's text back gives the tree, character for character."""
    text = str(tree)
    matches = list(_ITEM.finditer(text))
    items = [match[0] for match in matches]
    spans: list[tuple[int, int]] = []
    while not any(end > start for start, end in spans):
        spans = _merged(KINDS[kind](items, RATES[difficulty], rng))
    shown, hidden, done = [], [], 0
    for number, (start, end) in enumerate(spans):
        first = matches[start].start()
        last = matches[end - 1].end() if end > start else first
        shown += [text[done:first], f"<extra_id_{number}>"]
        hidden += [f"<extra_id_{number}>", text[first:last]]
        done = last
    target = " ".join([*filter(None, hidden), f"<extra_id_{len(spans)}>"])
    return Example(f"{difficulty} difficulty {kind} span: {''.join(shown)}{text[done:]}", target)


def mask_filling(tree: Tree, rng: Random) -> Example:
    """Restore hidden parts of a tree, in one of four settings: low or high rate, within or across brackets."""
    return mask(tree, rng, rng.choice(list(RATES)), rng.choice(list(KINDS)))
