"""Training rows that need no paraphrase: a sentence to rebuild from its parts, and odd words to copy."""

import re
import string
from random import Random

from dataset_builders.mixing.clauses import Words, without_capital
from syntax_trees import Tree

_SHUFFLE_RATE = 0.5
_DROP_RATE = 0.3
_DISPENSABLE = ("DT", "TO", "POS", "WDT")
_PUNCTUATION = (".", ",", ":", "``", "''")
_ACCENTED = [letter for letter in map(chr, range(0xC0, 0x17F)) if letter.isalpha()]
_FRAMES = (
    "{{{0}}} {{{0}_name}} {{{{{0}}}}} <{0}> </{0}> `{0}` ~/{0} ~{1} {0}^{1} \\{0} C:\\{0} [{0}] @{0} #{0} {0}<{1}"
    " {0}.txt {0}_{1} {0}@example.com https://example.org/{0}?id={1} www.{0}.example ¥{1} §{1} {1}×{1} ©{0} ${1}.50"
).split()


def scrambled(tree: Tree, rng: Random) -> Words:
    """The words with phrases out of order, no punctuation, and some small words gone."""

    def join(node: Tree, parts: list[Words]) -> Words:
        if node.is_word:
            return [node.label]
        if node.label in _PUNCTUATION or (node.label in _DISPENSABLE and rng.random() < _DROP_RATE):
            return []
        is_flat = all(child.is_tag for child in node.children)
        if not is_flat and rng.random() < _SHUFFLE_RATE:
            rng.shuffle(parts)
        return [word for part in parts for word in part]

    return without_capital(tree).fold(join)


def _odd_word(word: str, rng: Random) -> str:
    kind = rng.random()
    if kind < 0.4:
        return rng.choice(_FRAMES).format(word.lower(), rng.randrange(1, 10 ** rng.randint(1, 4)))
    syllables = (rng.choice(string.ascii_lowercase) + rng.choice("aeiou") for _ in range(rng.randint(2, 4)))
    letters = list("".join(syllables))
    if kind < 0.85:
        for at in rng.sample(range(len(letters)), 2):
            letters[at] = rng.choice(_ACCENTED).lower()
    return "".join(letters).capitalize()


def with_odd_word(source: str, target: str, target_tree: Tree, rng: Random) -> tuple[str, str]:
    """Swap a noun or number of both sentences for one that the model cannot know, and so must copy."""
    tagged = zip(target_tree.words(), target_tree.tags(), strict=True)
    candidates = [(word, tag) for word, tag in tagged if tag in ("NN", "NNP", "CD") and word.isalnum()]
    for word, tag in rng.sample(candidates, len(candidates)):
        pattern = re.compile(rf"(?<![\w'-]){word}(?![\w-])", re.IGNORECASE)
        if pattern.search(source) and pattern.search(target):
            new = f"{rng.randrange(10 ** rng.randint(1, 6)):,}" if tag == "CD" else _odd_word(word, rng)
            return new.join(pattern.split(source)), new.join(pattern.split(target))
    return source, target
