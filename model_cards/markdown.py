"""Markdown in which users' text stays text."""

import re
from collections.abc import Iterable, Mapping

_MARKUP = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")


def markdown_text(value: object) -> str:
    """Show a value as it is, whatever Markdown or HTML it holds."""
    plain = f"{value:.2f}" if isinstance(value, float) and abs(value) >= 1 else str(value)
    return _MARKUP.sub(r"\\\g<0>", " ".join(plain.split()))


def markdown_table(header: list[str], rows: Iterable[Iterable[object]]) -> str:
    lines = [f"| {' | '.join(map(markdown_text, row))} |" for row in rows]
    head = [f"| {' | '.join(map(markdown_text, header))} |", "|---" * len(header) + "|"]
    return "\n".join([*head, *lines]) if lines else ""


def markdown_grid(rows: Mapping[str, Mapping[str, object]], corner: str = "") -> str:
    names = list(dict.fromkeys(name for cells in rows.values() for name in cells))
    return markdown_table([corner, *names], [[row, *(rows[row].get(name, "") for name in names)] for row in rows])


def markdown_list(items: Iterable[str]) -> str:
    return "\n".join(f"- {markdown_text(item)}" for item in items)


def fenced(code: str, language: str = "python") -> str:
    return f"```{language}\n{code.strip()}\n```" if code.strip() else ""
