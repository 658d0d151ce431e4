"""What a task returns."""

from typing import NamedTuple


class Example(NamedTuple):
    input: str
    target: str
