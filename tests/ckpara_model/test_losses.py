"""Each loss, in a case that can be worked out on paper."""

from math import atanh, exp, log

import pytest
import torch

from ckpara_model import ComposableKnowledge, KnowledgeConfig
from ckpara_model.configuration_ckpara import FIRST_WORD
from ckpara_model.modeling_ckpara import depths
from ckpara_model.modeling_copying import with_copies

SENTENCE = "the dog saw a cat"
TEMPLATE = [(2, "det"), (3, "nsubj"), (0, "root"), (5, "det"), (3, "obj")]


def minus_log_sigmoid(score):
    return log(1 + exp(-score))


def test_the_knowledges_loss():
    """Words 0 and 1 map to 0.5 and -0.8. Relation 0 keeps both; relation 1 turns the dependent's sign."""
    knowledge = ComposableKnowledge(
        KnowledgeConfig(words=["a", "b"], relations=["r", "s"], vector_size=1, relation_size=1, separation=0.3)
    )
    with torch.no_grad():
        knowledge.vectors.weight[:] = torch.tensor([[atanh(0.5)], [atanh(-0.8)]])
        knowledge.heads.maps.weight[:] = 1
        knowledge.dependents.maps.weight[:] = torch.tensor([[1], [-1]])
    output = knowledge(torch.tensor([[0, 1, 1]]), torch.tensor([[1, 0, 1], [0, 0, 1]]), torch.tensor([0]))
    assert output.scores.item() == pytest.approx(0.4)
    contrast = minus_log_sigmoid(0.4) + minus_log_sigmoid(-0.64) + minus_log_sigmoid(0.4)
    assert output.loss.item() == pytest.approx(contrast + 0.3 * minus_log_sigmoid(0.4))


@pytest.mark.parametrize("tiny", ["paper"], indirect=True)
@pytest.mark.parametrize("depth_weights", [True, False])
def test_the_generators_losses(tiny, depth_weights):
    """The model always writes "dog". An arc scores 0.5 times 0.6 if its gold head is "saw", and else 0."""
    model, tokenizer, _ = tiny
    ids = tokenizer.word_ids
    knowledge = ComposableKnowledge(
        KnowledgeConfig(words=tokenizer.word_list, relations=tokenizer.relations, vector_size=2, relation_size=1)
    )
    with torch.no_grad():
        model.scores.project.weight[:] = 0
        model.scores.prior.weight[:] = -30
        model.scores.prior.weight[ids["dog"]] = 0
        knowledge.vectors.weight[:] = 0
        knowledge.vectors.weight[ids["saw"], 0], knowledge.vectors.weight[ids["dog"], 1] = atanh(0.5), atanh(0.6)
        knowledge.heads.maps.weight[:], knowledge.dependents.maps.weight[:] = torch.eye(2)
    model.config.update({"depth_weights": depth_weights, "syntax_weight": 0.4})
    model.use_knowledge(knowledge)
    output = model(**tokenizer.encode_inputs(["cat"], [TEMPLATE], [SENTENCE]))
    second, third = (exp(-2), exp(-3)) if depth_weights else (1, 1)
    syntax = (2 * second * minus_log_sigmoid(0.3) + 2 * third * log(2)) / 5
    assert output.reconstruction_loss.item() == pytest.approx(4 * 30 / 5)
    assert output.syntax_loss.item() == pytest.approx(syntax)
    assert output.loss.item() == pytest.approx(24 + 0.4 * syntax)


def test_depths():
    assert depths(torch.tensor([[2, 3, 0, 5, 3], [0, 1, 2, 3, 4]])).tolist() == [[3, 2, 1, 3, 2], [1, 2, 3, 4, 5]]


def test_a_copied_word_has_the_probability_of_writing_and_of_copying():
    logits, copies = torch.tensor([[[1.0, 2, 3]]]).log(), torch.tensor([[[4.0]]]).log()
    assert with_copies(logits, torch.tensor([[1]]), copies).softmax(-1).flatten().tolist() == pytest.approx(
        [0.1, 0.6, 0.3]
    )


def test_the_syntax_loss_trains_the_generator_and_not_the_knowledge(tiny):
    model, tokenizer, knowledge = tiny
    model.use_knowledge(knowledge)
    model(**tokenizer.encode_inputs([SENTENCE], [TEMPLATE], [SENTENCE])).syntax_loss.backward()
    assert all(part.grad.abs().sum() > 0 for part in (model.decoder.weight_ih_l0, model.relations.weight))
    assert all(parameter.grad is None for parameter in knowledge.parameters())
    assert not any("knowledge" in name or "maps" in name for name in model.state_dict())


def test_a_softmax_over_some_columns_has_those_columns_logits(tiny):
    model, tokenizer, _ = tiny
    inputs = tokenizer.encode_inputs(["cat ran"], [[(2, "nsubj"), (0, "root")]], ["dog ran"])
    columns = torch.tensor([*range(FIRST_WORD), *sorted(tokenizer.word_ids[word] for word in ("dog", "cat", "ran"))])
    torch.testing.assert_close(model(**inputs, columns=columns).logits, model(**inputs).logits[..., columns])
