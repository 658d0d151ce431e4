"""Score a model's paraphrases beside the copy-the-source baseline."""

from collections.abc import Mapping, Sequence

import evaluate

import evaluate_metrics  # noqa: F401  (registers "ted")
from evaluate_metrics.text import bleu
from syntax_parsers import MAX_CHARACTERS, MAX_WORDS, Parser, split_words

MODEL = "model"
COPY = "copy the source"


def _trees(texts: Sequence[str], parser: Parser, pretokenized: bool) -> dict[str, str]:
    """A runaway output is judged by as much of it as the parser takes."""
    rows = [" ".join(split_words(text, pretokenized)[:MAX_WORDS])[:MAX_CHARACTERS] for text in texts]
    return {text: str(parse.tree) for text, parse in zip(texts, parser.parse(rows, pretokenized=True), strict=True)}


def score_outputs(
    outputs: list[str], rows: Mapping[str, list[str]], parser: Parser, pretokenized: bool
) -> tuple[dict[str, dict[str, float]], str]:
    """Return each system's scores, and their signature. One parser parses all sides anew."""
    trees = _trees([*outputs, *rows["source"], *rows["target"], *rows["exemplar"]], parser, pretokenized)
    ted = evaluate.load("ted", keep_in_memory=True)

    def distance(texts: list[str], others: list[str]) -> float:
        result = ted.compute(predictions=[trees[text] for text in texts], references=[trees[text] for text in others])
        return round(result["ted"], 2)

    scores = {}
    for name, texts in {MODEL: outputs, COPY: rows["source"]}.items():
        against_target, bleu_signature = bleu(texts, rows["target"])
        scores[name] = {
            "bleu": round(against_target, 2),
            "self_bleu": round(bleu(texts, rows["source"])[0], 2),
            "ted_r": distance(texts, rows["target"]),
            "ted_e": distance(texts, rows["exemplar"]),
        }
    signature = f"{len(outputs)} test triplets. BLEU: {bleu_signature}. TED: standard, parser {parser.signature}."
    return scores, signature
