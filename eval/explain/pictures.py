"""Images that the page and the video share."""

from io import BytesIO

import numpy as np
from PIL import Image

FOR, AGAINST = (255, 214, 10), (255, 64, 200)
_SHADES = 7
"""Of each sign. Few shades make small files."""


def png(image: Image.Image) -> bytes:
    image.save(file := BytesIO(), "PNG")
    return file.getvalue()


def heat_map(attribution: np.ndarray) -> Image.Image:
    """Signed numbers [rows, columns] as colours that are opaque at the largest magnitude, and clear at 0."""
    shades = np.rint(_SHADES * attribution / (np.abs(attribution).max() or 1)) + _SHADES
    image = Image.fromarray(shades.astype(np.uint8))
    palette = [
        (*(FOR if shade > 0 else AGAINST), round(255 * (abs(shade) / _SHADES) ** 0.5))
        for shade in range(-_SHADES, _SHADES + 1)
    ]
    image.putpalette([channel for colour in palette for channel in colour], "RGBA")
    return image
