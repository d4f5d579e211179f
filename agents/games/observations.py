"""What the environments of all games share in making an observation."""

import numpy as np
from gymnasium import spaces
from PIL import Image

from .spec import PIXELS_SHAPE, GameSpec

LARGEST = float(np.finfo(np.float32).max)


def observation_space(spec: GameSpec, pixels: bool) -> spaces.Dict:
    parts: dict[str, spaces.Space] = {
        "objects": spaces.Box(-LARGEST, LARGEST, (len(spec.slot_categories), len(spec.columns))),
        "scene": spaces.Box(-LARGEST, LARGEST, (len(spec.scene_columns),)),
    }
    if pixels:
        parts["pixels"] = spaces.Box(0, 255, PIXELS_SHAPE, np.uint8)
    return spaces.Dict(parts)


class FrameStack:
    def __init__(self) -> None:
        self._frames = np.zeros(PIXELS_SHAPE, np.uint8)

    def push(self, grey: Image.Image, first: bool) -> np.ndarray:
        """The latest frames, newest last. A game's first frame fills the whole stack."""
        frames = self._frames
        frames[:-1] = frames[1:]
        frames[0 if first else -1 :] = np.asarray(grey.resize(PIXELS_SHAPE[1:], Image.Resampling.BOX))
        return frames.copy()
