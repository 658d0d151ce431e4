"""Read a `Dataset`, a `DatasetDict` or a dataset on the Hub. No code of the dataset's is run."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from corpus_files.corpus import Corpus
from corpus_files.files import sheets_corpus
from corpus_files.records import record_table
from corpus_files.rows import Table
from syntax_trees import InputError

_HUB_ID = re.compile(r"[A-Za-z0-9][\w.-]*/[\w.-]+")


def looks_like_hub_id(name: str) -> bool:
    return bool(_HUB_ID.fullmatch(name)) and not re.search(r"\.[A-Za-z][A-Za-z0-9]{1,6}$", name)


def dataset_corpus(dataset: Any, columns: Sequence[str] = (), name: str = "a dataset") -> Corpus:
    def table(split: str, rows: Any) -> Table:
        plain = rows.with_format(None)
        return record_table(f"{name}, {split}" if split else name, lambda: enumerate(plain, 1), split)

    splits = dataset if isinstance(dataset, Mapping) else {"": dataset}
    return sheets_corpus(name, [table(str(split), rows) for split, rows in splits.items()], columns)


def hub_corpus(name: str, config: str = "", columns: Sequence[str] = ()) -> Corpus:
    import datasets

    try:
        dataset = datasets.load_dataset(name, config or None)
    except (OSError, ValueError, RuntimeError, datasets.exceptions.DatasetsError) as error:
        cause = " ".join(str(error).split())[:200]
        raise InputError(
            f"{name} is no file here, and the Hub does not give it ({cause}); give a path, or ORG/NAME[:CONFIG]"
        ) from error
    return dataset_corpus(dataset, columns, f"{name}:{config}" if config else name)
