"""What is asked of a model that writes candidates."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from dsmt_t5.generation import Candidate
from syntax_trees import DependencyTree, Tree


class Order(NamedTuple):
    """One sentence and one shape, as the model gets them."""

    source: str
    form: str | Tree | DependencyTree
    pretokenized: bool


class Writer(Protocol):
    engine_name: str
    beams: int
    height: int
    """How many levels of an exemplar's tree make its template."""
    takes_templates: bool
    chooses_shapes: bool
    """Whether it can write with the empty exemplar."""

    def cannot_write(self, text: str) -> bool: ...

    def prompt(self, order: Order) -> Any:
        """What `write` takes. An order that it cannot do is an `InputError`."""

    def write(self, orders: Sequence[Order], prompts: Sequence[Any], beams: int) -> list[list[Candidate]]:
        """The orders are all `pretokenized`, or none is."""
