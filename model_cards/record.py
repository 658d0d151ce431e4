"""What was done to make an artefact, stored beside it."""

import ast
import hashlib
import json
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ValidationError

from model_cards.citations import Paper

FORMAT_VERSION = 1
RECORD_FILE, CARD_FILE = "scpg_record.json", "README.md"
PLOT_FILE = "training.svg"
CARD_FILES = (CARD_FILE, PLOT_FILE)


class RecordError(ValueError):
    """A stored record cannot be read."""


def fingerprint(*parts: object) -> str:
    """A short hash of JSON values that is the same in every process."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def sizes_in(folder: Path) -> dict[str, int]:
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.stat().st_size for path in files}


def file_hash(path: Path) -> str:
    """Empty if there is no such file."""
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def _is_whole(path: Path, size: int) -> bool:
    """Rows and weights must have their size. Users may edit the rest, so JSON and code need only parse."""
    if not path.is_file() or path.stat().st_size == size:
        return path.is_file()
    try:
        if parse := {".json": json.loads, ".py": ast.parse}.get(path.suffix):
            parse(path.read_bytes())  # type: ignore[operator]
    except (ValueError, SyntaxError):
        return False
    return path.stat().st_size > 0 and path.suffix not in (".parquet", ".safetensors")


class Record(BaseModel):
    format_version: int = FORMAT_VERSION
    kind: Literal["dataset", "model", "metric"]
    name: str
    summary: str
    papers: list[Paper] = []
    files: dict[str, int] = {}
    """The size of each file that scpg wrote beside the card."""
    card_hash: str = ""
    fingerprint: str = ""
    """A hash of the inputs and settings. A step whose fingerprint is unchanged is not run again."""

    def damaged_file(self, folder: Path) -> Path | None:
        """A file that is missing or cut short. The card and its plot come last."""
        sizes = {CARD_FILE: 0, **self.files}
        names = sorted(sizes, key=lambda name: name in CARD_FILES)
        return next((folder / name for name in names if not _is_whole(folder / name, sizes[name])), None)

    def has_edited_card(self, folder: Path) -> bool:
        return file_hash(folder / CARD_FILE) not in ("", self.card_hash)

    def save(self, folder: Path) -> None:
        self.card_hash = file_hash(folder / CARD_FILE)
        self.files = {name: size for name, size in sizes_in(folder).items() if name not in (RECORD_FILE, CARD_FILE)}
        partial = folder / f"{RECORD_FILE}.part"
        partial.write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")
        partial.replace(folder / RECORD_FILE)

    @classmethod
    def find(cls, folder: Path) -> Self | None:
        """The record in a folder, or `None` if it has none."""
        path = folder / RECORD_FILE
        if not path.is_file():
            return None
        try:
            fields = json.loads(path.read_bytes())
            version = fields["format_version"]
            if version <= FORMAT_VERSION:
                return cls.model_validate(fields)
        except (ValidationError, ValueError, KeyError, TypeError) as error:
            raise RecordError(f"{path} is damaged; delete {folder} to have it made again") from error
        raise RecordError(f"{path} has format {version}, and this scpg reads up to {FORMAT_VERSION}; upgrade scpg")


class ConfigRecord(BaseModel):
    summary: str
    columns: dict[str, str]
    files: dict[str, list[str]] = {}
    rows: dict[str, int] = {}


class DatasetRecord(Record):
    kind: Literal["dataset"] = "dataset"
    configs: dict[str, ConfigRecord]
    """The first is the default."""
    source: str
    notes: list[str] = []
    credits: list[str] = []
    parser: str
    settings: dict[str, Any]
    dropped: dict[str, int] = {}
    overlap: dict[str, dict[str, int]] = {}
    """For each two splits, how many rows they share."""
    exemplars: dict[str, dict[str, float]] = {}
    """For each set of exemplars, how close they are to their targets."""

    @property
    def rows(self) -> dict[str, int]:
        return next(iter(self.configs.values())).rows


class ModelRecord(Record):
    kind: Literal["model"] = "model"
    task: str = "text-generation"
    """The Hub's name for what it is scored on."""
    base_model: str
    first_base: str = ""
    """Where the chain of base models that scpg trained began."""
    usage: str
    limits: str
    corpora: list[str] = []
    """What this training read."""
    seen_before: list[str] = []
    """What the base model had read in earlier trainings by scpg."""
    credits: list[str] = []
    settings: dict[str, Any]
    examples: int
    hardware: str
    seconds: float
    scores: dict[str, dict[str, float]] = {}
    """For each row of the card's table, its scores by name."""
    signature: str = ""
    outputs_hash: str = ""
    """Of the file beside the model that holds its scored outputs."""
    curves: dict[str, list[tuple[int, float]]] = {}
    """Losses and validation scores, by step."""

    @property
    def head_start(self) -> str:
        """Stands beside the scores, since test rows may be among what the base model has seen."""
        seen = ", ".join(self.seen_before)
        return f"It started from {self.base_model}, which had already seen: {seen}." if seen else ""


class MetricRecord(Record):
    kind: Literal["metric"] = "metric"
    inputs: str
    usage: str
