"""What the commands print when they end."""

import json
from pathlib import Path

from model_cards import DatasetRecord, ModelRecord
from scpg.scoring.tables import Table, as_terminal, number, printable

_SHOWN_OUTPUTS = 4


def print_datasets(records: list[DatasetRecord], out: Path) -> None:
    for record in records:
        print(f"{out / record.name}: {', '.join(f'{rows:,} {split}' for split, rows in record.rows.items())}")
    for reason, rows in records[-1].dropped.items():
        print(f"  dropped {rows:,}: {reason}")


def print_scores(record: ModelRecord) -> None:
    names = list(dict.fromkeys(name for scores in record.scores.values() for name in scores))
    if not names:
        return
    rows = [[system, *(number(scores.get(name), 1) for name in names)] for system, scores in record.scores.items()]
    print("\n" + as_terminal([Table("Scores", ["", *names], rows)], [record.signature]))


def print_outputs(outputs: list[dict[str, str]]) -> None:
    for row in outputs[:_SHOWN_OUTPUTS]:
        print()
        for name in ("source", "exemplar", "paraphrase"):
            print(f"{name:>12}: {printable(row[name])}")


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
