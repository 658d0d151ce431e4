from random import Random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from dataset_builders import TASKS
from dsmt_t5.decoding import Decoder
from dsmt_t5.loading import load_base
from dsmt_t5.task_scores import JUDGES, solve
from dsmt_t5.tree_decoding import Prefix, TreeConstraint, token_texts
from dsmt_t5.vocabulary import extend_vocabulary
from syntax_trees import read_tree
from syntax_trees.tree import escape
from tests.support import trees

TREE = read_tree("(ROOT (S (NP (PRP we)) (VP (VBD saw) (NP (NN señor) (-LRB- -LRB-) (CD 1))) (. ?)))")
TREE_TASKS = [name for name, judge in JUDGES.items() if judge.kept_words]


@pytest.fixture(scope="module")
def decoder(tiny_t5):
    model, tokenizer = load_base(tiny_t5)
    return Decoder(model, extend_vocabulary(model, extend_vocabulary(model, tokenizer, step="stage1"), step="stage2"))


@given(trees, st.booleans(), st.data())
def test_every_start_of_a_tree_is_allowed_and_can_be_completed(tree, keeps_words, data):
    start, text = Prefix(tuple(map(escape, tree.words())) if keeps_words else None), str(tree)
    assert start.after(text).is_whole
    cut = text[: data.draw(st.integers(0, len(text)))]
    completed = read_tree(cut + start.after(cut).completion())
    assert completed.words() == tree.words() or not keeps_words


@pytest.mark.parametrize(
    "text", ["a", ")", "()", "((", "(S)", "(S b", "(S a)", "(S ab", "(S a c (", "(S a c) (", "(S a c))"]
)
def test_what_no_tree_starts_with_is_refused(text):
    assert Prefix(("a", "c")).after(text) is None


@pytest.mark.parametrize("task", TREE_TASKS)
def test_an_untrained_model_writes_trees_only_under_the_constraint(decoder, task):
    example = TASKS[task](TREE, Random(0))
    (output,) = solve(decoder, task, [example.input], max_tokens=40)
    if JUDGES[task].kept_words(example.input):
        assert read_tree(output).words() == read_tree(example.target).words()
    assert read_tree(output).children
    (free,) = solve(decoder, task, [example.input], constrained=False, max_tokens=40)
    assert not free.startswith("(")


@pytest.mark.parametrize("task", TREE_TASKS)
def test_the_constraint_lets_the_right_answer_through(decoder, task):
    example, tokenizer = TASKS[task](TREE, Random(0)), decoder.tokenizer
    constraint = TreeConstraint(
        token_texts(tokenizer), tokenizer.eos_token_id, [JUDGES[task].kept_words(example.input)]
    )
    for id_ in tokenizer.encode(example.target):
        scores = torch.nn.functional.one_hot(torch.tensor([id_]), len(tokenizer)).float()
        assert constraint(None, scores).argmax() == id_


def test_a_word_that_no_token_spells_is_still_kept(decoder):
    (output,) = solve(decoder, "pruned_tree_parse", ["pruned tree parse: ask Nguyễn x²"], max_tokens=30)
    assert read_tree(output).words() == ["ask", "Nguyễn", "x²"]


@pytest.mark.parametrize("task", JUDGES)
def test_each_task_scores_its_own_answer_fully_after_decoding(decoder, task, monkeypatch):
    examples = [TASKS[task](TREE, Random(seed)) for seed in range(4)]
    answers = {tuple(decoder.tokenizer.encode(each.input)): each.target for each in examples}

    def answer(prompts, **options):
        return decoder.tokenizer([answers[tuple(ids)] for ids in prompts], padding=True, return_tensors="pt").input_ids

    monkeypatch.setattr(decoder, "generate", answer)
    inputs, targets = zip(*examples, strict=True)
    outputs = solve(decoder, task, inputs, constrained=False)
    assert outputs == list(targets)
    assert JUDGES[task].score(outputs, list(targets)) == pytest.approx(100)
    assert JUDGES[task].score(["nothing"] * 4, list(targets)) == 0
