"""Draw an ingredient's training rows, each with a mined exemplar."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from corpus_files import SPLITS, Pair, Sentence, read_corpus
from dataset_builders.corpus_filter import RUDE
from dataset_builders.mixing.noise import scrambled
from dataset_builders.mixing.rewrites import rewrite
from dataset_builders.mixing.settings import Ingredient
from dataset_builders.mixing.verbs import Verbs
from dataset_builders.parse_cache import ParseCache
from dataset_builders.plan import sentence_key
from dataset_builders.settings import DataSettings
from dataset_builders.shape_index import ShapeIndex
from dataset_builders.shapes import read_shapes
from model_kit.progress import new_bar
from syntax_parsers import load_parser, split_words
from syntax_trees import InputError, read_tree

Pairs = list[tuple[str, str]]
"""Sentences here are words with spaces between them."""

_LEAST_WORDS = 3
_REWRITING_PASSES = 2
_PARSED_TOGETHER = 20_000
# A lost word, or a hyphen that a treebank split off.
_DAMAGED = re.compile(r"<unk>|(?<!\S)(?:-|@\S@)(?!\S)", re.IGNORECASE)


def _key(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(map(sentence_key, texts))


def _entries(ingredient: Ingredient, folder: Path) -> Iterator[tuple[str, ...]]:
    benchmark = read_corpus(folder / ingredient.benchmark) if ingredient.benchmark else ()
    held_out = {_key(pair[:2]) for pair in benchmark if isinstance(pair, Pair) and pair.split in SPLITS[1:]}
    for name in ingredient.files:
        for entry in read_corpus(folder / name):
            if isinstance(entry, Pair | Sentence):
                texts = entry[:2] if isinstance(entry, Pair) else entry[:1]
                if _key(texts) not in held_out and not any(
                    RUDE.search(text) or _DAMAGED.search(text) for text in texts
                ):
                    yield tuple(" ".join(split_words(text, ingredient.pretokenized)) for text in texts)


def _size(sentence: str) -> int:
    return sentence.count(" ") + 1


def _pairs(ingredient: Ingredient, entries: Iterable[tuple[str, ...]]) -> Pairs:
    def fits(source: str, target: str) -> bool:
        a, b = (set(side.lower().split()) for side in (source, target))
        return (
            _LEAST_WORDS <= _size(target) <= min(ingredient.max_words, _size(source) + ingredient.max_growth)
            and _size(source) <= 1.5 * ingredient.max_words
            and len(a & b) <= ingredient.max_overlap * len(a | b)
        )

    directed = ((pair[at], pair[1 - at]) for pair in entries if len(pair) == 2 for at in (0, 1))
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
        texts, trees = sorted(set(shown.values())), dict[str, str]()
        with new_bar("parsing", "sentences", len(texts)) as bar:
            for at in range(0, len(texts), _PARSED_TOGETHER):
                rows, _ = parses.parse(texts[at : at + _PARSED_TOGETHER], pretokenized=True)
                trees |= {text: row["tree"] for text, row in rows.items()}
                bar.update(len(rows))
        return {sentence: trees[text] for sentence, text in shown.items()}

    return parse


def _exemplars(pairs: Pairs, trees: dict[str, str], rng: Random) -> list[str]:
    """Each is another pair's target, or empty where none will do."""
    sentences, settings = list(trees), DataSettings()
    numbers = {sentence: number for number, sentence in enumerate(sentences)}
    index = ShapeIndex(
        read_shapes([list(trees.values())]), np.arange(len(trees)), settings.length_window, settings.max_overlap
    )
    sources, targets = np.array([(numbers.get(source, numbers[target]), numbers[target]) for source, target in pairs]).T
    found, _ = index.search(sources, targets, np.array([rng.randrange(1 << 31) for _ in pairs]))
    return [sentences[number] if number >= 0 else "" for number in found]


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
    return [
        {"source": source, "target": target, "target_tree": trees[target]}
        | {"exemplar": exemplar, "exemplar_tree": trees.get(exemplar, "")}
        for (source, target), exemplar in zip(pairs, _exemplars(pairs, trees, rng), strict=True)
    ]
