"""What each Atari game supplies: its spec, and the meaning of its RAM."""

from collections.abc import Callable, Mapping
from typing import ClassVar

import numpy as np

from ..motion import Box
from ..spec import GameSpec
from .foreign import Extractor, Memory, hackatari_hook

_MOVES = ("up", "right", "left", "down", "upright", "upleft", "downright", "downleft")
FIRE_ACTIONS = ("fire", *(f"{move}fire" for move in _MOVES))
ACTIONS = ("noop", "fire", *_MOVES, *FIRE_ACTIONS[1:])
"""In ALE's order."""
SCREEN = (160, 210)


class Adapter:
    """Reads one game from its start to its end. The methods that take RAM are called once a step, `boxes` first."""

    spec: ClassVar[GameSpec]
    rom: ClassVar[str]
    replaced: tuple[int, ...] = ()
    """Set by `boxes`: the slots where a new object has taken over so near the old one that it would pass for it."""

    def __init__(self, memory: Memory, rng: np.random.Generator) -> None:
        self.memory = memory
        self.rng = rng
        self.extract = Extractor(self.spec.name)

    def boxes(self, ram: list[int]) -> Mapping[int, Box]:
        """The box of each object that is really there, by slot."""
        return self.extract(ram)

    def scene(self, ram: list[int]) -> tuple[float, ...]:
        """The values of the spec's `scene_fields`."""
        return ()

    def in_play(self, ram: list[int]) -> bool:
        """False from the moment of a fatal mishap until the next life begins, and between levels."""
        return True

    def level_cleared(self, ram: list[int]) -> bool:
        """True for one step or more, in a row, once a level is done."""
        return False

    def waits_for_fire(self, ram: list[int]) -> bool:
        return False

    def modification(self, name: str) -> Callable[[], None]:
        """A function to call before every frame."""
        return hackatari_hook(self.spec.name, name, self.memory)
