"""From boxes to rows of the objects array, with each object's motion."""

from collections.abc import Iterable, Mapping

import numpy as np

from .spec import GameSpec

Box = tuple[float, ...]
"""(left, top, width, height, facing, value), then optionally the game's added columns in the spec's order.

A facing of 0 stands for the direction in which the object last moved sideways.
"""

TELEPORT = 24
"""An object that moves further in one step is taken to be a new one."""


class Tracker:
    def __init__(self, spec: GameSpec, teleport: float = TELEPORT) -> None:
        self._teleport = teleport
        self.objects = np.zeros((len(spec.slot_categories), len(spec.columns)), np.float32)
        self._padding = (0.0,) * len(spec.added_columns)
        self._tracks: dict[int, tuple[tuple[float, ...], int, float]] = {}
        """By slot: the last four centres, newest first; how many steps they span; the heading."""
        self._resting: dict[int, Box] = {}

    def forget(self) -> None:
        """Treat every object as new."""
        self.objects.fill(0)
        self._tracks.clear()
        self._resting.clear()

    def update(self, boxes: Mapping[int, Box], replaced: Iterable[int] = ()) -> None:
        """Bring `objects` up to date with this step's boxes, keyed by slot. The `replaced` slots hold new objects."""
        objects, tracks, resting, teleport = self.objects, self._tracks, self._resting, self._teleport
        for slot in tracks.keys() - (boxes.keys() - replaced):
            objects[slot] = 0
            del tracks[slot]
            resting.pop(slot, None)
        for slot, box in boxes.items():
            if resting.get(slot) == box:
                continue
            left, top, w, h, facing, value, *added = box
            x, y = left + w / 2, top + h / 2
            track = tracks.get(slot)
            if track is None or abs(x - track[0][0]) > teleport or abs(y - track[0][1]) > teleport:
                track = ((x, y) * 4, 0, 0)
            past, span, heading = track
            dx, dy = x - past[0], y - past[1]
            heading = facing or ((dx > 0) - (dx < 0)) or heading
            # A young object is averaged over the steps that it has lived, or it would seem slower than it is.
            vx, vy = (x - past[6]) / (span or 1), (y - past[7]) / (span or 1)
            objects[slot] = (1, x, y, w, h, dx, dy, vx, vy, heading, value, *(added or self._padding))
            tracks[slot] = ((x, y, *past[:6]), min(span + 1, 4), heading)
            if span == 4 and past == (x, y) * 4:
                resting[slot] = box
            else:
                resting.pop(slot, None)
