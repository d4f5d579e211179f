"""A convolution that works only where frames differ from their common background.

It is linear, so conv(frame) = conv(background) + conv(frame - background), and in most games that
difference is nearly all zeros.
"""

import torch
from torch import Tensor
from torch.nn import functional as F

FEWEST_FRAMES = 16
MOST_CHANGED = 0.25
"""Beyond this share of the places, a plain convolution is faster."""


def sparse_conv_relu(images: Tensor, weight: Tensor, bias: Tensor) -> Tensor | None:
    """Of uint8 images [n, channels, h, w], channels last and a multiple of 8. None where this would not pay."""
    if len(images) < FEWEST_FRAMES:
        return None
    n, _, height, width = images.shape
    places = images.permute(0, 2, 3, 1).flatten(1, 2)
    a, b, c = places[:3]
    background = c.clamp(torch.minimum(a, b), torch.maximum(a, b))  # The median of three.
    image, place = (places.view(torch.int64) != background.view(torch.int64)).any(2).nonzero(as_tuple=True)
    if len(place) > MOST_CHANGED * n * height * width:
        return None

    common = F.conv2d(background.T.reshape(1, -1, height, width).to(weight.dtype), weight, bias)
    _, filters, rows, columns = common.shape
    changes = places.flatten(0, 1).index_select(0, image * height * width + place).to(weight.dtype)
    effects = (changes - background.index_select(0, place)) @ weight.permute(1, 2, 3, 0).flatten(1)

    # A place reaches one output through each cell of the kernel. Those beyond the edge add nothing.
    down, right = torch.cartesian_prod(*map(torch.arange, weight.shape[2:])).T
    y, x = place[:, None] // width - down, place[:, None] % width - right
    inside = ((y >= 0) & (y < rows) & (x >= 0) & (x < columns)).flatten()
    outputs = ((image[:, None] * rows + y) * columns + x).flatten() * inside
    result = common.flatten(2).mT.contiguous().expand(n, -1, -1).reshape(-1, filters)
    result.index_add_(0, outputs, effects.view(-1, filters) * inside[:, None])
    return result.relu_().view(n, rows, columns, filters).permute(0, 3, 1, 2)
