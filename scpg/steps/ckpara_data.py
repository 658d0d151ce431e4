"""What CKPara learns from and is tested on: a built dataset, or the corpora that a recipe names."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from ckpara_model.settings import CKParaSettings, SentenceSource
from ckpara_model.training import Material
from dataset_builders import DEPENDENCIES, PAIRS, open_dataset
from dataset_builders.corpus_filter import RUDE
from dataset_builders.mixing import EVERYDAY
from dataset_builders.mixing.rows import same_meanings
from dataset_builders.parse_cache import ParseCache
from model_cards import DatasetRecord
from scpg.paraphrasing.layout import sentence_spans
from scpg.steps.provenance import corpus_names, dataset_in, provenance
from syntax_parsers import Parser, split_words
from syntax_trees import DependencyTree, InputError, TreeError, load_conllu
from syntax_trees.text_files import InputFile

Pairs = list[tuple[str, str]]
"""Sentences here are words with spaces between them."""

_COLUMNS = ("tokens", "heads", "relations")
_LEAST_WORDS = 3
_VECTOR_SUFFIXES = (".txt", ".vec", ".bin", ".gz", ".bz2", ".xz", ".zip")


@dataclass(frozen=True)
class Data:
    material: Material
    test: Pairs
    """Without pairs, each test sentence is its own source."""
    about: dict[str, list[str]]
    """A model record's `corpora` and `credits`."""
    vectors: Path | None = None


def _tree(row: dict) -> DependencyTree:
    tokens, heads, relations = (tuple(row[name]) for name in _COLUMNS)
    return DependencyTree(tokens, heads, relations, ("_",) * len(tokens))


def _found(names: Iterable[str], folder: Path) -> Iterator[Path]:
    for name in names:
        if not (paths := [path for path in (folder / name, Path(name)) if path.exists()]):
            raise InputError(f"the recipe names {name}, which {folder} lacks; give the corpora's folder with --data")
        yield paths[0]


def _treebank(names: Sequence[str], folder: Path) -> list[DependencyTree]:
    trees = [tree for path in _found(names, folder) for tree in load_conllu(path)]
    if names and not trees:
        raise InputError(f"{', '.join(names)} holds no sentence; give a CoNLL-U treebank")
    return trees


def vectors_file(name: str, folder: Path) -> Path | None:
    """None for a model."""
    if (folder / name).is_file() or Path(name).is_file() or Path(name).suffix in _VECTOR_SUFFIXES:
        return next(_found([name], folder))
    return None


def _text(names: Iterable[str], folder: Path, most: int) -> list[list[str]]:
    """The sentences of running text. WikiText's `@-@` and the like are closed up."""
    lines = (re.sub(r" @([-.,])@ ", r"\1", line) for path in _found(names, folder) for line in InputFile(path).lines())
    sentences = (split_words(line[start:end]) for line in lines for start, end in sentence_spans(line))
    found = [words for words in sentences if _LEAST_WORDS <= len(words) <= most]
    if names and not found:
        raise InputError(f"{', '.join(names)}: no sentence has {_LEAST_WORDS} to {most} words; give running text")
    return found


def _from_dataset(data: str) -> tuple[list[DependencyTree], Pairs, dict[str, list[str]]]:
    place = dataset_in(data, DEPENDENCIES)
    splits, pairs = open_dataset(place, _COLUMNS), Path(place).parent / PAIRS
    try:
        sentences = list(map(_tree, splits["train"]))
    except TreeError as error:
        raise TreeError(f"{place}: {error}; make the dataset with `scpg build`") from None
    test = [[" ".join(words)] * 2 for words in splits["test"]["tokens"]]
    if record := DatasetRecord.find(pairs):
        rows, tokenised = open_dataset(pairs, ("source", "target"))["test"], record.settings["pretokenized"]
        test = [[" ".join(split_words(row[side], tokenised)) for side in ("source", "target")] for row in rows]
    return sentences, [(source, target) for source, target in test], provenance(place)


def split_source(source: SentenceSource, folder: Path) -> tuple[list[str], Pairs]:
    """The training sentences, and the held-out pairs in a random order. Obscene sentences are not learnt."""
    list(_found((name for name in source.files if name != EVERYDAY), folder))
    rng, learnt, held_out = Random(0), list[str](), Pairs()
    for texts in (texts for name in source.files for texts in same_meanings(name, folder)):
        sentences = [" ".join(split_words(text, source.pretokenized)) for text in texts]
        if len(sentences) == 2 and rng.random() < source.test_share:
            held_out.append((sentences[0], sentences[1]))
        else:
            learnt += [sentence for sentence in sentences if sentence and not RUDE.search(sentence)]
    return learnt, rng.sample(held_out, len(held_out))


def _from_corpora(
    sources: Sequence[SentenceSource], folder: Path, parses: ParseCache, most: int
) -> tuple[list[DependencyTree], Pairs, dict[str, list[str]]]:
    parts = [split_source(source, folder) for source in sources]
    texts = [text for learnt, _ in parts for text in learnt if text.count(" ") < most]
    trees = {text: _tree(row) for text, row in parses.parse_many(texts).items()}
    about = {
        "corpora": corpus_names(name for each in sources for name in each.files),
        "credits": [each.credit for each in sources],
    }
    return [trees[text] for text in texts], [pair for _, held_out in parts for pair in held_out], about


def read_data(data: str, settings: CKParaSettings, parser: Parser, cache: Path) -> Data:
    folder = Path(data)
    treebanks = _treebank(settings.treebank, folder), _treebank(settings.treebank_test, folder)
    vectors = vectors_file(settings.vectors, folder)
    text = _text(settings.encoder_corpus, folder, settings.max_words)
    if settings.corpora:
        sentences, test, about = _from_corpora(settings.corpora, folder, ParseCache(cache, parser), settings.max_words)
    else:
        sentences, test, about = _from_dataset(data)
    about["credits"] = [credit for credit in (*about["credits"], *settings.credits) if credit]
    return Data(Material(sentences, *treebanks, text), test, about, vectors)
