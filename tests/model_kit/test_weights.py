import pytest
import torch

from model_kit.compact import COMPACT_FILE, load_compact, save_compact
from model_kit.hardware import Hardware, pick_hardware
from model_kit.int8 import Int8Linear


def test_compact_weights_are_small_and_close(tmp_path):
    torch.manual_seed(0)
    weights = {"matrix": torch.randn(200, 300) * torch.logspace(-3, 3, 200)[:, None], "bias": torch.randn(200)}
    weights["matrix"][0] = 0
    save_compact(weights, tmp_path)
    loaded = load_compact(tmp_path)
    assert (tmp_path / COMPACT_FILE).stat().st_size < 1.1 * 200 * 300
    assert torch.equal(loaded["bias"], weights["bias"])
    assert ((loaded["matrix"] - weights["matrix"]).abs().amax(1) <= weights["matrix"].abs().amax(1) / 250).all()


@torch.no_grad()
def test_int8_linear_is_close_and_ignores_the_rest_of_the_batch():
    torch.manual_seed(0)
    linear, inputs = torch.nn.Linear(64, 32), torch.randn(4, 9, 64)
    torch.testing.assert_close(Int8Linear(linear)(inputs), linear(inputs), atol=0.03, rtol=0)
    assert torch.equal(Int8Linear(linear)(inputs)[:1], Int8Linear(linear)(inputs[:1]))


@pytest.mark.parametrize(
    ("cuda", "mps", "native_bf16", "expected"),
    [
        (True, True, True, Hardware("cuda", True)),
        (True, False, False, Hardware("cuda", False)),
        (False, True, True, Hardware("mps", False)),
        (False, False, True, Hardware("cpu", True)),
        (False, False, False, Hardware("cpu", False)),
    ],
)
def test_choice_of_hardware(monkeypatch, cuda, mps, native_bf16, expected):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: native_bf16)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": native_bf16})
    assert pick_hardware() == expected
