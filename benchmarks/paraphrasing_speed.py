"""Sentences a second of the tuned path, beside batched fp32 `generate` with the same weights and beams.

    python benchmarks/paraphrasing_speed.py FOLDER [--large]

The rows are QQP-Pos validation sources with their references' templates. `--large` also runs 50,000 rows through the
command, and 5,000 to compare the memory with.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from statistics import median
from time import perf_counter

import torch
from support import Remembering, data, pairs_of

from corpus_files import read_corpus
from dataset_builders.prompts import read_answer
from dsmt_t5.engines import output_limit
from dsmt_t5.generation import PromptRequest, Search
from dsmt_t5.loading import load_model
from dsmt_t5.prose import as_tokens
from evaluate_metrics.text import bleu
from scpg import Paraphraser
from scpg.paraphrasing.asking import Options, Request
from syntax_trees import read_template, write_template

ROWS, STOCK_BATCH, STARTS = 1000, 32, 15
SCPG = [sys.executable, "-m", "scpg", "paraphrase"]
EXEMPLAR = "What is the best way to cook rice?"


def stock(search: Search, sources: list[str], templates: list[str]) -> Callable[[], list[str]]:
    """Its batches are sorted by length too."""
    model, tokenizer = load_model()
    prompts = search.encode(list(map(PromptRequest, sources, map(read_template, templates))))
    order = sorted(range(len(prompts)), key=lambda row: -len(prompts[row]))

    def run() -> list[str]:
        texts = {}
        for rows in (order[at : at + STOCK_BATCH] for at in range(0, len(order), STOCK_BATCH)):
            inputs = tokenizer.pad({"input_ids": [prompts[row] for row in rows]}, return_tensors="pt")
            with torch.inference_mode():
                ids = model.generate(**inputs.to(model.device), max_length=output_limit(prompts[rows[0]]))
            texts |= dict(zip(rows, tokenizer.batch_decode(ids, skip_special_tokens=True), strict=True))
        return [as_tokens(read_answer(texts[row]), source) for row, source in enumerate(sources)]

    return run


def measured(command: list[str]) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    start, process = perf_counter(), subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return perf_counter() - start, usage.ru_maxrss / 1024


def starts() -> None:
    commands = {
        "a bare import of T5": [sys.executable, "-c", "from transformers import T5ForConditionalGeneration"],
        "one sentence from the command line": [*SCPG, "How can I learn to swim?", "--like", EXEMPLAR],
    }
    rounds = [[measured(command)[0] for command in commands.values()] for _ in range(1 + STARTS)][1:]
    for name, seconds in zip(commands, zip(*rounds, strict=True), strict=True):
        print(f"{name}: median {median(seconds):.2f} s, from {min(seconds):.2f} to {max(seconds):.2f}", flush=True)


def large_files(folder: Path) -> None:
    for count in (5_000, 50_000):
        pairs = islice(read_corpus(data("qqp-pos/train.tsv.gz")), count)
        file, output = folder / f"{count}.jsonl", folder / f"{count}.out.jsonl"
        file.write_text("".join(json.dumps({"id": at, "source": pair.source}) + "\n" for at, pair in enumerate(pairs)))
        seconds, peak = measured(
            [*SCPG, "--input", str(file), "--output", str(output), "--like", EXEMPLAR, "--pretokenized", "--beams", "2"]
        )
        with output.open(encoding="utf-8") as rows:
            assert [json.loads(row)["id"] for row in rows] == list(range(count))
        print(f"{count:,} rows, ranked, 2 beams: {seconds:.0f} s, peak {peak:.0f} MB", flush=True)


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    # A child's peak memory starts from its parent's, so the commands run before this process loads any model.
    if "--large" in sys.argv:
        large_files(folder)
    starts()
    sources, references = (texts[:ROWS] for texts in pairs_of("qqp-pos", "dev"))
    templates = [write_template(parse.tree) for parse in Remembering("corenlp", folder).parse(references, True)]
    paraphraser, requests = (
        Paraphraser.from_pretrained(),
        [Request(a, None, b) for a, b in zip(sources, templates, strict=True)],
    )
    paraphraser(sources[0], template=templates[0], pretokenized=True)

    def tuned(rank: bool) -> Callable[[], list[str]]:
        return lambda: [found[0].text for found in paraphraser.stream(requests, Options(rank=rank, pretokenized=True))]

    paths = {
        "fp32 generate": stock(Search(paraphraser.writer.engine, pretokenized=True), sources, templates),
        f"{paraphraser.writer.engine_name}, --no-rank": tuned(False),
        f"{paraphraser.writer.engine_name}, ranked": tuned(True),
    }
    for name, run in paths.items():
        start, outputs = perf_counter(), run()
        rate = len(sources) / (perf_counter() - start)
        print(
            f"{name}: {rate:.1f} sentences a second, {bleu(outputs, references, 'published').value:.2f} BLEU",
            flush=True,
        )


if __name__ == "__main__":
    main()
