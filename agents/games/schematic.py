"""A frame for a game that renders none."""

import numpy as np
from PIL import Image, ImageDraw

from .spec import GameSpec

_COLOURS = ("#f2f4f8", "#4f9cf9", "#f0883e", "#56d364", "#d2a8ff", "#ff7b72", "#39c5cf", "#e3b341")
_SMALLEST = 3


def schematic(spec: GameSpec, objects: np.ndarray) -> np.ndarray:
    """[height, width, 3] from objects [slots, columns]: a box for each, in its category's colour."""
    draw = ImageDraw.Draw(image := Image.new("RGB", spec.size, "#17202e"))
    rows = zip(spec.slot_categories, spec.on_screen(objects).tolist(), strict=True)
    for category, (present, x, y, w, h, *_) in sorted(rows, key=lambda pair: -pair[1][3] * pair[1][4]):
        if present and not category.gauge:
            w, h = max(w, _SMALLEST), max(h, _SMALLEST)
            colour = _COLOURS[spec.categories.index(category) % len(_COLOURS)]
            draw.rectangle((x - w / 2, y - h / 2, x + w / 2, y + h / 2), colour)
    return np.asarray(image)
