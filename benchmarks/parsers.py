"""Accuracy and speed of the built-in parser beside CoreNLP's, in one run.

python benchmarks/parsers.py [PARSER ...]      # default: builtin corenlp
"""

import os
import sys
from dataclasses import replace
from pathlib import Path
from time import perf_counter

from syntax_parsers import load_parser
from syntax_parsers.builtin.accuracy import accuracy
from syntax_parsers.builtin.examples import MARKUP, Example, from_dependencies, from_tree
from syntax_trees import load_conllu, load_treebank, normalize
from syntax_trees.text_files import read_lines

MAX_WORDS = 40
HELD_OUT_MASC_TREES = 873
TIMED_SENTENCES = 10_000
# CoreNLP 3 writes version 1 of Universal Dependencies, and EWT is in version 2.
RENAMED = {"dobj": "obj", "nsubjpass": "nsubj", "csubjpass": "csubj", "auxpass": "aux", "neg": "advmod", "mwe": "fixed"}


def test_sets(data: Path) -> dict[str, list[Example]]:
    masc = load_treebank(data / "masc/masc1.mrg.gz")[:HELD_OUT_MASC_TREES]
    sets = {
        "GUM": [from_tree(tree) for tree in load_treebank(data / "gum/const.test.ptb.gz")],
        "MASC": [from_tree(normalize(tree, drop=MARKUP)) for tree in masc],
        "EWT": [from_dependencies(tree) for tree in load_conllu(data / "ud-ewt/en_ewt-ud-test.conllu.gz")],
    }
    return {name: [row for row in rows if 0 < len(row.words) <= MAX_WORDS] for name, rows in sets.items()}


def main(names: list[str]) -> None:
    data = Path(os.environ["SCPG_DATA"])
    sets = test_sets(data)
    questions = list(dict.fromkeys(line.split("\t")[0] for line in read_lines(data / "qqp-pos/train.tsv.gz")))
    questions = questions[:TIMED_SENTENCES]
    for name in names:
        start = perf_counter()
        parser = load_parser(name)
        parser.parse(["Warm up."])
        print(f"\n{parser.signature}: {perf_counter() - start:.1f} s to load and parse one sentence")
        for spelling, respell in (("cased", str), ("lower-case", str.lower)):
            parses = parser.parse_sentences([tuple(map(respell, row.words)) for rows in sets.values() for row in rows])
            for at, parse in enumerate(parses):
                relations = tuple(RENAMED.get(relation, relation) for relation in parse.dependencies.relations)
                parses[at] = replace(parse, dependencies=replace(parse.dependencies, relations=relations))
            for set_name, rows in sets.items():
                print(f"  {set_name}, {len(rows)} {spelling} sentences: {accuracy(parses[: len(rows)], rows)}")
                del parses[: len(rows)]
        # The first result marks the end of loading, which CoreNLP repeats in each call.
        times: list[float] = []
        start = perf_counter()
        parser.parse(questions, True, lambda done, total, times=times: times.append(perf_counter()))
        seconds = perf_counter() - start
        del times[0]  # the call before any work
        print(f"  {len(times)} distinct QQP questions: {len(times) / seconds:.0f} a second", flush=True)
        if name.startswith("corenlp"):
            print(f"  without the start of Java: {len(times) / (times[-1] - times[0]):.0f} a second")


if __name__ == "__main__":
    main(sys.argv[1:] or ["builtin", "corenlp"])
