"""What ranking adds to plain beam search, on the validation rows of QQP-Pos and ParaNMT-small.

    python benchmarks/ranking.py FOLDER [MODEL]

The templates are CoreNLP's, of the reference and of a mined exemplar. Each parser ranks in turn, and the other judges:
TED is between the judge's templates of the output and of the sentence that gave the shape.
"""

import sys
from pathlib import Path

from support import Remembering, mined_exemplars, pairs_of

from evaluate_metrics.text import bleu
from scpg import Paraphraser
from scpg.paraphrasing.asking import Options, Request
from syntax_parsers import Parser
from syntax_trees import template, write_template
from syntax_trees.edit_distance import edit_distances

ROWS = 1000


def mean_ted(judge: Parser, outputs: list[str], models: list[str]) -> float:
    found, wanted = ([template(parse.tree) for parse in judge.parse(texts, True)] for texts in (outputs, models))
    return edit_distances(found, wanted).mean()


def main() -> None:
    parsers = {name: Remembering(name, Path(sys.argv[1])) for name in ("builtin", "corenlp")}
    writer = Paraphraser.from_pretrained(*sys.argv[2:]).writer
    print(*(parser.signature for parser in parsers.values()), sep="; ")
    for corpus in ("qqp-pos", "paranmt-small"):
        sources, references = (texts[:ROWS] for texts in pairs_of(corpus, "dev"))
        exemplars = mined_exemplars(corpus, sources, references, parsers["corenlp"])
        for shape, sentences in {"the reference's": references, "an exemplar's": exemplars, "no": []}.items():
            templates = [write_template(parse.tree) for parse in parsers["corenlp"].parse(sentences, True)]
            requests = [Request(text, template=templates[at : at + 1]) for at, text in enumerate(sources)]
            for ranker in (None, *parsers) if templates else (None, "builtin"):
                paraphraser = Paraphraser(writer, parsers[ranker or "builtin"])
                results = paraphraser.stream(requests, Options(rank=bool(ranker), pretokenized=True))
                outputs = [found[0].text for found in results]
                figures = {
                    name: bleu(outputs, texts, "published").value
                    for name, texts in (("BLEU", references), ("self-BLEU", sources))
                }
                for name, judge in parsers.items():
                    if templates and name != ranker:
                        figures[f"TED by {name}"] = mean_ted(judge, outputs, sentences)
                shown = ", ".join(f"{name} {value:.2f}" for name, value in figures.items())
                print(f"{corpus}, {shape} template, ranked by {ranker or 'none'}: {shown}", flush=True)


if __name__ == "__main__":
    main()
