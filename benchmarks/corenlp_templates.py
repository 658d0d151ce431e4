"""How often each CoreNLP model reproduces the published templates of the test references.

python benchmarks/corenlp_templates.py ROWS CORENLP_FOLDER:MODEL ...
"""

import os
import sys
from pathlib import Path

from syntax_parsers.corenlp import CoreNLPParser
from syntax_trees import write_template
from syntax_trees.text_files import read_lines

CORPORA = ("paranmt-small", "qqp-pos")


def main(rows: str, *choices: str) -> None:
    data = Path(os.environ["SCPG_DATA"])
    texts = {name: read_lines(data / name / "test.ref.txt")[: int(rows)] for name in CORPORA}
    print(f"| parser | {' | '.join(f'{name}, {len(texts[name])} rows' for name in CORPORA)} |")
    for choice in choices:
        home, _, model = choice.rpartition(":")
        parser = CoreNLPParser(model, home)
        parses = iter(parser.parse([text for name in CORPORA for text in texts[name]], pretokenized=True))
        rates = []
        for name in CORPORA:
            published = read_lines(data / name / "test.ref.template")[: len(texts[name])]
            # The published files spell the tag of a closing quote in their own way.
            same = [write_template(next(parses).tree) == line.replace('""', "''") for line in published]
            rates.append(f"{100 * sum(same) / len(same):.1f}%")
        print(f"| {parser.signature} | {' | '.join(rates)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
