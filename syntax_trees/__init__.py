"""Constituency and dependency trees: read, write, prune, compare.

`syntax_trees.edit_distance` and `syntax_trees.forest` are imported by their full names, because they load numba.
"""

from syntax_trees.brackets import read_template, read_tree, read_tree_or_template, read_trees
from syntax_trees.dependencies import DependencyTree, read_conllu
from syntax_trees.errors import InputError, TreeError
from syntax_trees.pruning import DEFAULT_HEIGHT, prune, template, write_template
from syntax_trees.spans import Span, phrase_spans, tree_from_spans
from syntax_trees.tree import ROOT, Tree, Word
from syntax_trees.treebanks import load_conllu, load_treebank, normalize

__all__ = [
    "DEFAULT_HEIGHT",
    "ROOT",
    "DependencyTree",
    "InputError",
    "Span",
    "Tree",
    "TreeError",
    "Word",
    "load_conllu",
    "load_treebank",
    "normalize",
    "phrase_spans",
    "prune",
    "read_conllu",
    "read_template",
    "read_tree",
    "read_tree_or_template",
    "read_trees",
    "template",
    "tree_from_spans",
    "write_template",
]
