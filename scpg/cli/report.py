"""What the commands print when they end."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from dataset_builders import Built
from dataset_builders.plan import SKIPPED_FILE
from model_cards import ModelRecord
from scpg.scoring.tables import Table, as_terminal, number
from syntax_trees.text_files import printable

if TYPE_CHECKING:
    from scpg.steps import Finished

_SHOWN_OUTPUTS = 4


def print_datasets(built: Built, out: Path) -> None:
    """Each remark stands once, under the first dataset that it concerns."""
    said = set()
    for record in built.records.values():
        print(f"{out / record.name}: {', '.join(f'{rows:,} {split}' for split, rows in record.rows.items())}")
        remarks = [
            *record.notes,
            *(f"Dropped {rows:,}: {reason}." for reason, rows in record.dropped.items()),
            *(
                f"Overlap, {splits}: {', '.join(f'{rows:,} rows with a {kind}' for kind, rows in counts.items())}."
                for splits, counts in record.overlap.items()
                if any(counts.values())
            ),
        ]
        for remark in (remark for remark in remarks if remark not in said):
            said.add(remark)
            print(f"  {printable(remark)}")
    for reason in built.left_out.values():
        print(f"Not written: {reason}.")
    for name in built.foreign:
        print(f"{out / name} is from a build with other rows or splits; build it again before you use it with these.")
    if (skipped := out / SKIPPED_FILE).is_file() and skipped.stat().st_size:
        print(f"The skipped rows are listed in {skipped}")


def print_scores(record: ModelRecord) -> None:
    names = list(dict.fromkeys(name for scores in record.scores.values() for name in scores))
    if not names:
        return
    rows = [[system, *(number(scores.get(name), 1) for name in names)] for system, scores in record.scores.items()]
    print(
        "\n"
        + as_terminal([Table("Scores", ["", *names], rows)], list(filter(None, [record.signature, record.head_start])))
    )


def print_model(finished: "Finished", out: Path) -> None:
    print_scores(finished.record)
    for row in finished.outputs[:_SHOWN_OUTPUTS]:
        print()
        for name in (name for name in row if name != "target"):
            print(f"{name:>12}: {printable(row[name])}")
    print(f"\nThe model is in {out / finished.record.name}")


def print_loading_calls(dataset: Path, model: Path) -> None:
    dataset_name, model_name = (json.dumps(path.as_posix(), ensure_ascii=False) for path in (dataset, model))
    print(
        "\nLoad the results:\n\n"
        "    from datasets import load_dataset\n"
        "    from transformers import AutoModel\n"
        "    import evaluate, dsmt_t5, ckpara_model, evaluate_metrics\n\n"
        f"    load_dataset({dataset_name})\n"
        f"    AutoModel.from_pretrained({model_name})\n"
        '    evaluate.load("bracket_f1")'
    )
