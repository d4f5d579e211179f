import pytest
import torch
from torch.nn import functional as F

from blendsmith.agents.networks.sparse import sparse_conv_relu


def frames(changed):
    torch.manual_seed(0)
    background, noise = torch.randint(256, (1, 5, 7, 16)), torch.randint(256, (20, 5, 7, 16))
    return torch.where(torch.rand(20, 5, 7, 16) < changed / 16, noise, background).byte().permute(0, 3, 1, 2)


@pytest.mark.parametrize("changed", [0, 0.15])
def test_it_has_the_values_and_gradients_of_a_plain_convolution(changed):
    images = frames(changed)
    parameters = [torch.randn(shape, dtype=torch.float64, requires_grad=True) for shape in ((3, 16, 2, 2), 3)]
    ours, plain = sparse_conv_relu(images, *parameters), F.conv2d(images.double(), *parameters).relu()
    torch.testing.assert_close(ours, plain)
    torch.testing.assert_close(*(torch.autograd.grad(each.square().sum(), parameters) for each in (ours, plain)))


def test_it_declines_frames_without_a_common_background():
    assert sparse_conv_relu(frames(8), torch.ones(3, 16, 2, 2), torch.ones(3)) is None
