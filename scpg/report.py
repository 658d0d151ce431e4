"""What the commands print when they end."""

import json
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from model_cards import DatasetRecord, ModelRecord

_SHOWN_OUTPUTS = 4


def _printable(text: str) -> str:
    """Users' text must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def print_datasets(records: list[DatasetRecord], out: Path) -> None:
    for record in records:
        print(f"{out / record.name}: {', '.join(f'{rows:,} {split}' for split, rows in record.rows.items())}")
    for reason, rows in records[-1].dropped.items():
        print(f"  dropped {rows:,}: {reason}")


def print_scores(record: ModelRecord) -> None:
    names = list(dict.fromkeys(name for scores in record.scores.values() for name in scores))
    if not names:
        return
    table = Table("", box=box.SIMPLE_HEAD)
    for name in names:
        table.add_column(name, justify="right")
    for system, scores in record.scores.items():
        table.add_row(system, *(f"{scores[name]:.1f}" if name in scores else "" for name in names))
    Console(markup=False, highlight=False, emoji=False).print(table)
    print(record.signature)


def print_outputs(outputs: list[dict[str, str]]) -> None:
    for row in outputs[:_SHOWN_OUTPUTS]:
        print()
        for name in ("source", "exemplar", "paraphrase"):
            print(f"{name:>12}: {_printable(row[name])}")


def print_loading_calls(dataset: Path, model: Path) -> None:
    dataset_name, model_name = (json.dumps(path.as_posix(), ensure_ascii=False) for path in (dataset, model))
    print(
        "\nLoad the results:\n\n"
        "    from datasets import load_dataset\n"
        "    from transformers import AutoModel\n"
        "    import evaluate, dsmt_t5, evaluate_metrics\n\n"
        f"    load_dataset({dataset_name})\n"
        f"    AutoModel.from_pretrained({model_name})\n"
        '    evaluate.load("bracket_f1")'
    )
