import sys
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import bert_score
import nltk
import pytest
import sacrebleu
from rouge_score.rouge_scorer import RougeScorer

from evaluate_metrics.bertscore import bertscore
from evaluate_metrics.meteor import meteor
from evaluate_metrics.tasks import accuracy, item_f1
from evaluate_metrics.text import bleu, rouge
from syntax_trees import InputError
from syntax_trees.text_files import read_lines

FOUND = ["The mice were gonna run (fast).", "", "I cannot don't-agree at 5:30!", "a b c d"]
WANTED = [["Mice are gonna run.", "The mice were running fast."], ["x"], ["i can not agree"], ["a b c d e", "b"]]


@pytest.fixture(scope="module")
def real_rows(sample):
    return FOUND + [pair.source for pair in sample], [row[0] for row in WANTED] + [pair.target for pair in sample]


@pytest.mark.parametrize(("protocol", "options"), [("standard", {}), ("published", {"tokenize": "none"})])
def test_bleu_equals_sacrebleu_with_uneven_references(protocol, options):
    streams = [[row[at] if at < len(row) else None for row in WANTED] for at in (0, 1)]
    expected = sacrebleu.corpus_bleu(FOUND, streams, lowercase=True, **options).score
    assert bleu(FOUND, WANTED, protocol).value == pytest.approx(expected)
    assert expected > 0


def test_only_standard_bleu_is_smoothed():
    assert bleu(["a b c x"], ["a b c d"], "published").value == 0 < bleu(["a b c x"], ["a b c d"]).value


def test_standard_rouge_equals_rouge_score(real_rows):
    scorer = RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=True)
    for found, wanted in ((FOUND, WANTED), (real_rows[0], [[text] for text in real_rows[1]])):
        expected = [scorer.score_multi(texts, text) for text, texts in zip(found, wanted, strict=True)]
        for name, score in rouge(found, wanted).items():
            assert score.rows == pytest.approx([100 * row[name].fmeasure for row in expected])


def test_published_rouge_equals_py_rouge(real_rows, monkeypatch):
    # py-rouge needs pkg_resources, which is gone, and punkt, which only splits sentences.
    folder = Path(find_spec("rouge").origin).parent
    monkeypatch.setitem(
        sys.modules, "pkg_resources", SimpleNamespace(resource_filename=lambda _, name: str(folder / name))
    )
    monkeypatch.setattr(nltk.tokenize, "sent_tokenize", lambda text, language: [text])
    from rouge import Rouge

    theirs = Rouge(["rouge-n", "rouge-l"], 2, length_limit=100, length_limit_type="words", weight_factor=1.2)
    expected = [theirs.get_scores([found], [wanted]) for found, wanted in zip(*real_rows, strict=True)]
    for name, score in rouge(*real_rows, "published").items():
        assert score.rows == pytest.approx([100 * row[f"rouge-{name[-1].lower()}"]["f"] for row in expected])


PARANMT_ROWS = {
    "test.src.txt": (18.84, 50.60, 23.19, 47.68, 28.90),
    "system-outputs/aesop.tab1-paranmt-h4.txt": (22.89, 54.43, 29.75, 56.38, 32.71),
    "system-outputs/aesop.tab2-paranmt-h2.txt": (14.95, 46.98, 21.34, 47.28, 26.11),
}


def test_the_published_rows_of_paranmt(data, has_meteor):
    references = read_lines(data / "paranmt-small/test.ref.txt")
    runs = [read_lines(data / "paranmt-small" / name) for name in PARANMT_ROWS]
    meteors = meteor([text for run in runs for text in run], references * len(runs))
    for at, (run, expected) in enumerate(zip(runs, PARANMT_ROWS.values(), strict=True)):
        scores = [bleu(run, references, "published"), *rouge(run, references, "published").values()]
        scores.append(meteors.select(range(800 * at, 800 * (at + 1))))
        assert [score.value for score in scores] == pytest.approx(expected, abs=0.02)


def test_meteor_takes_the_best_reference_and_any_text(has_meteor):
    rows = meteor(["", "the café\u2028||| sat", "a cat", "?"], ["a", ["no", "the café ||| sat"], "a dog", "b"]).rows
    assert rows[0] == rows[3] == 0 < rows[2] < rows[1] == 100


def test_meteor_without_its_extra_says_so(monkeypatch):
    monkeypatch.setattr("evaluate_metrics.meteor.find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"pip install .*\[meteor\]"):
        meteor(["a"], ["a"])


def test_bertscore_equals_the_authors_package_on_a_small_model(real_rows):
    model = "sentence-transformers/all-MiniLM-L6-v2"
    found, wanted = (side[2:40] for side in real_rows)
    expected = bert_score.score(found, wanted, model_type=model, num_layers=4, device="cpu")[2]
    rows = bertscore([*found, ""], [*wanted, "a"], model, layer=4).rows
    assert rows == pytest.approx([*(100 * expected).tolist(), 0], abs=0.01)


def test_task_metrics():
    assert accuracy([" True", "False", ""], ["True", "True", "a"]).rows == [100, 0, 0]
    assert item_f1(["a cat <sep> we<sep>we", ""], ["we <sep> a  cat", "we"]).rows == [80, 0]
    assert item_f1(["b f f"], ["f b"], separator=None).value == 80


@pytest.mark.parametrize("metric", [bleu, rouge, meteor, bertscore, accuracy, item_f1])
@pytest.mark.parametrize(
    ("predictions", "references", "message"),
    [
        ("ab", ["a", "b"], "predictions must be a list"),
        (["a", "b"], "ab", "references must be a list"),
        (["a", None], ["a", "b"], "predictions, row 2"),
        (["a", "b"], ["a", None], "references, row 2"),
        (["a", "b"], ["a", []], "references, row 2"),
        (["a"], ["a", "b"], "row 2 has no partner"),
    ],
)
def test_bad_input_names_its_row(metric, predictions, references, message):
    with pytest.raises(InputError, match=message):
        metric(predictions, references)
