"""Examples a second of our training, beside a stock fp32 Seq2SeqTrainer on the paper's plain format.

    python benchmarks/training_speed.py [ROWS]

Every trainer starts from t5-small and sees the same QQP-Pos pairs with their targets' templates, in a process
of its own. The first step is not timed, because it compiles.
"""

import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter

from transformers import (
    AutoTokenizer,
    DataCollatorForSeq2Seq,
    Seq2SeqTrainer,
    Seq2SeqTrainingArguments,
    T5ForConditionalGeneration,
    TrainerCallback,
    trainer,
)

from corpus_files import read_corpus
from dsmt_t5.fine_tuning import fine_tune
from dsmt_t5.formats import examples_of
from dsmt_t5.settings import ScpgSettings
from model_kit.training import Run
from scpg.recipes import load_recipe
from syntax_parsers import load_parser
from syntax_trees import DEFAULT_HEIGHT

BASE = "google-t5/t5-small"
STOCK_BATCH = 32


class Clock(TrainerCallback):
    def __init__(self) -> None:
        self.ends: list[float] = []

    def on_step_end(self, *args: object, **kwargs: object) -> None:
        self.ends.append(perf_counter())


def train_stock(rows: list[dict[str, str]], folder: str) -> None:
    tokenizer = AutoTokenizer.from_pretrained(BASE)
    examples = examples_of(rows, ScpgSettings(format="target_based"), DEFAULT_HEIGHT, 0)
    encoded = [tokenizer(row["input"], text_target=row["target"]) for row in examples]
    arguments = Seq2SeqTrainingArguments(
        folder, per_device_train_batch_size=STOCK_BATCH, num_train_epochs=1, save_strategy="no", report_to="none"
    )
    model = T5ForConditionalGeneration.from_pretrained(BASE)
    Seq2SeqTrainer(model, arguments, DataCollatorForSeq2Seq(tokenizer), encoded).train()


def rate(rows: list[dict[str, str]], settings: ScpgSettings | None) -> float:
    clock = Clock()
    trainer.DEFAULT_CALLBACKS.append(clock)
    with tempfile.TemporaryDirectory() as folder:
        if settings:
            fine_tune(rows, settings, Run(Path(folder)), pretokenized=True)
        else:
            train_stock(rows, folder)
    return len(rows) * (1 - 1 / len(clock.ends)) / (clock.ends[-1] - clock.ends[0])


def main() -> None:
    count = int(sys.argv[1]) if sys.argv[1:] else 1024
    pairs = list(islice(read_corpus(Path(os.environ["SCPG_DATA"], "qqp-pos/train.tsv.gz")), count))
    parser = load_parser()
    sources, targets = (parser.parse([pair[side] for pair in pairs], pretokenized=True) for side in (0, 1))
    rows = [
        {"source": pair.source, "target": pair.target, "source_tree": str(a.tree), "target_tree": str(b.tree)}
        | {"exemplar": "", "exemplar_tree": ""}
        for pair, a, b in zip(pairs, sources, targets, strict=True)
    ]
    shipped = load_recipe("shipped", [f"base_model={BASE}", "mix=[]", "other_height_share=0"]).scpg
    trainers = {
        "stock Seq2SeqTrainer, fp32, the paper's format": None,
        "scpg, the paper's format": shipped.model_copy(update={"format": "target_based"}),
        "scpg, the compact format, without int8": shipped.model_copy(update={"int8": False}),
        "scpg, the compact format": shipped,
    }
    rates = {}
    for name, settings in trainers.items():
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            rates[name] = process.submit(rate, rows, settings).result()
    for name, found in rates.items():
        print(f"{name}: {found:.1f} examples a second, {found / next(iter(rates.values())):.1f}x")


if __name__ == "__main__":
    main()
