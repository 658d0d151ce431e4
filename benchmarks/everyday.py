"""The paraphraser on 100 everyday sentences, each with an exemplar of another shape.

    python benchmarks/everyday.py tuning|test FOLDER [MODEL]

CoreNLP, which does not rank, judges the trees. FOLDER gets `blind.tsv`: every system's outputs, shuffled and without
their systems' names. Outputs that `everyday/SET.labels.tsv` has a label for are counted as good or not.
"""

import csv
import json
import re
import sys
from collections import defaultdict
from pathlib import Path
from random import Random

from scpg import Paraphraser
from scpg.paraphrasing.asking import Options, Request
from syntax_parsers import load_parser
from syntax_trees import template
from syntax_trees.edit_distance import edit_distances

SETS = Path(__file__).parent / "everyday"
PEER = "google/flan-t5-base"

Rows = list[dict[str, str]]


def read(path: Path) -> Rows:
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def prompted(rows: Rows, saved: Path) -> list[str]:
    if not saved.exists():
        from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

        model, tokenizer = AutoModelForSeq2SeqLM.from_pretrained(PEER), AutoTokenizer.from_pretrained(PEER)
        prompt = 'Paraphrase the sentence "{source}" so that it has the syntax of "{exemplar}"'
        inputs = tokenizer([prompt.format(**row) for row in rows], return_tensors="pt", padding=True)
        outputs = model.generate(**inputs, num_beams=4, max_new_tokens=30)
        saved.write_text(json.dumps(tokenizer.batch_decode(outputs, skip_special_tokens=True)))
    return json.loads(saved.read_text())


def keeps_names(row: dict[str, str], output: str) -> bool:
    wanted = filter(None, row["names_and_numbers"].split(";"))
    return all(re.search(rf"(?<!\w){re.escape(each)}(?!\w)", output, re.IGNORECASE) for each in wanted)


def main() -> None:
    name, folder, paraphraser = sys.argv[1], Path(sys.argv[2]), Paraphraser.from_pretrained(*sys.argv[3:])
    folder.mkdir(parents=True, exist_ok=True)
    rows = read(SETS / f"{name}.tsv")
    requests = [Request(row["source"], row["exemplar"]) for row in rows]
    systems = {
        system: [results[0].text for results in paraphraser.stream(requests, Options(rank=rank))]
        for system, rank in (("scpg", True), ("scpg --no-rank", False))
    }
    if name == "test":
        systems[f"{PEER}, prompted"] = prompted(rows, folder / "peer.json")
    columns = {side: [row[side] for row in rows] for side in ("source", "exemplar")} | systems
    judge = load_parser("corenlp")
    parses = iter(judge.parse([text for texts in columns.values() for text in texts]))
    trees = {column: [template(next(parses).tree) for _ in rows] for column in columns}
    distances = {column: edit_distances(own, trees["exemplar"]) for column, own in trees.items()}
    labels = {(row["source"], row["output"]): row["good"] == "yes" for row in read(SETS / f"{name}.labels.tsv")}

    print(f"{paraphraser.signature}; judged by {judge.signature}")
    for system, outputs in systems.items():
        counts = defaultdict(int)
        for row, output, after, before in zip(rows, outputs, distances[system], distances["source"], strict=True):
            label, is_copy = labels.get((row["source"], output)), output == row["source"]
            counts["keep every name and number"] += keeps_names(row, output)
            counts["are closer to the exemplar's tree"] += int(after < before)
            counts["are labelled good"] += bool(label)
            counts["are good and closer"] += bool(label and after < before)
            counts["are copies"] += is_copy
            counts["have no label"] += label is None
        print(f"{system}: {', '.join(f'{count} {what}' for what, count in counts.items())}")
    table = zip(*columns.values(), distances["source"], distances["scpg"], strict=True)
    (folder / f"{name}.outputs.tsv").write_text("".join("\t".join(map(str, cells)) + "\n" for cells in table))
    blind = sorted({pair for outputs in systems.values() for pair in zip(columns["source"], outputs, strict=True)})
    lines = [f"{source}\t{output}\n" for source, output in Random(0).sample(blind, len(blind))]
    (folder / "blind.tsv").write_text("".join(["source\toutput\n", *lines]), encoding="utf-8")


if __name__ == "__main__":
    main()
