import pytest
from hypothesis import given
from hypothesis import strategies as st

from syntax_trees import InputError, Tree, TreeError, read_tree_or_template, template, write_template
from syntax_trees.edit_distance import MAX_NODES, all_edit_distances, edit_distance, edit_distances
from syntax_trees.forest import Forest
from tests.support import trees, zss_distance


def mirrored(tree):
    return tree.fold(lambda node, children: Tree(node.label, children[::-1]))


@given(trees, trees)
def test_equals_zss(a, b):
    assert edit_distance(a, b) == edit_distance(b, a) == zss_distance(a, b)


@pytest.mark.parametrize("turn", [mirrored, lambda tree: tree])
def test_deep_trees_that_branch_either_way_equal_zss(turn):
    def comb(labels):
        tree = Tree("x")
        for label in labels:
            tree = Tree(label, [Tree("a", [Tree(label)]), tree])
        return turn(tree)

    a, b = comb("abcabcabc"), comb("cabbacbaab")
    assert edit_distance(a, b) == zss_distance(a, b)


@given(st.lists(trees, max_size=3), st.lists(trees, max_size=3))
def test_all_pairs_equal_single_pairs(first, second):
    assert all_edit_distances(first, second).tolist() == [[edit_distance(a, b) for b in second] for a in first]


def test_threads_keep_the_order():
    sizes = [size % 17 for size in range(2000)]
    assert edit_distances([Tree("S", [Tree("x")] * size) for size in sizes], [Tree("S")] * 2000).tolist() == sizes


@given(
    st.one_of(
        trees.map(str),
        st.builds(write_template, trees, st.integers(1, 5), st.sampled_from(["dsmt", "bracketed"])),
        st.lists(st.sampled_from(["(", ")", ")", "(NP", "(NN", " ", "NP", "a", "#", "\n", "\u00a0"])).map("".join),
    )
)
def test_the_fast_reader_agrees_with_the_tree_reader(text):
    forest = Forest.read([text])
    try:
        tree = read_tree_or_template(text)
    except TreeError:
        assert forest.depths[0] == len(forest.codes) == 0
    else:
        assert (forest.depths[0], forest.has_words[0]) == (tree.depth(), bool(tree.words()))
        assert edit_distances(forest, [template(tree, None)])[0] == 0


def test_bad_input_is_refused():
    with pytest.raises(InputError, match=r"row 1: .* limit"):
        edit_distance(Tree("S", [Tree("NP")] * MAX_NODES), Tree("S"))
    with pytest.raises(InputError, match="1 trees against 0"):
        edit_distances([Tree("S")], [])
