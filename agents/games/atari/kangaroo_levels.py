"""Where things stand in Kangaroo's three levels.

The figures are what the game enforces, which is not always what it draws: a platform spans exactly the values of
the player's `x` that it supports (at most a pixel from the picture), and a ladder spans the feet's whole journey.
Level 2 has a ladder that is not drawn, and level 3 draws two that cannot be climbed.
"""

from typing import NamedTuple


class Level(NamedTuple):
    platforms: dict[int, tuple[tuple[int, int], ...]]
    """(left, right) of each platform, by its top."""
    ladders: tuple[tuple[int, int, int], ...]
    """(left, top, bottom)."""
    fruits: tuple[tuple[int, int], ...]
    """(left, top)."""
    bell: tuple[int, int]
    """(left, top)."""
    starts: tuple[tuple[int, int], ...]
    """The player's (x, bottom) when a modification starts it on the ground, the first or the second floor."""


_WALL_TO_WALL = ((16, 144),)

LEVELS = (
    Level(
        platforms=dict.fromkeys((172, 124, 76, 28), _WALL_TO_WALL),
        ladders=((132, 124, 172), (20, 76, 124), (132, 28, 76)),
        fruits=((59, 60), (39, 84), (119, 108)),
        bell=(93, 36),
        starts=((27, 172), (84, 124), (119, 76)),
    ),
    Level(
        platforms={
            172: _WALL_TO_WALL,
            164: ((27, 52),),
            156: ((47, 80),),
            148: ((75, 108),),
            140: ((103, 136),),
            124: ((16, 44), (52, 144)),
            108: ((16, 48),),
            100: ((55, 76),),
            92: ((83, 104),),
            84: ((111, 136),),
            76: ((16, 76), (84, 144)),
            68: ((27, 56),),
            60: ((63, 84),),
            52: ((91, 112),),
            44: ((119, 144),),
            28: _WALL_TO_WALL,
        },
        ladders=((120, 124, 140), (24, 108, 124), (116, 76, 84), (128, 28, 44)),
        fruits=((43, 68), (125, 92), (95, 140)),
        bell=(31, 36),
        starts=((27, 172), (84, 124), (119, 76)),
    ),
    Level(
        platforms={
            172: _WALL_TO_WALL,
            164: ((107, 144),),
            156: ((83, 104),),
            148: ((63, 80),),
            140: ((16, 47), (87, 104)),
            132: ((103, 124),),
            124: ((123, 144),),
            116: ((99, 116),),
            108: ((16, 96),),
            100: ((47, 64),),
            92: ((16, 44), (76, 144)),
            84: ((51, 72),),
            76: ((100, 144),),
            60: ((95, 132),),
            52: ((75, 92),),
            44: ((59, 73),),
            36: ((79, 96),),
            28: _WALL_TO_WALL,
        },
        ladders=((36, 108, 140), (132, 76, 92), (120, 60, 76), (104, 28, 60)),
        fruits=((18, 60), (125, 92), (90, 116)),
        bell=(130, 36),
        starts=((27, 172), (84, 108), (119, 76)),
    ),
)
