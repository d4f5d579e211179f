"""Which pixels of a network's input belong to which object."""

import numpy as np

from ...agents.games.spec import GameSpec
from ..evidence.narration import PRESENT, VX, VY, H, W, X, Y

NO_OBJECT = -1
_MARGIN = 2
"""In pixels of the screen. Sprites are not drawn exactly where their boxes are."""


def empty_screen(pixels: np.ndarray) -> np.ndarray:
    """Each row of [..., rows, columns] in its median grey: the water, sky and floors stay, and the sprites go."""
    middle = pixels.shape[-1] // 2
    return np.broadcast_to(np.partition(pixels, middle, -1)[..., [middle]], pixels.shape).copy()


def pixel_owners(spec: GameSpec, objects: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """For a stack of that shape [frames, rows, columns], [rows, columns]: the smallest object that passed there."""
    frames, rows, columns = shape
    objects = spec.on_screen(objects)
    now = objects[:, [X, Y]]
    earlier, reach = now - (frames - 1) * objects[:, [VX, VY]], objects[:, [W, H]] / 2 + _MARGIN
    scale = np.array([columns, rows]) / spec.size
    low = np.floor((np.minimum(now, earlier) - reach) * scale).clip(0).astype(int)
    high = np.ceil((np.maximum(now, earlier) + reach) * scale).clip(0).astype(int)
    owners = np.full((rows, columns), NO_OBJECT)
    for slot in np.argsort(-objects[:, W] * objects[:, H], kind="stable"):
        if objects[slot, PRESENT]:
            owners[low[slot, 1] : high[slot, 1], low[slot, 0] : high[slot, 0]] = slot
    return owners
