"""Syntactically controlled paraphrasing: the command line, the recipes, and the run that chains the steps."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scpg.paraphrasing.paraphraser import Paraphraser
    from scpg.paraphrasing.results import Paraphrase
    from syntax_trees import InputError

__all__ = ["InputError", "Paraphrase", "Paraphraser"]
__version__ = "0.1.0"

_HOMES = {
    "InputError": "syntax_trees",
    "Paraphrase": "scpg.paraphrasing.results",
    "Paraphraser": "scpg.paraphrasing.paraphraser",
}


def __getattr__(name: str) -> Any:
    """Names load on first use, so that `scpg --help` imports no torch."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
