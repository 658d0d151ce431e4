"""The packed loss against the stock T5 class."""

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import T5Config, T5ForConditionalGeneration, set_seed

from dsmt_t5.packed import PackedLoss
from model_kit.hardware import Hardware

VOCABULARY = 3000
FLOAT32, BFLOAT16 = Hardware("cpu", bf16=False), Hardware("cpu", bf16=True)


def network(kind="relu"):
    set_seed(0)
    sizes = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 2, "num_decoder_layers": 3, "num_heads": 2}
    config = T5Config(vocab_size=VOCABULARY, **sizes, feed_forward_proj=kind, dropout_rate=0, decoder_start_token_id=0)
    model = T5ForConditionalGeneration(config)
    if kind != "relu":  # as in Flan-T5
        model.config.scale_decoder_outputs = False
        model.lm_head.weight = torch.nn.Parameter(torch.randn(VOCABULARY, 32) / 6)
    return model


def batch(lengths):
    def padded(sizes, filler):
        rows = [torch.randint(2, VOCABULARY, (size,)) for size in sizes]
        return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=filler)

    inputs, labels = padded([size for size, _ in lengths], 0), padded([size for _, size in lengths], -100)
    return {"input_ids": inputs, "attention_mask": (inputs != 0).long(), "labels": labels}


def with_gradient(model, loss):
    return loss.item(), torch.cat([part.flatten() for part in torch.autograd.grad(3 * loss, list(model.parameters()))])


def packed(model, inputs, hardware=FLOAT32, int8=False, **options):
    loss = PackedLoss(model, hardware, torch.arange(VOCABULARY), int8)
    return with_gradient(model, loss(**inputs, label_count=(inputs["labels"] != -100).sum().item(), **options))


@pytest.mark.parametrize("kind", ["relu", "gated-gelu"])
@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(1, 150), st.integers(1, 40)), min_size=1, max_size=6))
def test_loss_and_gradient_are_the_stock_models(kind, lengths):
    model, inputs = network(kind), batch(lengths)
    expected, found = with_gradient(model, model(**inputs).loss), packed(model, inputs)
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-3)


def test_a_batch_of_many_packs():
    model, inputs = network(), batch([(120, 30)] * 70)
    torch.testing.assert_close(packed(model, inputs), with_gradient(model, model(**inputs).loss), atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize(("hardware", "int8"), [(BFLOAT16, False), (BFLOAT16, True), (FLOAT32, True)])
def test_low_precision_is_near(hardware, int8):
    model, inputs = network(), batch([(20, 9), (33, 12), (5, 3)] * 4)
    (loss, gradient), (found_loss, found) = packed(model, inputs), packed(model, inputs, hardware, int8)
    assert found_loss == pytest.approx(loss, rel=0.005)
    assert 0 < (found - gradient).norm() / gradient.norm() < 0.15


def test_sampled_rows_stand_for_the_whole_softmax():
    model, inputs = network(), batch([(20, 9), (33, 12)])
    losses = torch.tensor([packed(model, inputs, sampled_rows=200)[0] for _ in range(20)])
    assert losses.std() > 0
    assert losses.mean().item() == pytest.approx(model(**inputs).loss.item(), abs=0.03)
