"""States in words. What an omitted skill hides is left out."""

from collections import Counter

import numpy as np

from ...agents.games.spec import COMMON_COLUMNS, GameSpec

PRESENT, X, Y, W, H, DX, DY, VX, VY, FACING, VALUE = range(len(COMMON_COLUMNS))
REACH = 70
"""In pixels of the screen. Objects beyond it are not near."""
_CROWD = 12


class Narrator:
    """`objects` is [slots, columns] and `scene` is [columns] throughout."""

    def __init__(self, spec: GameSpec) -> None:
        self.spec = spec
        self.names = [category.name for category in spec.slot_categories]
        shown = [(slot, each) for slot, each in enumerate(spec.slot_categories) if each.name not in spec.hidden]
        self.fixed = [slot for slot, category in shown if category.fixed]
        self.gauges = [slot for slot, category in shown if category.gauge]
        self.harmful = [slot for slot, category in shown if category.harmful]
        self.others = [slot for slot, _ in shown if slot not in {*self.fixed, *self.gauges, spec.controlled_slot}]

    def levels(self, scenes: np.ndarray) -> np.ndarray:
        """[steps] from [steps, columns]. A game without levels is always on the first."""
        if "level" not in self.spec.scene_fields:
            return np.ones(len(scenes), int)
        return scenes[:, self.spec.scene_columns.index("level")].astype(int)

    def added(self, objects: np.ndarray, slot: int) -> str:
        """The added fields that are not 0."""
        names = self.spec.visible(self.spec.slot_categories[slot].fields)
        values = {name: objects[slot, self.spec.columns.index(name)] for name in names}
        return "".join(
            f" {name}" + f"={value:g}" * (name not in self.spec.truths) for name, value in values.items() if value
        )

    def player(self, objects: np.ndarray) -> str:
        row = objects[self.spec.controlled_slot]
        if not row[PRESENT]:
            return "absent"
        place = f"x={row[X]:g} y={row[Y]:g}" + (f" bottom={row[Y] + row[H] / 2:g}" if self.fixed else "")
        return f"{place} facing={row[FACING]:+g}{self.added(objects, self.spec.controlled_slot)}"

    def gaps(self, objects: np.ndarray, slots: list[int]) -> np.ndarray:
        """In pixels of the screen, from the player's box to each of those; infinite for an empty slot."""
        rows, player = objects[slots], objects[self.spec.controlled_slot]
        apart = np.abs(rows[:, [X, Y]] - player[[X, Y]]) - (rows[:, [W, H]] + player[[W, H]]) / 2
        return np.where(rows[:, PRESENT] > 0, np.hypot(*np.maximum(apart, 0).T) / self.spec.unit, np.inf)

    def nearest(self, objects: np.ndarray, slots: list[int], count: int, within: float = REACH) -> list[int]:
        gaps = self.gaps(objects, slots)
        return [slots[index] for index in np.argsort(gaps, kind="stable")[:count] if gaps[index] <= within]

    def relative(self, objects: np.ndarray, slots: list[int]) -> str:
        player, parts = objects[self.spec.controlled_slot], []
        for slot, row in zip(slots, objects[slots], strict=True):
            motion = f" v({row[VX]:g},{row[VY]:g})" if row[VX] or row[VY] else ""
            offset = f"({row[X] - player[X]:+g},{row[Y] - player[Y]:+g})"
            parts.append(f"{self.names[slot]}{offset}{motion}{self.added(objects, slot)}")
        return ", ".join(parts)

    def absolute(self, objects: np.ndarray) -> list[str]:
        """A line for each object, though of a crowd only the nearest."""
        slots, crowds = [slot for slot in (self.spec.controlled_slot, *self.others) if objects[slot, PRESENT]], []
        for name, count in Counter(self.names[slot] for slot in slots).items():
            if count > _CROWD:
                kept = self.nearest(objects, [slot for slot in slots if self.names[slot] == name], _CROWD, np.inf)
                slots = [slot for slot in slots if self.names[slot] != name or slot in kept]
                crowds.append(f"(and {count - _CROWD} more of {name}, further away)")
        return [
            f"{self.names[slot]} "
            + " ".join(f"{COMMON_COLUMNS[column]}={objects[slot, column]:g}" for column in range(X, VALUE))
            + self.added(objects, slot)
            for slot in slots
        ] + crowds

    def status(self, objects: np.ndarray, scene: np.ndarray) -> str:
        spec = self.spec
        parts = [f"{name}={scene[spec.scene_columns.index(name)]:g}" for name in spec.visible(spec.scene_fields)]
        single = [slot for slot in self.gauges if spec.slot_categories[slot].slots == 1]
        return " ".join([*parts, *(f"{self.names[slot]}.value={objects[slot, VALUE]:g}" for slot in single)])

    def layout(self, objects: np.ndarray) -> list[str]:
        """The fixed objects: a line per category, from the bottom of the screen up."""
        boxes: dict[str, list[str]] = {}
        for slot in sorted(self.fixed, key=lambda slot: (-objects[slot, Y], objects[slot, X])):
            present, x, y, w, h = objects[slot, :DX]
            if present:
                box = f"[x {x - w / 2:g}..{x + w / 2:g}, y {y - h / 2:g}..{y + h / 2:g}{self.added(objects, slot)}]"
                boxes.setdefault(self.names[slot], []).append(box)
        return [f"{name}: {' '.join(found)}" for name, found in sorted(boxes.items())]
