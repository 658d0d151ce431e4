from collections import Counter
from random import Random

import pytest

from ckpara_model import CKParaTokenizer
from ckpara_model.noise import Noise
from ckpara_model.settings import CKParaSettings

DRAWS = 1000
SWIMMING = [("how", "do", "i", "swim", "fast"), ("tips", "to", "swim", "fast")]


def shares(sentences, known, **settings):
    """How often each word is in the first sentence's source, and the number of different sources."""
    noise, rng = Noise(sentences, CKParaTokenizer.of(known, copying=True), CKParaSettings(**settings)), Random(0)
    sources = [tuple(noise(sentences[0], rng)) for _ in range(DRAWS)]
    counts = Counter(word for source in sources for word in source)
    return {word: count / DRAWS for word, count in counts.items()}, len(set(sources))


def test_word_dropout_is_drawn_for_each_word_and_spares_those_that_must_be_copied():
    found, distinct = shares([(*"abcdefghi", "rare")], "abcdefghi")
    assert found.pop("rare") == 1
    assert found == pytest.approx(dict.fromkeys("abcdefghi", 0.6), abs=0.06)
    assert distinct > 200


def test_strays_come_from_the_most_similar_sentence_and_shared_words_stay():
    sentences = [*SWIMMING, *(("how", "do", "i", f"verb{number}") for number in range(50))]
    found, _ = shares(sentences, [word for words in sentences for word in words], word_dropout=0.8, stray_share=0.5)
    assert found.pop("swim") == found.pop("fast") == 1
    assert found == pytest.approx({"how": 0.2, "do": 0.2, "i": 0.2, "tips": 0.5, "to": 0.5}, abs=0.06)


def test_a_word_that_is_a_quarter_as_common_as_the_limit_is_dropped_half_as_often():
    sentences = [("the", f"noun{number}") for number in range(8)]
    found, _ = shares(sentences, ["the", "noun0"], word_dropout=0.2, common_share=0.5)
    assert found == pytest.approx({"the": 0.81, "noun0": 0.91}, abs=0.03)  # if both go, one comes back
