"""The columns that bulk work reads from a row, and those that it adds."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from corpus_files.rows import name_key
from scpg.paraphrasing.asking import Request

SHAPE_COLUMNS = {"exemplar": "like", "template": "template", "shape": "shape"}
FIGURES = ("score", "ted", "meaning", "flags", "shape")
ERROR = "paraphrase_error"


def request_of(text: Any, row: Mapping[str, Any], default: Request) -> Request:
    """`row` holds the other cells. Without a shape of its own it takes the shapes of `default`."""
    own = {SHAPE_COLUMNS[key]: cell for name, cell in row.items() if (key := name_key(name)) in SHAPE_COLUMNS and cell}
    has_own = any(not isinstance(cell, str) or cell.strip() for cell in own.values())
    return Request(text or "", **own) if has_own else replace(default, text=text or "")


@dataclass(frozen=True)
class Added:
    explode: bool = False
    """Whether each paraphrase gets a row of its own."""

    @property
    def names(self) -> list[str]:
        return ["paraphrase", *([f"paraphrase_{name}" for name in FIGURES] if self.explode else ["candidates", ERROR])]

    def new_name(self, name: str, others: Collection[str]) -> str:
        """A user's column that has the name of an added one is kept under another."""
        if name not in self.names:
            return name
        while name in self.names or name in others:
            name = f"input_{name}"
        return name

    def cells(self, entry: Mapping[str, Any]) -> list[dict[str, Any]]:
        """The added cells of each row that comes from one row's entry."""
        kept = entry["candidates"]
        if self.explode:
            return [dict(zip(self.names, map(each.get, ("text", *FIGURES)), strict=True)) for each in kept]
        return [{"paraphrase": kept[0]["text"] if kept else None, "candidates": kept, ERROR: entry.get("error")}]
