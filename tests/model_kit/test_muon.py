import pytest
import torch

from model_kit.hardware import Hardware
from model_kit.muon import Muon, orthogonalize

CPU = Hardware("cpu", bf16=False)


def test_a_block_keeps_its_singular_vectors_and_its_values_come_together():
    torch.manual_seed(0)
    matrix = torch.randn(256, 512) * torch.logspace(-3, 0, 256)[:, None]
    for block, found in zip(matrix.split(128), orthogonalize(matrix).split(128), strict=True):
        left, _, right = torch.linalg.svd(block, full_matrices=False)
        core = left.T @ found @ right.T
        torch.testing.assert_close(core, core.diag().diag(), atol=0.01, rtol=0)
        assert 0.3 < core.diag().min() < core.diag().max() < 1.7


@pytest.mark.parametrize("orthogonal", [True, False])
@pytest.mark.parametrize("size", [0.05, 20])
def test_a_step_is_relative_to_the_tensor(orthogonal, size):
    torch.manual_seed(0)
    weight = torch.nn.Parameter(size * torch.randn(64, 64))
    before, weight.grad = weight.detach().clone(), 1e-4 * torch.randn(64, 64)
    downhill = -weight.grad.clone()
    Muon([{"params": [weight], "orthogonal": orthogonal}], 0.01, (0.9, 0.98), CPU).step()
    change = weight.detach() - before
    assert (change.norm() / before.norm()).item() == pytest.approx(0.01, rel=0.02)
    assert (change * downhill).sum() > 0


def test_other_tensors_follow_adam_from_their_first_row_on():
    torch.manual_seed(0)
    start = torch.randn(6, 4)
    ours, theirs = torch.nn.Parameter(start.clone()), torch.nn.Parameter(start[2:].clone())
    muon = Muon([{"params": [ours], "orthogonal": False, "first_row": 2, "size": 3}], 0.01, (0.9, 0.98), CPU)
    adam = torch.optim.Adam([theirs], 0.03, (0.9, 0.98), foreach=False)
    for gradient in torch.randn(5, 6, 4):
        ours.grad, theirs.grad = gradient.clone(), gradient[2:].clone()
        muon.step()
        adam.step()
    torch.testing.assert_close(ours.data, torch.cat([start[:2], theirs.data]))
