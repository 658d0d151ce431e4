"""Draw an ingredient's training rows, each with a mined exemplar."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import permutations
from pathlib import Path
from random import Random
from typing import Any

from corpus_files import SPLITS, Pair, Sentence, read_corpus
from dataset_builders.corpus_filter import RUDE
from dataset_builders.mixing.exemplars import Pairs, alike_exemplars, nearest_exemplars
from dataset_builders.mixing.noise import scrambled
from dataset_builders.mixing.rewrites import rewrite
from dataset_builders.mixing.settings import Ingredient
from dataset_builders.mixing.verbs import Verbs
from dataset_builders.parse_cache import ParseCache
from dataset_builders.plan import sentence_key
from syntax_parsers import load_parser, split_words
from syntax_trees import InputError, read_tree

EVERYDAY = "everyday"
"""In place of a file: the model-written groups of paraphrases that ship in this package."""

_LEAST_WORDS = 3
_REWRITING_PASSES = 2
# A lost word, or a hyphen that a treebank split off.
_DAMAGED = re.compile(r"<unk>|(?<!\S)(?:-|@\S@)(?!\S)", re.IGNORECASE)


def _key(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(map(sentence_key, texts))


def same_meanings(name: str, folder: Path) -> Iterator[tuple[str, ...]]:
    """Sentences of one meaning: a group, a pair, or one alone."""
    if name == EVERYDAY:
        for file in sorted(Path(__file__).with_name(EVERYDAY).glob("*.txt")):
            yield from (tuple(line.split(" | ")) for line in file.read_text(encoding="utf-8").splitlines())
        return
    for entry in read_corpus(folder / name):
        if isinstance(entry, Pair | Sentence):
            yield entry[:2] if isinstance(entry, Pair) else entry[:1]


def _entries(ingredient: Ingredient, folder: Path) -> Iterator[tuple[str, ...]]:
    benchmark = read_corpus(folder / ingredient.benchmark) if ingredient.benchmark else ()
    held_out = {_key(pair[:2]) for pair in benchmark if isinstance(pair, Pair) and pair.split in SPLITS[1:]}
    for name in ingredient.files:
        for texts in same_meanings(name, folder):
            if _key(texts) not in held_out and not any(RUDE.search(text) or _DAMAGED.search(text) for text in texts):
                yield tuple(" ".join(split_words(text, ingredient.pretokenized)) for text in texts)


def _size(sentence: str) -> int:
    return sentence.count(" ") + 1


def _pairs(ingredient: Ingredient, entries: Iterable[tuple[str, ...]]) -> Pairs:
    def fits(source: str, target: str) -> bool:
        a, b = (set(side.lower().split()) for side in (source, target))
        return (
            _LEAST_WORDS <= _size(target) <= min(ingredient.max_words, _size(source) + ingredient.max_growth)
            and _size(source) <= 1.5 * ingredient.max_words
            and len(a & b) <= ingredient.max_jaccard * len(a | b)
        )

    directed = (pair for entry in entries for pair in permutations(entry, 2))
    return [pair for pair in dict.fromkeys(directed) if fits(*pair)]


def _rewritten(trees: dict[str, str], count: int, rng: Random) -> Pairs:
    """The rewriting is the source in half of the pairs, where its flaws do no harm."""
    parsed = {sentence: read_tree(tree) for sentence, tree in trees.items()}
    verbs = Verbs(parsed.values())
    drawn = [
        (rng.expovariate(weight), pair)
        for sentence, tree in [*parsed.items()] * _REWRITING_PASSES
        for new, weight in rewrite(tree, verbs, rng)
        for pair in ((sentence, " ".join(new)), (" ".join(new), sentence))
    ]
    return [pair for _, pair in sorted(drawn)[:count]]


def _draw(pairs: Pairs, count: int, rng: Random) -> Pairs:
    return pairs * (count // len(pairs)) + rng.sample(pairs, count % len(pairs))


def _parsing(ingredient: Ingredient, cache: Path) -> Callable[[Iterable[str]], dict[str, str]]:
    parses = ParseCache(cache, load_parser(ingredient.parser))

    def parse(sentences: Iterable[str]) -> dict[str, str]:
        shown = {sentence: sentence.lower() if ingredient.lower_case else sentence for sentence in sentences}
        rows = parses.parse_many(shown.values())
        return {sentence: rows[text]["tree"] for sentence, text in shown.items()}

    return parse


def draw_rows(ingredient: Ingredient, folder: Path, cache: Path, rng: Random) -> list[dict[str, Any]]:
    """Rows with the columns of `scpg-triplets`, but for the source's tree. All text is tokenised."""
    entries, parse = list(_entries(ingredient, folder)), _parsing(ingredient, cache)
    distinct = dict.fromkeys(sentence for entry in entries for sentence in entry)
    sentences = [sentence for sentence in distinct if _LEAST_WORDS < _size(sentence) <= ingredient.max_words]
    if ingredient.kind == "pairs":
        pairs = _pairs(ingredient, entries)
    elif ingredient.kind == "rewrites":
        pairs = _rewritten(parse(sentences), ingredient.examples, rng)
    else:
        trees = parse(rng.sample(sentences, min(ingredient.examples, len(sentences))))
        pairs = [(" ".join(scrambled(read_tree(tree), rng)), sentence) for sentence, tree in trees.items()]
    pairs = [pair for pair in pairs if pair[0]]
    if not pairs:
        raise InputError(f"{', '.join(ingredient.files)}: no row makes {ingredient.kind}; check the recipe's scpg.mix")
    pairs = _draw(pairs, ingredient.examples, rng)
    trees = parse(target for _, target in pairs)
    exemplars = (nearest_exemplars if ingredient.exemplars == "nearest" else alike_exemplars)(pairs, trees, rng)
    return [
        {"source": source, "target": target, "target_tree": trees[target]}
        | {"exemplar": exemplar, "exemplar_tree": trees.get(exemplar, "")}
        for (source, target), exemplar in zip(pairs, exemplars, strict=True)
    ]
