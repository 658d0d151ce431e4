"""A model on the test sets of QQP-Pos and ParaNMT-small, given the published templates, beside the peers' outputs.

    python benchmarks/published_templates.py FOLDER [MODEL]

It runs `scpg paraphrase` as a user does. Outputs are kept in FOLDER, so a second run only scores.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from scpg.scoring.comparison import compare
from scpg.scoring.inputs import Benchmark
from scpg.scoring.measuring import Options
from syntax_parsers import load_parser

PEERS = {"AESOP": "qstr-aesop", "SI-SCP": "qstr-siscp"}
METRICS = ("bleu", "rouge1", "rouge2", "rougeL", "meteor", "self_bleu", "ted_r", "ted_e")


def lines(path: Path) -> list[str]:
    return [line.strip() for line in path.read_text(encoding="utf-8").splitlines()]


def paraphrases(sources: list[str], templates: list[str], output: Path, model: str) -> list[str]:
    if not output.exists():
        rows = (json.dumps({"source": a, "template": b}) for a, b in zip(sources, templates, strict=True))
        flags = ["--input", "-", "--output", str(output), "--pretokenized", "--no-rank", "--model", model]
        subprocess.run(
            [sys.executable, "-m", "scpg", "paraphrase", *flags], input="\n".join(rows), text=True, check=True
        )
    return [json.loads(line)["paraphrase"] for line in lines(output)]


def main() -> None:
    folder, model = Path(sys.argv[1]), sys.argv[2] if sys.argv[2:] else "dsmt-t5-scpg"
    options = Options("published", load_parser("corenlp:tagged-pcfg"), pretokenized=True)
    for corpus in ("qqp-pos", "paranmt-small"):
        data = Path(os.environ["SCPG_DATA"], corpus)
        sources, references = lines(data / "test.src.txt"), lines(data / "test.ref.txt")
        for shape in ("exemplar", "ref"):
            templates = lines(data / f"test.{shape}.template")
            systems = {"scpg": [paraphrases(sources, templates, folder / f"{corpus}.{shape}.jsonl", model)]}
            systems |= {
                name: [lines(data / f"system-outputs/{stem}.{shape}-template.txt")] for name, stem in PEERS.items()
            }
            scored = compare(systems, Benchmark([[text] for text in references], sources, [], templates), options)
            print(f"\n{corpus}, {shape} template\n{scored.signature}\n| | {' | '.join(METRICS)} | BLEU's interval |")
            for name, cells in scored.cells.items():
                values = " | ".join(f"{cells[metric].value:.2f}" for metric in METRICS)
                print(f"| {name} | {values} | {' to '.join(f'{end:.1f}' for end in cells['bleu'].interval or ())} |")


if __name__ == "__main__":
    main()
