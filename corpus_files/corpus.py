"""A corpus: pairs or single sentences, and the rows that gave neither."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from syntax_trees import DependencyTree, InputError, Tree

SPLITS = ("train", "validation", "test")

_SPLIT_NAMES = dict.fromkeys(("train", "training"), "train") | dict.fromkeys(("test", "testing"), "test")
_SPLIT_NAMES |= dict.fromkeys(("validation", "valid", "val", "dev", "devel", "development", "tune"), "validation")


def split_called(name: str) -> str | None:
    """Which of `SPLITS` a usual name such as `dev` means."""
    return _SPLIT_NAMES.get(name.lower())


class Pair(NamedTuple):
    source: str
    target: str
    exemplar: str = ""
    split: str = ""
    """One of `SPLITS`, or empty where the user did not split."""
    file: str = ""
    row: int = 0


class Sentence(NamedTuple):
    """A single sentence. From a treebank it has a tree, and its text is the words with spaces between them."""

    text: str
    tree: Tree | None = None
    dependencies: DependencyTree | None = None
    split: str = ""
    file: str = ""
    row: int = 0


class Skipped(NamedTuple):
    file: str
    row: int
    reason: str
    text: str = ""


Entry = Pair | Sentence | Skipped


@dataclass(frozen=True)
class Corpus:
    """Iterate over it for its entries. Each pass reads the files anew, so that memory stays flat."""

    entries: Callable[[], Iterable[Entry]]
    has_pairs: bool
    name: str = "rows given in Python"
    notes: Sequence[str] = ()
    """What the reader decided, for the user to check."""
    credits: Sequence[str] = ()

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries())

    @classmethod
    def of(cls, rows: Iterable[Pair | Sentence | Sequence[str] | str]) -> "Corpus":
        """A corpus of sentences, or of `(source, target)` pairs, that are in memory."""
        if isinstance(rows, str):
            raise InputError("expected a list of sentences or pairs; put a single one in a list")
        entries = [_entry(row, number) for number, row in enumerate(rows, 1)]
        for entry in entries:
            if type(entry) is not type(entries[0]):
                raise InputError(f"row {entry.row}: pairs and single sentences are mixed; give one kind")
        return cls(lambda: entries, bool(entries) and isinstance(entries[0], Pair))


def _entry(row: object, number: int) -> Pair | Sentence:
    if isinstance(row, Pair | Sentence):
        if row.split not in ("", *SPLITS):
            raise InputError(f"row {number}: no split {row.split!r}; choose from {', '.join(SPLITS)}")
        return row._replace(row=row.row or number)
    if isinstance(row, str):
        return Sentence(row, row=number)
    if isinstance(row, list | tuple) and len(row) == 2 and all(isinstance(side, str) for side in row):
        return Pair(row[0], row[1], row=number)
    raise InputError(f"row {number}: expected a sentence or two of them, got {str(row)[:40]}")


def one_line(text: str) -> str:
    return " ".join(text.split())
