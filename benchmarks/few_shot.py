"""DSMT pre-training against plain T5, with 2,000 QQP-Pos pairs in the paper's target-based format.

    python benchmarks/few_shot.py FOLDER STAGE2_MODEL

Each seed draws its own pairs, and both models get the same ones. They are tested with the references' published
templates. Outputs and checkpoints are kept in FOLDER, so the script resumes.
"""

import json
import os
import shutil
import sys
from pathlib import Path
from random import Random
from statistics import stdev

from corpus_files import read_corpus
from dataset_builders.parse_cache import ParseCache
from dsmt_t5.fine_tuning import fine_tune, paraphrase_rows
from model_kit.training import Run
from scpg.recipes import load_recipe
from scpg.scoring.comparison import compare
from scpg.scoring.inputs import Benchmark
from scpg.scoring.measuring import ScoringOptions
from syntax_parsers import load_parser

PAIRS, SEEDS, TEST_ROWS = 2000, 3, 1000
SETTINGS = ["format=target_based", "mix=[]", "epochs=2", "batch_size=64", "warmup=0.05"]


def main() -> None:
    folder, data = Path(sys.argv[1]), Path(os.environ["SCPG_DATA"], "qqp-pos")
    pairs = [pair[:2] for pair in read_corpus(data / "train.tsv.gz") if "<UNK>" not in pair.source + pair.target]
    drawn = [Random(seed).sample(pairs, PAIRS) for seed in range(SEEDS)]
    files = (data / f"test.{name}" for name in ("src.txt", "ref.txt", "ref.template"))
    sources, references, templates = (file.read_text().splitlines()[:TEST_ROWS] for file in files)
    texts = sorted({*sources, *(text for sample in drawn for pair in sample for text in pair)})
    parses, _ = ParseCache(folder / ".parses", load_parser("corenlp")).parse(texts, pretokenized=True)

    def row(source: str, target: str, target_tree: str) -> dict[str, str]:
        return {"source": source, "target": target, "source_tree": parses[source]["tree"], "target_tree": target_tree}

    def outputs(name: str, base: str, seed: int) -> list[str]:
        saved, work = folder / f"{name}.{seed}.json", folder / f"{name}.{seed}"
        if not saved.exists():
            settings = load_recipe("shipped", SETTINGS).scpg.model_copy(update={"base_model": base})
            rows = [row(source, target, parses[target]["tree"]) for source, target in drawn[seed]]
            tuned = fine_tune(rows, settings, Run(work, seed=seed))
            test = list(map(row, sources, references, templates))
            saved.write_text(json.dumps(paraphrase_rows(tuned.model, tuned.tokenizer, test, settings, True)))
            shutil.rmtree(work)
        return json.loads(saved.read_text())

    bases = {"T5": "google-t5/t5-small", "DSMT": sys.argv[2]}
    systems = {name: [outputs(name, base, seed) for seed in range(SEEDS)] for name, base in bases.items()}
    benchmark = Benchmark([[text] for text in references], sources, [], templates)
    scored = compare(
        systems, benchmark, ScoringOptions("published", load_parser("corenlp"), True, meteor=False), copy=False
    )
    print(scored.signature)
    for metric in ("bleu", "rougeL", "ted_r", "ted_e"):
        for name, cells in scored.cells.items():
            cell = cells[metric]
            test = (
                f", one-sided Student's t-test p = {cell.seeds_p_value:.4f}" if cell.seeds_p_value is not None else ""
            )
            print(f"{metric}, {name}: {cell.value:.2f} ± {stdev(cell.runs):.2f}{test}")


if __name__ == "__main__":
    main()
