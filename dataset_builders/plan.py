"""The first step of a build: what it found in the corpus, and the unparsed shards that it writes."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path
from typing import Any, Self

import pyarrow as pa
from pydantic import BaseModel

from corpus_files import Skipped
from dataset_builders.corpus_filter import filter_reason
from dataset_builders.settings import PRETRAINING, DataSettings
from dataset_builders.storage import MAKES_TASKS, SENTENCES, text_key, write_batches
from syntax_parsers import words_of
from syntax_trees import InputError

SKIPPED_FILE = "skipped-rows.jsonl"

_SHOWN_CHARACTERS = 300
_NO_LETTER = re.compile(r"[\W_]+")


class Plan(BaseModel):
    sentences: int = 0
    pairs: int = 0
    has_own_trees: bool = False
    has_own_dependencies: bool = False
    own_splits: list[str] = []
    dropped: dict[str, int] = {}
    filtered: dict[str, int] = {}
    """The sentences that make no tasks."""
    overlap: dict[str, dict[str, int]] = {}


def sentence_key(text: str) -> str:
    """Sentences count as the same when their letters and digits are."""
    return _NO_LETTER.sub("", text.lower())


def left_out_line(dataset: str, reason: str, text: str) -> str:
    """The entry of `SKIPPED_FILE` for a row that only one dataset lacks."""
    return json.dumps({"dataset": dataset, "reason": reason, "text": text[:_SHOWN_CHARACTERS]}) + "\n"


def unparsed_shard(folder: Path, number: int) -> Path:
    return folder / "unparsed" / f"{number}.arrow"


class Planner(ExitStack):
    """What planning for pairs and for sentences share. Sorting happens on disk, in `database`."""

    def __init__(self, folder: Path, settings: DataSettings, pretokenized: bool, seed: int) -> None:
        super().__init__()
        self.folder, self.settings, self.pretokenized, self.seed = folder, settings, pretokenized, seed
        self.plan = Plan()
        self.first_skipped: Skipped | None = None

    def __enter__(self) -> Self:
        super().__enter__()
        self.folder.mkdir(parents=True, exist_ok=True)
        self._skipped = self.enter_context((self.folder / SKIPPED_FILE).open("w", encoding="utf-8"))
        self.database = self.enter_context(closing(sqlite3.connect("")))  # a temporary file that no kill leaves behind
        return self

    def draw(self, text: str) -> int:
        """A seeded random number that sentences share when they count as the same."""
        return text_key(f"{self.seed} {sentence_key(text)}")

    def flaw(self, text: str, pretokenized: bool) -> str | None:
        if len(text) > self.settings.max_words:  # a shorter one cannot have too many words
            try:
                words_of(text, pretokenized, self.settings.max_words)
            except InputError:
                return "too long"
        return None if any(map(str.isalnum, text)) else "no letter or digit"

    def skip(self, row: Skipped) -> None:
        row = row._replace(file=Path(row.file).name, text=row.text[:_SHOWN_CHARACTERS])
        self.first_skipped = self.first_skipped or row
        self.plan.dropped[row.reason] = self.plan.dropped.get(row.reason, 0) + 1
        self._skipped.write(json.dumps(row._asdict()) + "\n")

    def write_shards(self, sentences: Iterable[dict[str, Any]]) -> None:
        """Write rows of `SENTENCES`, which come in the order of their `text_key`, and apply the corpus filter."""
        filtered: Counter[str] = Counter()

        def marked() -> Iterator[dict[str, Any]]:
            for row in sentences:
                if row["roles"] and self.settings.wants(PRETRAINING):
                    pretokenized = self.pretokenized or bool(row.get("tree") or row.get("heads"))
                    if reason := filter_reason(words_of(row["text"], pretokenized), self.settings):
                        filtered[reason] += 1
                        self._skipped.write(left_out_line(PRETRAINING, reason, row["text"]))
                    else:
                        row["roles"] |= MAKES_TASKS
                yield row

        rows = marked()
        for number, shard in enumerate(iter(lambda: list(islice(rows, self.settings.shard_rows)), [])):
            write_batches(unparsed_shard(self.folder, number), [pa.RecordBatch.from_pylist(shard, SENTENCES)], True)
            self.plan.sentences += len(shard)
        self.plan.filtered = dict(filtered.most_common())
