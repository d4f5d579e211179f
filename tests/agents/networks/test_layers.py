import pytest
import torch

from blendsmith.agents.networks.layers import PixelTrunk


@pytest.mark.parametrize(
    ("kind", "precision", "tolerance"),
    [(torch.uint8, torch.float32, 1e-5), (torch.float32, torch.float32, 1e-5), (torch.uint8, torch.bfloat16, 3e-3)],
)
def test_the_tiled_trunk_equals_the_plain_convolutional_network(kind, precision, tolerance):
    torch.manual_seed(0)
    trunk, pixels = PixelTrunk(), torch.randint(256, (3, 4, 84, 84)).to(kind)
    x = pixels / 256
    for layer in (trunk.first, trunk.second, trunk.third):
        x = layer(x).relu()
    plain = trunk.dense(x.permute(0, 2, 3, 1).flatten(1)).relu()
    torch.testing.assert_close(trunk(pixels, precision).float(), plain, atol=tolerance, rtol=0)
