"""What ranking adds to plain beam search, on the validation rows of QQP-Pos and ParaNMT-small.

    python benchmarks/ranking.py FOLDER [MODEL]

The templates are CoreNLP's, of the reference and of a mined exemplar. The built-in parser ranks, and CoreNLP judges.
"""

import sys
from pathlib import Path

import evaluate
from support import Remembering, mined_exemplars, pairs_of

from evaluate_metrics.text import bleu
from scpg import Paraphraser
from scpg.paraphrasing.asking import Options, Request
from syntax_trees import write_template

ROWS = 1000


def main() -> None:
    judge, paraphraser = Remembering("corenlp", Path(sys.argv[1])), Paraphraser.from_pretrained(*sys.argv[2:])
    print(f"{paraphraser.signature}; judged by {judge.signature}")
    for corpus in ("qqp-pos", "paranmt-small"):
        sources, references = (texts[:ROWS] for texts in pairs_of(corpus, "dev"))
        exemplars = mined_exemplars(corpus, sources, references, judge)
        for shape, sentences in {"the reference's": references, "an exemplar's": exemplars, "no": []}.items():
            templates = [write_template(parse.tree) for parse in judge.parse(sentences, pretokenized=True)]
            requests = [Request(text, template=templates[at : at + 1]) for at, text in enumerate(sources)]
            for rank in (False, True):
                outputs = [
                    found[0].text for found in paraphraser.stream(requests, Options(rank=rank, pretokenized=True))
                ]
                scores = {
                    "BLEU": bleu(outputs, references, "published"),
                    "self-BLEU": bleu(outputs, sources, "published"),
                }
                figures = {name: score.value for name, score in scores.items()}
                if templates:
                    trees = [str(parse.tree) for parse in judge.parse(outputs, pretokenized=True)]
                    figures["TED"] = evaluate.load("ted").compute(predictions=trees, references=templates)["ted"]
                shown = ", ".join(f"{name} {value:.2f}" for name, value in figures.items())
                print(f"{corpus}, {shape} template, {'ranked' if rank else 'plain'}: {shown}", flush=True)


if __name__ == "__main__":
    main()
