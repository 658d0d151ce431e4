import pytest

from syntax_trees import DependencyTree, TreeError, read_conllu


def row(number, word, head, relation="dep"):
    return f"{number}\t{word}\t_\t_\tNN\t_\t{head}\t{relation}\t_\t_\n"


def test_ranges_empty_nodes_and_comments_are_skipped():
    text = "# text = don't\n" + row("1-2", "don't", "_") + row(1, "do", 0, "root") + row(2, "n't", 1)
    first, blank = read_conllu(text + row("2.1", "go", "_") + "\n\n# text =\n")
    assert (first.tokens, first.heads, first.depths()) == (("do", "n't"), (0, 1), [1, 2])
    assert list(read_conllu(first.to_conllu())) == [first]
    assert blank == DependencyTree()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (row(1, "a", 0) + "2\tb\n", "line 2: 2 columns"),
        (row(1, "a", 0) + row(1, "b", 0), "line 2: the id is '1', not 2"),
        (row(1, "a", "_"), "line 1: the head '_'"),
        ("\n" + row(1, "a", 0) + row(2, "b", 5), "line 2: .* word 2 has head 5"),
        (row(1, "a", 0) + row(2, "b", 0), "2 words have head 0"),
        (row(1, "a", 0) + row(2, "b", 3) + row(3, "c", 2), "its own ancestor"),
    ],
)
def test_a_malformed_block_says_where(text, message):
    with pytest.raises(TreeError, match=message):
        list(read_conllu(text))


def test_a_long_chain_needs_no_recursion():
    size = 20_000
    (tree,) = read_conllu("".join(row(word, "a", (word + 1) % (size + 1)) for word in range(1, size + 1)))
    assert tree.depths() == list(range(size, 0, -1))
