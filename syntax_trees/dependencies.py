"""Dependency trees and their CoNLL-U form."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from syntax_trees.errors import TreeError

_RANGE_OR_EMPTY_NODE = re.compile(r"\d+[-.]\d+")


@dataclass(frozen=True)
class DependencyTree:
    """Words with 1-based heads (0 for the root), relations and Penn tags. No words is a blank row."""

    tokens: tuple[str, ...] = ()
    heads: tuple[int, ...] = ()
    relations: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        size = len(self.tokens)
        if not size == len(self.heads) == len(self.relations) == len(self.tags):
            raise TreeError("every word needs one head, one relation and one tag")
        for word, head in enumerate(self.heads, 1):
            if not 0 <= head <= size:
                raise TreeError(f"word {word} has head {head}, but there are {size} words")
        if size and self.heads.count(0) != 1:
            raise TreeError(f"{self.heads.count(0)} words have head 0; exactly one must")
        self.depths()

    def __len__(self) -> int:
        return len(self.tokens)

    def depths(self) -> list[int]:
        """Each word's level; the root word has 1."""
        known = {0: 0}
        for word in range(1, len(self) + 1):
            path: dict[int, None] = {}
            while word not in known:
                if word in path:
                    raise TreeError(f"word {word} is its own ancestor")
                path[word] = None
                word = self.heads[word - 1]
            for depth, below in enumerate(reversed(path), known[word] + 1):
                known[below] = depth
        return [known[word] for word in range(1, len(self) + 1)]

    def to_conllu(self) -> str:
        """One block, without the blank line that follows it in a file. Penn tags go in XPOS."""
        rows = zip(self.tokens, self.tags, self.heads, self.relations, strict=True)
        return "\n".join(
            f"{number}\t{token}\t_\t_\t{tag}\t_\t{head}\t{relation}\t_\t_"
            for number, (token, tag, head, relation) in enumerate(rows, 1)
        )


def _read_block(block: list[tuple[int, str]]) -> DependencyTree:
    words: list[tuple[str, int, str, str]] = []
    for number, line in block:
        if line.startswith("#"):
            continue
        cells = [cell.strip(" ") for cell in line.split("\t")] if "\t" in line else line.split()
        if len(cells) != 10:
            raise TreeError(f"line {number}: {len(cells)} columns; CoNLL-U has 10, separated by tabs")
        if _RANGE_OR_EMPTY_NODE.fullmatch(cells[0]):
            continue
        if cells[0] != str(len(words) + 1):
            raise TreeError(
                f"line {number}: the id is {cells[0][:20]!r}, not {len(words) + 1};"
                " number words from 1 and leave a blank line between sentences"
            )
        if not (cells[6].isdecimal() and len(cells[6]) < 10):
            raise TreeError(f"line {number}: the head {cells[6][:20]!r} is not a word's number")
        words.append((cells[1], int(cells[6]), cells[7], cells[4]))
    try:
        return DependencyTree(*zip(*words, strict=True))
    except TreeError as error:
        raise TreeError(f"line {block[0][0]}: in the sentence that starts here, {error}") from None


def read_conllu(lines: Iterable[str] | str) -> Iterator[DependencyTree]:
    """Read each block's words. Ranges and empty nodes are skipped; comments alone are an empty tree."""
    block: list[tuple[int, str]] = []
    for number, line in enumerate(lines.split("\n") if isinstance(lines, str) else lines, 1):
        if line.strip():
            block.append((number, line.strip()))
        elif block:
            yield _read_block(block)
            block = []
    if block:
        yield _read_block(block)
