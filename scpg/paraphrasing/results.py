"""What a paraphraser returns."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any


class Flag(StrEnum):
    """A reason to distrust a result."""

    COPY = "copy"
    NAME = "name"
    NUMBER = "number"
    NEGATION = "negation"
    EXEMPLAR_WORD = "exemplar_word"
    CUT = "cut"


FLAG_TEXTS = {
    Flag.COPY: "only copies the source",
    Flag.NAME: "loses a name, a URL or the like",
    Flag.NUMBER: "loses or adds a number",
    Flag.NEGATION: "loses or adds a negation",
    Flag.EXEMPLAR_WORD: "takes a word from the exemplar",
    Flag.CUT: "ran on, and was cut",
}


@dataclass(frozen=True)
class Paraphrase:
    text: str
    score: float
    """What results are sorted by. Without ranking it is `log_probability`."""
    log_probability: float
    """The model's, for each token."""
    ted: int | None = None
    """Tree edits from its shape to `template`. Without ranking it is not parsed, and it is `None`."""
    meaning: float = 1.0
    """From 0 to 1: how well its words and the source's account for each other."""
    flags: tuple[Flag, ...] = ()
    shape: str = ""
    """The exemplar, template or named shape that it answers. Empty if the model chose."""
    template: str = ""
    """The tree that `ted` is measured against."""

    def as_dict(self) -> dict[str, Any]:
        fields = {name: round(value, 4) if isinstance(value, float) else value for name, value in asdict(self).items()}
        return fields | {"flags": list(map(str, self.flags))}

    def __str__(self) -> str:
        return self.text
