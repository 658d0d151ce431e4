"""Write the model-labelled question trees that the built-in parser's recipe trains on.

Two CoreNLP parsers of different kinds parse each question, and a tree is kept where their phrases
agree. No question of QQP-Pos dev or test is used. Needs CoreNLP 4.5.10:

    python benchmarks/silver_questions.py CORENLP_FOLDER questions.mrg
"""

import os
import re
import sys
from pathlib import Path
from random import Random

from syntax_parsers.corenlp import CoreNLPParser
from syntax_trees import normalize, phrase_spans
from syntax_trees.text_files import read_lines

QUESTIONS = 9000


def main(home: str, out: str) -> None:
    qqp = Path(os.environ["SCPG_DATA"]) / "qqp-pos"
    held_out = {line for file in [*qqp.glob("dev.*.txt"), *qqp.glob("test.*.txt")] for line in read_lines(file)}
    seen = {side for line in read_lines(qqp / "train.tsv.gz") for side in line.split("\t")}
    usable = sorted(text for text in seen - held_out if "<UNK>" not in text and len(text.split()) <= 25)
    # CoreNLP reads a lower-case "i" as a foreign word or a list marker.
    questions = [
        re.sub(r"(?<!\S)i(?!\S)", "I", text[0].upper() + text[1:]) for text in Random(0).sample(usable, QUESTIONS)
    ]
    first, second = (
        [normalize(parse.tree, splice={"NML"}) for parse in CoreNLPParser(model, home).parse(questions, True)]
        for model in ("shift-reduce-beam", "caseless-pcfg")
    )
    # The caseless parser's tree is the one kept, because only its tags mark lower-case names.
    agreed = [b for a, b in zip(first, second, strict=True) if phrase_spans(a) == phrase_spans(b)]
    Path(out).write_text("".join(f"{tree}\n" for tree in agreed), encoding="utf-8")
    print(f"the parsers agree on {len(agreed)} of {QUESTIONS} questions")


if __name__ == "__main__":
    main(*sys.argv[1:])
