"""Check what a user asks for. Nothing here loads a model, so a mistake is refused at once."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scpg.paraphrasing.shapes import named_shape
from syntax_parsers import words_of
from syntax_trees import DependencyTree, InputError, Tree, TreeError, read_conllu, read_tree_or_template

MAX_TEXT_CHARACTERS = 20_000
MAX_TEMPLATE_CHARACTERS = 10_000
MAX_SHAPES = 20
MAX_RESULTS = 50

Several = str | Sequence[str] | None


class Shape(NamedTuple):
    label: str
    """As the user gave it."""
    form: str | Tree | DependencyTree
    """An exemplar or a template. The empty exemplar leaves the shape to the model."""


@dataclass(frozen=True)
class Options:
    n: int | None = None
    """How many results at most. By default one for each shape that is given."""
    beams: int | None = None
    rank: bool = True
    pretokenized: bool = False
    keep: Several = None
    """Regular expressions. What they match comes through whole."""
    drop_flagged: bool = False
    """Whether to choose only among the candidates without a flag. There may then be no result."""

    def __post_init__(self) -> None:
        for name, count in (("n", self.n), ("beams", self.beams)):
            if count is not None and not (isinstance(count, int) and 1 <= count <= MAX_RESULTS):
                raise InputError(f"{name} is {count!r}; give a whole number from 1 to {MAX_RESULTS}")
        self.patterns()

    def patterns(self) -> list[re.Pattern[str]]:
        try:
            return [re.compile(pattern) for pattern in _each(self.keep, "keep")]
        except re.error as error:
            raise InputError(f"keep: {error.pattern!r} is no regular expression ({error}); mend it") from None


def _each(given: Several, name: str) -> list[str]:
    items = list(given) if isinstance(given, list | tuple) else [] if given is None else [given]
    if wrong := [item for item in items if not isinstance(item, str)]:
        raise InputError(f"{name}: expected text or a list of texts, got {type(wrong[0]).__name__}")
    return list(dict.fromkeys(item for item in items if isinstance(item, str) and item.strip()))


def _template(text: str) -> Tree | DependencyTree:
    if len(text) > MAX_TEMPLATE_CHARACTERS:
        raise InputError(f"the template is over {MAX_TEMPLATE_CHARACTERS:,} characters; give one sentence's")
    try:
        if not re.match(r"\s*[#\d]", text):
            return read_tree_or_template(text)
        first, *more = read_conllu(text)
    except TreeError as error:
        raise TreeError(f"template, {str(error).removeprefix('line 1, ')}") from None
    if more or not first:
        raise TreeError(f"the template has {len(more) + bool(first)} sentences; give one CoNLL-U block")
    return first


def check_text(text: object, what: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"{what}: expected text, got {type(text).__name__}")
    if not text.strip():
        raise InputError(f"{what} is blank; give a sentence")
    if len(text) > MAX_TEXT_CHARACTERS:
        raise InputError(f"{what} has {len(text):,} characters, and the limit is {MAX_TEXT_CHARACTERS:,}; split it")
    if re.search("[\ud800-\udfff]", text):
        raise InputError(f"{what} holds bytes that are not valid text; give it as UTF-8")
    return text


@dataclass(frozen=True)
class Request:
    """A text and the shapes that it should take. With no shape they are chosen for it."""

    text: str
    like: Several = None
    template: Several = None
    shape: Several = None

    @property
    def is_one_sentence(self) -> bool:
        """An exemplar or a template describes one sentence, so its text is not split."""
        return bool(_each(self.like, "like") or _each(self.template, "template"))

    def shapes(self, pretokenized: bool = False) -> list[Shape]:
        exemplars, templates, names = (_each(getattr(self, name), name) for name in ("like", "template", "shape"))
        if len(exemplars + templates + names) > MAX_SHAPES:
            raise InputError(f"{len(exemplars + templates + names)} shapes, and the limit is {MAX_SHAPES}; give fewer")
        for exemplar in exemplars:
            words_of(check_text(exemplar, "the exemplar"), pretokenized)
        return [
            *(Shape(exemplar, exemplar.strip()) for exemplar in exemplars),
            *(Shape(template, _template(check_text(template, "the template"))) for template in templates),
            *(Shape(each.name, each.written(pretokenized)) for each in map(named_shape, names)),
        ]
