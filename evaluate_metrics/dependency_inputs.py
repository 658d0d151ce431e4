"""The rows of the two metrics on dependency trees."""

from typing import Any

from evaluate_metrics.inputs import tree_pairs
from evaluate_metrics.sentence_inputs import as_trees, is_conllu
from syntax_trees.dependencies import DependencyTree, read_conllu
from syntax_trees.errors import TreeError

INPUTS = """\
- `predictions`, `references`: lists of CoNLL-U blocks, whose words may be `_`, or of sentences. A malformed or empty
  prediction scores 0; such a reference is an error.
- `parser` (default `builtin`) and `pretokenized`: how sentences are parsed. That needs scpg to be installed.
"""


def _read_block(text: str) -> DependencyTree:
    trees = list(read_conllu(text))
    if len(trees) != 1 or not trees[0]:
        raise TreeError(f"line 1: {sum(map(bool, trees))} sentences; give one CoNLL-U block with words")
    return trees[0]


def base_relations(tree: DependencyTree) -> list[str]:
    """Relations without subtypes. spaCy and CoreNLP 3 write `ROOT` in capitals."""
    return [relation.partition(":")[0].lower() for relation in tree.relations]


def dependency_pairs(
    predictions: list[str], references: list[str], parser: Any, pretokenized: bool
) -> tuple[list[tuple[DependencyTree | None, DependencyTree]], str]:
    """Each row's trees, with `None` for a malformed prediction, and the parser's name."""
    predictions, references, name = as_trees(
        predictions, references, is_conllu, lambda parse: parse.dependencies.to_conllu(), parser, pretokenized
    )
    return list(tree_pairs(predictions, references, _read_block)), name
