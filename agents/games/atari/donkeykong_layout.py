"""Donkey Kong's two layouts, as places of the player: x is his centre, and a height is the row under his feet."""

from bisect import bisect_right
from typing import NamedTuple

SLOPE_STEPS = (45, 58, 69, 81, 93, 105, 117)
"""A sloping girder changes height by one pixel at each of these x."""
RIVET_XS = (54, 106)


class Floor(NamedTuple):
    left: int
    right: int
    left_height: int
    flow: int = 0
    """The way barrels roll."""
    sloping: bool = False

    def surface(self, x: int) -> int:
        return self.left_height + self.flow * bisect_right(SLOPE_STEPS, x) if self.sloping else self.left_height


class Ladder(NamedTuple):
    x: int
    top: int
    bottom: int


class Layout(NamedTuple):
    floors: tuple[Floor, ...]
    """From the bottom up."""
    ladders: tuple[Ladder, ...]
    broken_ladders: tuple[Ladder, ...] = ()

    def floor_at(self, x: int, feet: int) -> int:
        """The number, from 1, of the floor at or next below a point."""
        number = len(self.floors)
        while number > 1 and self.floors[number - 1].surface(x) < feet:
            number -= 1
        return number


GIRDERS = Layout(
    floors=(
        Floor(41, 124, 193, -1),
        Floor(36, 117, 165, +1, sloping=True),
        Floor(41, 124, 144, -1, sloping=True),
        Floor(36, 117, 109, +1, sloping=True),
        Floor(41, 124, 88, -1, sloping=True),
        Floor(36, 117, 60, +1),
    ),
    ladders=(
        Ladder(110, 171, 193),
        Ladder(50, 143, 166),
        Ladder(82, 140, 169),
        Ladder(90, 113, 140),
        Ladder(110, 115, 138),
        Ladder(50, 87, 110),
        Ladder(70, 85, 112),
        Ladder(110, 60, 82),
        # It is drawn taller, but the level ends at this height.
        Ladder(78, 54, 60),
    ),
    broken_ladders=(Ladder(74, 168, 193), Ladder(66, 111, 142), Ladder(102, 83, 114), Ladder(78, 60, 85)),
)

RIVETS = Layout(
    floors=tuple(Floor(36, 124, height) for height in (172, 144, 116, 88, 60)),
    ladders=tuple(Ladder(x, bottom - 28, bottom) for bottom in (172, 144, 116, 88) for x in (42, 62, 98, 118)),
)

LAYOUTS = (GIRDERS, RIVETS)
