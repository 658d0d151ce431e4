"""Find exemplars: sentences with the target's shape and other words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from dataset_builders.settings import DataSettings
from syntax_trees import Tree

_QUERIES_A_BLOCK = 256


@dataclass(frozen=True)
class Sentence:
    text: str
    tree: Tree
    length: int
    bag: Counter[str]
    """Its lower-cased words without punctuation."""
    shape: tuple[str, ...]
    """The brackets and labels of its full tree, without words."""

    @classmethod
    def of(cls, text: str, tree: Tree) -> "Sentence":
        def tokens(node: Tree, below: list[list[str]]) -> list[str]:
            return [] if node.is_word else ["(", node.label, *(token for child in below for token in child), ")"]

        words = tree.words()
        bag = Counter(word.lower() for word in words if any(map(str.isalnum, word)))
        return cls(text, tree, len(words), bag, tuple(tree.fold(tokens)))


def overlap(a: Sentence, b: Sentence) -> float:
    """Bag-of-words F1."""
    return 2 * (a.bag & b.bag).total() / max(a.bag.total() + b.bag.total(), 1)


class ExemplarIndex:
    """Candidates by length, with equal shapes merged so that each is compared once."""

    def __init__(self, candidates: Iterable[Sentence], settings: DataSettings, seed: int) -> None:
        self.settings = settings
        self.seed = seed
        self._letters: dict[str, str] = {}
        self._by_length: dict[int, dict[str, list[Sentence]]] = defaultdict(lambda: defaultdict(list))
        for sentence in candidates:
            self._by_length[sentence.length][self._spell(sentence)].append(sentence)

    def _spell(self, sentence: Sentence) -> str:
        """One character a token, which is what RapidFuzz is fastest on."""
        return "".join(self._letters.setdefault(token, chr(len(self._letters))) for token in sentence.shape)

    def _choose(
        self, source: Sentence, target: Sentence, distances: np.ndarray, groups: list[list[Sentence]]
    ) -> Sentence | None:
        rng = Random(f"{self.seed}\t{source.text}\t{target.text}")
        for distance in np.flatnonzero(np.bincount(distances)):
            ties = [sentence for group in np.flatnonzero(distances == distance) for sentence in groups[group]]
            rng.shuffle(ties)
            for sentence in ties:
                if all(overlap(sentence, side) <= self.settings.max_overlap for side in (source, target)):
                    return sentence
        return None

    def search(self, pairs: Sequence[tuple[Sentence, Sentence]]) -> Iterator[tuple[int, Sentence | None]]:
        """Yield each pair's index and exemplar, in no set order.

        The exemplar has the least Levenshtein distance to the target's shape of all candidates of
        about its length that share few enough words with both sides. The seed breaks ties.
        """
        by_length = defaultdict(list)
        for index, (_, target) in enumerate(pairs):
            by_length[target.length].append(index)
        window = self.settings.length_window
        for length, indices in by_length.items():
            near = [shapes for size, shapes in self._by_length.items() if abs(size - length) <= window]
            shapes = [shape for bucket in near for shape in bucket]
            groups = [group for bucket in near for group in bucket.values()]
            for at in range(0, len(indices), _QUERIES_A_BLOCK):
                block = indices[at : at + _QUERIES_A_BLOCK]
                queries = [self._spell(pairs[index][1]) for index in block]
                table = cdist(queries, shapes, scorer=Levenshtein.distance, dtype=np.int32, workers=-1)
                for index, distances in zip(block, table, strict=True):
                    yield index, self._choose(*pairs[index], distances, groups)
