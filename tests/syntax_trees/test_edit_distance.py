import pytest
import zss
from hypothesis import given

from syntax_trees import InputError, Tree
from syntax_trees.edit_distance import MAX_NODES, edit_distance
from tests.support import trees


@given(trees, trees)
def test_equals_zss(a, b):
    expected = zss.simple_distance(
        a, b, lambda node: list(node.children), lambda node: node.label, lambda x, y: int(x != y)
    )
    assert edit_distance(a, b) == edit_distance(b, a) == expected


def test_a_huge_tree_is_refused():
    with pytest.raises(InputError, match="limit"):
        edit_distance(Tree("S", [Tree("NP")] * MAX_NODES), Tree("S"))
