"""Write the datasets as folders of Parquet with a card, and open such folders."""

import hashlib
import json
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import datasets
import pyarrow.parquet as pq

from dataset_builders.builders import ScpgPairs, ScpgTriplets
from dataset_builders.pairs import Corpus
from dataset_builders.settings import DataSettings
from dataset_builders.splits import SPLITS
from model_cards import DatasetRecord, write_dataset_card
from model_kit.folders import check_replaceable, replacing
from syntax_parsers import Parser
from syntax_trees import InputError

PAIRS = ScpgPairs.NAME
TRIPLETS = ScpgTriplets.NAME
SKIPPED_FILE = "skipped-rows.jsonl"


def _is_current(builder: ScpgPairs | ScpgTriplets, folder: Path) -> bool:
    record = DatasetRecord.find(folder)
    return (
        record is not None
        and record.fingerprint == builder.fingerprint
        and all((folder / name).is_file() for name in record.files.values())
    )


def _write(builder: ScpgPairs | ScpgTriplets, out: Path, **fields: Any) -> None:
    builder.download_and_prepare()
    record = DatasetRecord(
        name=builder.NAME, summary=builder.SUMMARY, columns=builder.COLUMNS, fingerprint=builder.fingerprint, **fields
    )
    with replacing(out / builder.NAME) as folder:
        for split, rows in builder.as_dataset().items():
            path = folder / "part"
            pq.write_table(rows.data.table, path)
            # `load_dataset` caches a folder by the file names in its card, so they must change with the rows.
            name = f"{split}-{hashlib.sha256(path.read_bytes()).hexdigest()[:16]}.parquet"
            path.rename(folder / name)
            record.files[str(split)], record.rows[str(split)] = name, len(rows)
        write_dataset_card(folder, record)


def build_datasets(
    corpus: Corpus,
    parser: Parser,
    out: Path,
    settings: DataSettings | None = None,
    pretokenized: bool = False,
    seed: int = 0,
) -> list[DatasetRecord]:
    """Write `scpg-pairs` and `scpg-triplets` into `out`, unless they are there from the same input."""
    for name in (PAIRS, TRIPLETS):
        check_replaceable(out / name)
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="scpg-build-") as cache:
        pairs = ScpgPairs(corpus, parser, settings, pretokenized, seed, cache_dir=cache)
        triplets = ScpgTriplets(pairs, cache_dir=cache)
        if not all(_is_current(builder, out / builder.NAME) for builder in (pairs, triplets)):
            mined = triplets.mined  # first, so that a corpus without triplets replaces nothing
            skipped = pairs.filtered[1]
            dropped = Counter(row.reason for row in skipped)
            origin = {
                "source": corpus.name,
                "credits": corpus.credits,
                "parser": parser.signature,
                "settings": pairs.used,
            }
            (out / SKIPPED_FILE).write_text("".join(json.dumps(row._asdict()) + "\n" for row in skipped))
            _write(pairs, out, **origin, dropped=dropped)
            _write(triplets, out, **origin, dropped={**dropped, **mined.dropped}, statistics=mined.statistics)
    return [record for name in (PAIRS, TRIPLETS) if (record := DatasetRecord.find(out / name))]


def open_dataset(where: str | Path, columns: Sequence[str]) -> datasets.DatasetDict:
    """Load a dataset's folder or Hub id, and check that it has the three splits and these columns."""
    try:
        dataset = datasets.load_dataset(str(where))
    except (OSError, ValueError, datasets.exceptions.DatasetsError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"cannot load the dataset {where} ({cause}); make it with `scpg build`") from error
    for split in SPLITS:
        if split not in dataset:
            raise InputError(f"{where} has no {split} split; make the dataset with `scpg build`")
        if missing := [name for name in columns if name not in dataset[split].column_names]:
            raise InputError(f"{where} has no column {missing[0]!r}; make the dataset with `scpg build`")
    return dataset
