"""The networks. A trunk computes in the `precision` that it is given, whatever the type of its weights."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .sparse import sparse_conv_relu


def _cast(layer: nn.Linear | nn.Conv2d, precision: torch.dtype) -> tuple[Tensor, Tensor]:
    assert layer.bias is not None
    return layer.weight.to(precision), layer.bias.to(precision)


class Perceptron(nn.Module):
    def __init__(self, inputs: int, hidden: int, width: int) -> None:
        super().__init__()
        self.width = width
        self.first = nn.Linear(inputs, hidden)
        self.second = nn.Linear(hidden, width)

    def forward(self, features: Tensor, precision: torch.dtype) -> Tensor:
        """[batch, inputs] to [batch, width]."""
        x = F.linear(features.to(precision), *_cast(self.first, precision)).relu_()
        return F.linear(x, *_cast(self.second, precision)).relu_()


class PixelTrunk(nn.Module):
    """The convolutional network of the DQN and BlendRL papers, in channels-last layout."""

    width = 512

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Conv2d(4, 32, 8, stride=4)
        self.second = nn.Conv2d(32, 64, 4, stride=2)
        self.third = nn.Conv2d(64, 64, 3)
        self.dense = nn.Linear(7 * 7 * 64, self.width)

    def forward(self, pixels: Tensor, precision: torch.dtype) -> Tensor:
        """Grey levels from 0 to 255 [batch, 4, 84, 84], as uint8 or as floats, to [batch, width]."""
        # An 8x8 kernel at stride 4 over 4 channels equals a 2x2 kernel over tiles of 4x4 pixels as 64 channels, which
        # suits vector units far better. Scaling the kernel spares a pass over the pixels, and by 256 it is exact.
        weight, bias = _cast(self.first, precision)
        tiles, kernel, x = _tiles(pixels), _tiles(weight) / 256, None
        # Its shapes depend on the data, which a CUDA graph cannot follow, and its sums would round in bfloat16.
        if pixels.is_cpu and (pixels.dtype, precision) == (torch.uint8, torch.float32):
            x = sparse_conv_relu(tiles, kernel, bias)
        if x is None:
            x = F.conv2d(tiles.to(precision), kernel, bias).relu_()
        x = F.conv2d(x, *_cast(self.second, precision), stride=2).relu_()
        x = F.conv2d(x, *_cast(self.third, precision)).relu_()
        return F.linear(x.permute(0, 2, 3, 1).flatten(1), *_cast(self.dense, precision)).relu_()


def _tiles(images: Tensor) -> Tensor:
    """[n, channels, 4h, 4w] to [n, 16 * channels, h, w], channels last."""
    n, channels, height, width = images.shape
    # A tile's row of four bytes moves as one word.
    words = images.contiguous().view(torch.int32) if images.dtype == torch.uint8 else images
    tiled = words.reshape(n, channels, height // 4, 4, width // 4, -1).permute(0, 2, 4, 1, 3, 5)
    tiled = tiled.reshape(n, height // 4, width // 4, -1)
    return (tiled if words is images else tiled.view(torch.uint8)).permute(0, 3, 1, 2)
