"""Shapes that have a name, and which of them fit a sentence."""

import re
from typing import NamedTuple

from syntax_parsers import Parse, split_words
from syntax_trees import InputError


class NamedShape(NamedTuple):
    name: str
    exemplar: str
    fits: str = ""
    """The traits of the sentences that it is offered for unasked. `-` marks one that they must lack."""

    def written(self, pretokenized: bool) -> str:
        return " ".join(split_words(self.exemplar)) if pretokenized else self.exemplar


# The commoner constructions come first, and are offered first.
SHAPES = (
    NamedShape("request", "Could you open the hatch?", "command"),
    NamedShape("fronted-clause", "When the whistle blew, the sailors went ashore.", "advcl -fronted -question"),
    NamedShape("trailing-clause", "The sailors went ashore when the whistle blew.", "advcl fronted"),
    NamedShape("passive", "The hatch was opened by the sailors.", "statement obj -passive -have"),
    NamedShape("active", "The sailors opened the hatch.", "statement passive"),
    NamedShape("fronted-phrase", "At dawn, the sailors opened the hatch.", "obl -fronted -question"),
    NamedShape("wish", "I'd like you to open the hatch.", "command"),
    NamedShape("command", "Open the hatch.", "request"),
    NamedShape("advice", "You should open the hatch.", "command"),
    NamedShape("existential", "There is a hatch in the deck.", "fragment"),
    NamedShape("statement", "The hatch is rusty.", "fragment"),
    NamedShape("cleft", "It was the sailors who opened the hatch.", "statement -cop"),
    NamedShape("pseudo-cleft", "What the sailors opened was the hatch.", "statement"),
    NamedShape("coordination", "The whistle blew, so the sailors went ashore.", "statement advcl"),
    NamedShape("extraposition", "It is hard to open the hatch.", "statement csubj"),
    NamedShape("exclamation", "How rusty the hatch is!", "statement cop"),
    NamedShape("indirect-question", "I'd like to know where the hatch is.", "question -request"),
    NamedShape("question", "Did the sailors open the hatch?"),
)

_OLDER_RELATIONS = {"dobj": "obj", "nmod": "obl", "nsubjpass": "passive", "nsubj:pass": "passive"}
_REQUEST = re.compile(r"(?:can|could|would|will) you\b")


def named_shape(name: str) -> NamedShape:
    key = re.sub(r"[\s_]+", "-", name.strip().lower())
    if found := next((shape for shape in SHAPES if shape.name == key), None):
        return found
    raise InputError(f"no shape is called {name[:40]!r}; choose from {', '.join(shape.name for shape in SHAPES)}")


def _traits(parse: Parse) -> set[str]:
    """The kind of sentence, and the relations under its root."""
    arcs, (top, *_) = parse.dependencies, parse.tree.children
    root, parts = arcs.heads.index(0), [node.label for node in top.children]
    under_root = (relation for head, relation in zip(arcs.heads, arcs.relations, strict=True) if head == root + 1)
    traits = {_OLDER_RELATIONS.get(relation, relation.partition(":")[0]) for relation in under_root}
    is_question = top.label in ("SQ", "SBARQ") or arcs.tokens[-1] == "?"
    has_verb = top.label in ("S", "SINV") and "VP" in parts
    has_subject = bool(traits & {"nsubj", "csubj", "passive", "expl"})
    traits.add("question" if is_question else ("statement" if has_subject else "command") if has_verb else "fragment")
    tests = {
        "fronted": parts[:1] in (["SBAR"], ["PP"]) and "," in parts,
        "have": arcs.tokens[root].lower() in ("have", "has", "had"),
        "request": _REQUEST.match(" ".join(arcs.tokens).lower()),
    }
    return traits | {trait for trait, holds in tests.items() if holds}


def fitting_shapes(parse: Parse) -> list[NamedShape]:
    """A statement is not offered as a question, which would change its meaning."""
    traits = _traits(parse)
    return [
        shape
        for shape in SHAPES
        if shape.fits and all((trait.lstrip("-") in traits) != (trait[0] == "-") for trait in shape.fits.split())
    ]
