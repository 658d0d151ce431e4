"""Paraphrase a column of a `Dataset`."""

import warnings
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import uuid4

import pyarrow as pa
from datasets import Dataset, Features, List, Value

from corpus_files.rows import name_key
from scpg.paraphrasing.asking import Options, Request, Several
from scpg.paraphrasing.columns import FIGURES, SHAPE_COLUMNS, Added, request_of
from scpg.paraphrasing.journal import Requests, journal
from syntax_trees import InputError

if TYPE_CHECKING:
    from scpg.paraphrasing.paraphraser import Paraphraser

_TEXT, _NUMBER = Value("string"), Value("float64")
_CANDIDATE = {"text": _TEXT, "score": _NUMBER, "log_probability": _NUMBER, "ted": Value("int64"), "meaning": _NUMBER}
_CANDIDATE |= {"flags": List(_TEXT), "shape": _TEXT, "template": _TEXT}
_FEATURES = {"candidates": List(_CANDIDATE)} | {f"paraphrase_{name}": _CANDIDATE[name] for name in FIGURES}


def augment(
    paraphraser: "Paraphraser",
    dataset: Dataset,
    column: str = "source",
    *,
    like: Several = None,
    template: Several = None,
    shape: Several = None,
    n: int | None = None,
    keep: Several = None,
    beams: int | None = None,
    rank: bool = True,
    pretokenized: bool = False,
    explode: bool = False,
    drop_flagged: bool = False,
    row_shapes: bool = True,
    work_folder: str | Path | None = None,
) -> Dataset:
    """The rows in order, with their columns and those that `scpg paraphrase --input` adds.

    A call that is stopped resumes from `work_folder`, which by default is in the user's cache.
    """
    if not isinstance(dataset, Dataset):
        raise InputError(f"expected a Dataset, got {type(dataset).__name__}; give one split, such as data['train']")
    if column not in dataset.column_names:
        raise InputError(f"no column {column!r}; choose from {', '.join(dataset.column_names)}")
    options, default = Options(n, beams, rank, pretokenized, keep, drop_flagged), Request("", like, template, shape)
    default.shapes(pretokenized)
    needed = [
        name for name in dataset.column_names if name == column or (row_shapes and name_key(name) in SHAPE_COLUMNS)
    ]
    added, rows = Added(explode), dataset.with_format(None).select_columns(needed)

    def read() -> Iterator[Request]:
        return (request_of(row.pop(column), row, default) for row in rows)

    kept = dataset.rename_columns({name: added.new_name(name, dataset.column_names) for name in dataset.column_names})
    features, failed = Features({name: _FEATURES.get(name, _TEXT) for name in added.names}), list[str]()
    with journal(paraphraser, Requests(read), options, work_folder) as entries:
        numbered = enumerate(entries)

        def extended(batch: pa.Table) -> pa.Table:
            places, cells = list[int](), list[dict]()
            for place, (number, entry) in enumerate(islice(numbered, len(batch))):
                failed.extend([f"row {number}: {entry['error']}"] if "error" in entry else [])
                own = added.cells(entry)
                places, cells = places + [place] * len(own), cells + own
            new, old = pa.Table.from_pylist(cells, features.arrow_schema), batch.take(pa.array(places, pa.int64()))
            return pa.table([*old.columns, *new.columns], [*old.column_names, *new.column_names])

        result = kept.with_format("arrow").map(
            extended, batched=True, features=Features(kept.features | features), new_fingerprint=uuid4().hex[:16]
        )
    if failed:
        warnings.warn(f"{len(failed):,} of {len(dataset):,} rows failed; the first is {failed[0]}", stacklevel=3)
    return result.with_format(None)
