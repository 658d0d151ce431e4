"""Make a training source from a sentence alone, so that it looks like a paraphrase's words."""

import math
from collections import defaultdict
from collections.abc import Sequence
from random import Random

from ckpara_model.settings import CKParaSettings
from ckpara_model.tokenization_ckpara import CKParaTokenizer

Words = Sequence[str]

_NEIGHBOURS_TRIED = 16


class Noise:
    """Drops words, and with `stray_share` adds some of a similar sentence's. Each word has its own draw."""

    def __init__(self, sentences: Sequence[Words], tokenizer: CKParaTokenizer, settings: CKParaSettings) -> None:
        self.tokenizer, self.settings = tokenizer, settings
        distinct = dict.fromkeys(map(tuple, sentences))
        self.by_word = defaultdict[str, list[Words]](list)
        for words in distinct:
            for word in dict.fromkeys(words):
                self.by_word[word].append(words)
        shares = {word: len(own) / len(distinct) for word, own in self.by_word.items()}
        self.rarity = {word: math.log(2 / share) for word, share in shares.items()}
        common = settings.common_share
        self.exposure = {word: min(1, math.sqrt(share / common)) if common else 1 for word, share in shares.items()}

    def neighbour(self, words: Words, rng: Random) -> Words:
        """Of a few sentences that share a rare word with this one, the one that shares most."""
        own, rarity = set(words), self.rarity.__getitem__
        pools = [self.by_word[word] for word in words if len(self.by_word[word]) > 1]
        drawn = rng.choices(pools, [1 / len(pool) for pool in pools], k=_NEIGHBOURS_TRIED) if pools else []

        def likeness(other: Words) -> float:
            # `fsum` does not depend on a set's order, which differs between processes.
            return math.fsum(map(rarity, own.intersection(other))) / math.fsum(map(rarity, own.union(other)))

        return max((other for other in map(rng.choice, drawn) if other != words), key=likeness, default=())

    def __call__(self, words: Words, rng: Random) -> Words:
        """A word stays if the similar sentence has it too, or if it can only be copied."""
        other = self.neighbour(words, rng) if self.settings.stray_share else ()

        def stays(word: str) -> bool:
            is_spared = word in other or (self.tokenizer.copying and word not in self.tokenizer.word_ids)
            return is_spared or rng.random() >= self.settings.word_dropout * self.exposure[word]

        kept = list(filter(stays, words))
        for word in other:
            if word not in words and rng.random() < self.settings.stray_share * self.exposure[word]:
                kept.insert(rng.randint(0, len(kept)), word)
        return kept or [rng.choice(words)]
