"""A model on the test sets of QQP-Pos and ParaNMT-small, given the published templates, beside the peers' outputs.

    python benchmarks/published_templates.py FOLDER [MODEL] [--card MODEL_FOLDER]

It runs `scpg paraphrase` as a user does: with each template, with a mined exemplar sentence, and with no shape. Outputs
and parses are kept in FOLDER, so a second run only scores. `--card` writes the scores into that model's card.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from support import Remembering, data, lines, mined_exemplars, pairs_of

from model_cards import ModelRecord, write_model_card
from scpg.scoring.comparison import compare
from scpg.scoring.inputs import Benchmark
from scpg.scoring.measuring import ScoringOptions

PEERS = {"AESOP": "qstr-aesop", "SI-SCP": "qstr-siscp"}
METRICS = ("bleu", "rouge1", "rouge2", "rougeL", "meteor", "self_bleu", "ted_r", "ted_e")
PLAIN = "scpg --no-rank"


def paraphrases(rows: list[dict[str, str]], output: Path, model: str, *flags: str) -> list[list[str]]:
    if not output.exists():
        command = [
            sys.executable,
            "-m",
            "scpg",
            "paraphrase",
            "--input",
            "-",
            "--output",
            str(output),
            "--pretokenized",
        ]
        subprocess.run(
            [*command, "--model", model, *flags], input="\n".join(map(json.dumps, rows)), text=True, check=True
        )
    return [[json.loads(line)["paraphrase"] for line in lines(output)]]


def main() -> None:
    reader = argparse.ArgumentParser(usage=__doc__)
    reader.add_argument("folder", type=Path)
    reader.add_argument("model", nargs="?", default="dsmt-t5-scpg")
    reader.add_argument("--card", type=Path)
    given = reader.parse_args()
    judge, for_card = Remembering("corenlp", given.folder), {}
    for corpus in ("qqp-pos", "paranmt-small"):
        sources, references = pairs_of(corpus, "test")
        shapes = {
            "exemplar-template": {"template": lines(data(f"{corpus}/test.exemplar.template"))},
            "ref-template": {"template": lines(data(f"{corpus}/test.ref.template"))},
            "mined-exemplar": {
                "exemplar": mined_exemplars(corpus, sources, references, Remembering("builtin", given.folder))
            },
            "no-shape": {},
        }
        for shape, columns in shapes.items():
            rows = [
                {"source": text} | {name: own[at] for name, own in columns.items()} for at, text in enumerate(sources)
            ]
            systems = {
                PLAIN: paraphrases(rows, given.folder / f"{corpus}.{shape}.plain.jsonl", given.model, "--no-rank")
            }
            if "exemplar" not in columns:
                systems["scpg"] = paraphrases(rows, given.folder / f"{corpus}.{shape}.jsonl", given.model)
            if "template" in columns:
                systems |= {
                    name: [lines(data(f"{corpus}/system-outputs/{stem}.{shape}.txt"))] for name, stem in PEERS.items()
                }
            wanted = columns.get("exemplar", []), columns.get("template", [])
            benchmark = Benchmark([[text] for text in references], sources, *wanted)
            scored = compare(systems, benchmark, ScoringOptions("published", judge, True, meteor=bool(columns)))
            names = [name for name in METRICS if name in scored.metrics]
            print(f"\n{corpus}, {shape}\n{scored.signature}\n| | {' | '.join(names)} | BLEU's interval |")
            for system, cells in scored.cells.items():
                values = " | ".join(f"{cells[name].value:.2f}" for name in names)
                interval = " to ".join(f"{end:.1f}" for end in cells["bleu"].interval or ())
                print(f"| {system} | {values} | {interval} |", flush=True)
            if "template" in columns:
                for_card[f"{corpus} test, {shape}"] = {
                    name: round(scored.cells[PLAIN][name].value, 2) for name in names
                }
                shared = scored.signature.replace(f"|rows:{len(sources)}", "")
                signature = f"Plain beam search, with the published templates; of QQP-Pos, 1,500 rows. {shared}"
    if given.card and (record := ModelRecord.find(given.card)):
        write_model_card(given.card, record.model_copy(update={"scores": for_card, "signature": signature}))


if __name__ == "__main__":
    main()
