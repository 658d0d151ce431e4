"""The text that the model reads and writes. Training and inference both call these functions."""

import re

from syntax_trees import DEFAULT_HEIGHT, ROOT, Tree, prune, write_template
from syntax_trees.labels import PHRASE_LABELS

TREE_MARK = "<tgt>"
SEPARATOR = "<sep>"
EXEMPLAR_MARK = "<like>"

_NEEDS_ESCAPE = re.compile(r"<(?=/?\w+>)|&(?=(?:amp;)*lt;)")
_ESCAPED = re.compile(r"&lt;|&amp;(?=(?:amp;)*lt;)")


def escape_marks(text: str) -> str:
    """Respell what looks like a special token, such as `</s>` or `<tgt>`, so that it stays text."""
    return _NEEDS_ESCAPE.sub(lambda match: "&lt;" if match[0] == "<" else "&amp;", text)


def tree_prompt(source: str, source_tree: Tree, shape: Tree, height: int = DEFAULT_HEIGHT) -> str:
    """The input of target-based SCPG and of SCPG/C, where `shape` is the target's tree or the exemplar's."""
    fields = (source, str(prune(source_tree, height)), write_template(shape, height, "dsmt"))
    return f" {SEPARATOR} ".join(map(escape_marks, fields))


def sentence_prompt(source: str, exemplar: str) -> str:
    """The input of SCPG/S, where the shape is given as a sentence."""
    return f"no-tree-scpg source sentence: {escape_marks(source)} template sentence: {escape_marks(exemplar)}"


def sentence_answer(target: str, exemplar_tree: Tree, height: int = DEFAULT_HEIGHT) -> str:
    """The target of SCPG/S: the paraphrase, then the exemplar's pruned tree with its words."""
    return f"{escape_marks(target)} {TREE_MARK} {escape_marks(str(prune(exemplar_tree, height)))}"


def compact_prompt(source: str, shape: Tree | str) -> str:
    """The shipped model's input. `shape` is an exemplar sentence, a template that is already cut, or empty for any.

    A template is one token a node, in pre-order. Only a phrase whose inside is left open has a closing bracket.
    """
    if isinstance(shape, str):
        return f"{escape_marks(source)} {EXEMPLAR_MARK} {escape_marks(shape)}".rstrip()
    nodes = (node for node, _ in shape.walk() if not node.is_word and node.label != ROOT)
    labels = (f"({node.label}{')' * (not node.children and node.label in PHRASE_LABELS)}" for node in nodes)
    spelt = " ".join(labels).replace('(""', "(''")  # the published templates' tag for a closing quote
    return f"{escape_marks(source)} {SEPARATOR} {escape_marks(spelt)}"


def read_answer(text: str) -> str:
    """The paraphrase in the model's decoded output."""
    return _ESCAPED.sub(lambda match: "<" if match[0] == "&lt;" else "&", text.partition(TREE_MARK)[0].strip())
