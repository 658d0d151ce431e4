"""An exemplar for each pair of a mix. Sentences here are words with spaces between them."""

from collections import defaultdict
from itertools import takewhile
from random import Random

import numpy as np

from dataset_builders.settings import DataSettings
from dataset_builders.shape_index import ShapeIndex
from dataset_builders.shapes import read_shapes
from syntax_trees import read_tree
from syntax_trees.outlines import outline

Pairs = list[tuple[str, str]]

_LONGEST_FRAME = 4
_SHORT_FRAME_SHARE = 0.2
_UNFITTING_SHARE = 0.04
_TRIES = 4
_TENSELESS = {
    form: forms.split()[0]
    for forms in ("be am is are was were 's 're 'm", "do does did", "have has had", "a an")
    for form in forms.split()
}


def nearest_exemplars(pairs: Pairs, trees: dict[str, str], rng: Random) -> list[str]:
    """The sentence whose whole tree is nearest to the target's, as in the benchmarks. Empty where none will do."""
    sentences, settings = list(trees), DataSettings()
    numbers = {sentence: number for number, sentence in enumerate(sentences)}
    index = ShapeIndex(
        read_shapes([list(trees.values())]), np.arange(len(trees)), settings.length_window, settings.max_overlap
    )
    sources, targets = np.array([(numbers.get(source, numbers[target]), numbers[target]) for source, target in pairs]).T
    found, _ = index.search(sources, targets, np.array([rng.randrange(1 << 31) for _ in pairs]))
    return [sentences[number] if number >= 0 else "" for number in found]


def _tenseless(sentence: str) -> list[str]:
    return [_TENSELESS.get(word, word) for word in sentence.lower().split()]


def _long_words(words: list[str]) -> set[str]:
    return {word for word in words if len(word) > 3}


def alike_exemplars(pairs: Pairs, trees: dict[str, str], rng: Random) -> list[str]:
    """Any sentence of the target's construction, as a user would give: another tense, length and topic.

    Words that open the target and are not the source's, such as "would you mind", mostly open the exemplar too.
    A few exemplars are drawn blindly, so that the meaning survives one that does not fit.
    """
    words = {sentence: _tenseless(sentence) for sentence in trees}
    kinds = {
        sentence: (str(outline(read_tree(tree))), sentence[-1] if sentence[-1] in "?!" else "")
        for sentence, tree in trees.items()
    }
    by_opening, everything = defaultdict(list), list(trees)
    for sentence in everything:
        for size in range(min(len(words[sentence]), _LONGEST_FRAME) + 1):
            by_opening[kinds[sentence], *words[sentence][:size]].append(sentence)

    def choose(source: str, target: str) -> str:
        known = set(_tenseless(source))
        frame = list(takewhile(lambda word: word not in known, words[target]))
        frame = frame[: 1 if rng.random() < _SHORT_FRAME_SHARE else _LONGEST_FRAME]
        pools = [by_opening[kinds[target], *frame[:size]] for size in range(len(frame), -1, -1)]
        topic = _long_words(words[target]) & known
        for pool in [everything] if rng.random() < _UNFITTING_SHARE else pools:
            for exemplar in (rng.choice(pool) for _ in range(_TRIES)):
                if exemplar != target and len(topic & _long_words(words[exemplar])) < 2:
                    return exemplar
        return ""

    return [choose(*pair) for pair in pairs]
