import pytest
from tokenizers import Tokenizer
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

from model_cards import ModelRecord
from syntax_parsers import load_parser
from syntax_parsers.builtin.examples import Example, from_tree, join_hyphens
from syntax_parsers.builtin.parser import SHIPPED
from syntax_parsers.builtin.settings import ParserSettings
from syntax_parsers.builtin.training import train_parser
from syntax_trees import DependencyTree, InputError, read_tree

TREES = [
    "(ROOT (S (NP (PRP we)) (VP (VBD saw) (NP (DT a) (NN cat))) (. .)))",
    "(ROOT (SQ (VBD did) (NP (DT the) (NN dog)) (VP (VB run)) (. ?)))",
]
ARCS = [((2, 0, 4, 2, 2), "nsubj root det obj punct"), ((4, 3, 4, 0, 4), "aux det nsubj root punct")]


@pytest.fixture
def settings(tmp_path):
    trees = [read_tree(text) for text in TREES]
    blocks = [
        DependencyTree(tuple(tree.words()), heads, tuple(relations.split()), tuple(tree.tags())).to_conllu()
        for tree, (heads, relations) in zip(trees, ARCS, strict=True)
    ]
    (tmp_path / "train.mrg").write_text("\n".join(TREES))
    (tmp_path / "train.conllu").write_text("\n\n".join(blocks))
    base = tmp_path / "bert"
    config = BertConfig(hidden_size=32, num_hidden_layers=1, num_attention_heads=2, intermediate_size=32)
    BertModel(config).save_pretrained(base)
    PreTrainedTokenizerFast(tokenizer_object=Tokenizer.from_file(str(SHIPPED / "tokenizer.json"))).save_pretrained(base)
    return ParserSettings(base_model=str(base), epochs=80, head_learning_rate=5e-3, masking=0, validation=["train.*"])


def test_a_tiny_parser_learns_its_treebank(tmp_path, settings):
    record = train_parser(tmp_path, tmp_path / "out", settings)
    assert record.scores == {"train.*": {"tags": 100, "bracket_f1": 100, "uas": 100, "las": 100}}
    assert record == ModelRecord.find(tmp_path / "out") == train_parser(tmp_path, tmp_path / "out", settings)
    assert str(tmp_path) not in (tmp_path / "out/README.md").read_text()
    parses = load_parser(f"builtin:{tmp_path / 'out'}").parse(["we saw a cat.", "did the dog run?"])
    assert [str(parse.tree) for parse in parses] == TREES


@pytest.mark.parametrize(
    ("train", "message"),
    [(["*.mrg"], "both kinds of tree"), (["*.ptb"], "no file"), (["/etc/*"], "relative"), (["bad"], "bad, tree 1")],
)
def test_unusable_treebanks_are_refused(tmp_path, settings, train, message):
    (tmp_path / "bad").write_text("(ROOT (NP a cat))")
    with pytest.raises(InputError, match=message):
        train_parser(tmp_path, tmp_path / "out", settings.model_copy(update={"train": train}))


def test_joining_hyphens_keeps_both_trees_in_step():
    split = from_tree(read_tree("(ROOT (NP (DT a) (ADJP (RB well) (HYPH -) (VBN known)) (NN cat)))"))
    example = Example(split.words, split.tags, split.spans, (5, 4, 2, 5, 0), ("det", "advmod", "punct", "amod", "root"))
    joined = from_tree(read_tree("(ROOT (NP (DT a) (JJ well-known) (NN cat)))"))
    assert join_hyphens(example) == Example(joined.words, joined.tags, joined.spans, (3, 3, 0), ("det", "amod", "root"))
