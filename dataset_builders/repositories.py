"""Datasets as folders of Parquet with a card: write one from its parts, and open one."""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import datasets
import pyarrow as pa
import pyarrow.parquet as pq

from corpus_files import SPLITS
from dataset_builders.parsed import ParsedCorpus
from dataset_builders.storage import read_batch, write_batches
from dataset_builders.views import COLUMNS, View
from model_cards import ConfigRecord, DatasetRecord
from syntax_trees import InputError

_FILE_BYTES = 500_000_000


def _part(parsed: ParsedCorpus, view: View, config: str, shard: int) -> Path:
    return parsed.folder / view.name / config / f"{shard}.arrow"


def write_parts(parsed: ParsedCorpus, job: tuple[View, int]) -> tuple[str, int]:
    """Write the parts that one shard still lacks: one for each config, with a batch for each split.

    Return the view's name with its number of training rows.
    """
    view, shard = job
    for name, config in view.configs.items():
        if not (path := _part(parsed, view, name, shard)).exists():
            write_batches(path, [config.batch(parsed, shard, split) for split in range(len(SPLITS))], compress=True)
    return view.name, len(read_batch(_part(parsed, view, next(iter(view.configs)), shard)))


def _write_files(batches: Iterator[pa.RecordBatch], folder: Path, split: str) -> Iterator[tuple[str, int]]:
    """Yield each file's name and its number of rows."""
    for number, first in enumerate(batches):
        path, size, rows = folder / "part", 0, 0
        folder.mkdir(exist_ok=True)
        with pq.ParquetWriter(path, first.schema, compression="zstd") as writer:
            for batch in chain([first], batches):
                writer.write_batch(batch)
                size, rows = size + batch.nbytes, rows + len(batch)
                if size >= _FILE_BYTES:
                    break
        # `load_dataset` caches a folder by the file names in its card, so they must change with the rows.
        with path.open("rb") as file:
            name = f"{split}-{number:05}-{hashlib.file_digest(file, 'sha256').hexdigest()[:16]}.parquet"
        path.rename(folder / name)
        yield name, rows


def join_parts(parsed: ParsedCorpus, view: View, folder: Path) -> dict[str, ConfigRecord]:
    """Write the Parquet files. A split without rows is left out, and so is a config."""
    records = {}
    for name, config in view.configs.items():
        record = ConfigRecord(summary=config.summary, columns={column: COLUMNS[column] for column in config.columns})
        for number, split in enumerate(SPLITS):
            batches = (read_batch(_part(parsed, view, name, shard), number) for shard in view.shards(parsed))
            if files := dict(_write_files(filter(len, batches), folder / name, split)):
                record.files[split], record.rows[split] = [f"{name}/{file}" for file in files], sum(files.values())
        if record.files:
            records[name] = record
    return records


def current_record(folder: Path, fingerprint: str) -> DatasetRecord | None:
    """The record of a dataset that is whole, and was made by the build with this fingerprint."""
    record = DatasetRecord.find(folder)
    return record if record and record.fingerprint == fingerprint and not record.damaged_file(folder) else None


def open_dataset(where: str | Path, columns: Sequence[str], config: str | None = None) -> datasets.DatasetDict:
    """Load a dataset's folder or Hub id, and check that it has the three splits and these columns."""
    try:
        dataset = datasets.load_dataset(str(where), config)
    except (OSError, ValueError, datasets.exceptions.DatasetsError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"cannot load the dataset {where} ({cause}); make it with `scpg build`") from error
    for split in SPLITS:
        if split not in dataset:
            raise InputError(f"{where} has no {split} split; make the dataset with `scpg build`, from more pairs")
        if missing := [name for name in columns if name not in dataset[split].column_names]:
            raise InputError(f"{where} has no column {missing[0]!r}; make the dataset with `scpg build`")
    return dataset
