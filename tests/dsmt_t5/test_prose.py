import pytest
import sacrebleu

from dsmt_t5.loading import load_base
from dsmt_t5.prose import Prose, as_tokens
from dsmt_t5.vocabulary import extend_vocabulary


@pytest.fixture(scope="module")
def prose(tiny_t5):
    return Prose(extend_vocabulary(*load_base(tiny_t5)))


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ("do n't i eat in canada ? no , you 're gon na wait .", "Don't I eat in Canada? No, you're gonna wait."),
        ("he said `` hi '' ( twice ) for $ 5 . . .", 'He said "hi" (twice) for $5. . .'),
        ("iPhones are sold in canada .", "iPhones are sold in canada."),
        ("the square root", "The square root"),
        ("mr . smith paid 5 %", "Mr. Smith paid 5%"),
    ],
)
def test_there_and_back(prose, tokens, text):
    assert prose.write(tokens) == text
    assert as_tokens(text, tokens) == tokens


@pytest.mark.parametrize("name", ["qqp-pos", "paranmt-small"])
def test_the_benchmarks_references_come_back(prose, data, name):
    sources, references = ((data / name / f"dev.{side}.txt").read_text().splitlines() for side in ("src", "ref"))
    back = [as_tokens(prose.write(text), source) for text, source in zip(references, sources, strict=True)]
    assert sacrebleu.corpus_bleu(back, [references], tokenize="none", force=True).score > 99.5
