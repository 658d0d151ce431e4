"""Filter pairs, and split them so that no sentence is in two splits."""

import re
from collections import defaultdict
from random import Random

from dataset_builders.pairs import Pair, Skipped
from dataset_builders.settings import DataSettings
from syntax_parsers import words_of
from syntax_trees import InputError

SPLITS = ("train", "validation", "test")
MIN_HELD_OUT = 10


def sentence_key(text: str) -> str:
    """Sentences count as the same when their letters and digits are."""
    return re.sub(r"[\W_]", "", text.lower())


def _flaw(pair: Pair, max_words: int, pretokenized: bool) -> str | None:
    try:
        for text in (pair.source, pair.target):
            words_of(text, pretokenized, max_words)
    except InputError:
        return "too long"
    source, target = sentence_key(pair.source), sentence_key(pair.target)
    if not source or not target:
        return "no letter or digit"
    return "target equals source" if source == target else None


def usable_pairs(pairs: list[Pair], settings: DataSettings, pretokenized: bool) -> tuple[list[Pair], list[Skipped]]:
    kept: dict[tuple[str, str], Pair] = {}
    skipped = []
    for pair in pairs:
        key = (sentence_key(pair.source), sentence_key(pair.target))
        if flaw := "repeated pair" if key in kept else _flaw(pair, settings.max_words, pretokenized):
            skipped.append(Skipped(pair.row, flaw))
        else:
            kept[key] = pair
    if settings.both_directions:
        for (source, target), pair in list(kept.items()):
            kept.setdefault((target, source), Pair(pair.target, pair.source, pair.row))
    return list(kept.values()), skipped


def _linked_groups(pairs: list[Pair]) -> list[list[Pair]]:
    """Group the pairs that a chain of shared sentences links."""
    leaders: dict[str, str] = {}

    def leader(text: str) -> str:
        key = sentence_key(text)
        while leaders.setdefault(key, key) != key:
            leaders[key] = leaders[leaders[key]]
            key = leaders[key]
        return key

    for pair in pairs:
        leaders[leader(pair.source)] = leader(pair.target)
    groups = defaultdict(list)
    for pair in pairs:
        groups[leader(pair.source)].append(pair)
    return list(groups.values())


def split_pairs(pairs: list[Pair], settings: DataSettings, seed: int) -> dict[str, list[Pair]]:
    """Hold out whole groups of linked pairs, at random; the rest is `train`."""
    size = max(MIN_HELD_OUT, min(round(settings.held_out_share * len(pairs)), settings.held_out_limit))
    if len(pairs) < 3 * size:
        raise InputError(f"only {len(pairs)} usable pairs; three splits need at least {3 * size}")
    rng = Random(seed)
    groups = _linked_groups(pairs)
    rng.shuffle(groups)
    splits: dict[str, list[Pair]] = {name: [] for name in SPLITS}
    for group in groups:
        name = next((name for name in ("test", "validation") if len(splits[name]) + len(group) <= size), "train")
        splits[name] += group
    if not all(splits.values()):
        raise InputError("shared sentences link nearly all pairs, so none can be held out; add unrelated pairs")
    for rows in splits.values():
        rng.shuffle(rows)
    return splits
