"""Which folders of a run become repositories, and which of their files go."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from model_cards import CARD_FILE, RECORD_FILE, Record
from model_cards.snippets import with_id
from syntax_trees import InputError

_REPO_TYPES = {"dataset": "dataset", "model": "model", "metric": "space"}
_SHOW_USAGE = (CARD_FILE, "index.html")
_STAND_ALONE = ("dsmt-t5", "ckpara")


def origin(fields: dict[str, Any]) -> str:
    """What the artefact with this record was made from."""
    return str(fields.get("source") or ", ".join(map(str, fields.get("corpora") or ())))


@dataclass(frozen=True)
class Repository:
    folder: Path
    record: Record
    name: str

    @property
    def repo_type(self) -> str:
        return _REPO_TYPES[self.record.kind]

    @property
    def model_type(self) -> str:
        try:
            return str(json.loads((self.folder / "config.json").read_bytes())["model_type"])
        except (OSError, ValueError, KeyError, TypeError):
            raise InputError(f"{self.folder / 'config.json'} is damaged; make the model again") from None

    @property
    def fields(self) -> dict[str, Any]:
        """Its whole record."""
        return dict(json.loads((self.folder / RECORD_FILE).read_bytes()))

    def check(self) -> None:
        if self.record.kind == "metric" and self.name != self.record.name:
            raise InputError(
                f"{self.folder}: `evaluate` finds a metric by its name; call the folder {self.record.name}"
            )
        inside = self.folder.resolve()
        for name in (CARD_FILE, *self.record.files):
            if not (self.folder / name).resolve().is_relative_to(inside):
                raise InputError(f"{self.folder / name} lies outside its folder; put the file itself there")
        if damaged := self.record.damaged_file(self.folder):
            raise InputError(f"{damaged} is missing or damaged; repeat the command that made it")

    def files(self, repo_id: str) -> dict[str, Path | bytes]:
        """Only what the record lists, so nothing that was put beside it. A card keeps its owner's edits."""
        files: dict[str, Path | bytes] = {}
        for name in (CARD_FILE, RECORD_FILE, *self.record.files):
            path = self.folder / name
            text = path.read_text(encoding="utf-8", errors="replace") if name in _SHOW_USAGE else None
            files[name] = path if text is None else with_id(text, self.record.name, repo_id).encode()
        return files


def repositories_in(out: Path) -> Iterator[Repository]:
    """`out` is a run's folder, or one artefact in it. A parser does not stand alone, and is left out."""
    if not out.is_dir():
        raise InputError(f"{out} is no folder; give the --out of `scpg run`")
    for folder in [out] if (out / RECORD_FILE).is_file() else sorted(out.glob("[!.]*/")):
        if record := Record.find(folder):
            found = Repository(folder, record, folder.resolve().name)
            if record.kind != "model" or found.model_type in _STAND_ALONE:
                yield found
