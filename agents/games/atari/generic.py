"""One adapter for every game that has none of its own. It reports OCAtari's objects, without the phantoms."""

import logging
from collections.abc import Iterator
from functools import cache
from typing import Any, ClassVar

import numpy as np

from ..motion import Box
from ..spec import Category, GameSpec
from .adapter import ACTIONS, SCREEN, Adapter
from .foreign import declared_categories
from .table import ENTRIES, FIELDS, TRUTHS, Entry


class Generic(Adapter):
    entry: ClassVar[Entry]
    slots: ClassVar[dict[str, tuple[int, ...]]]
    """By category."""

    def boxes(self, ram: list[int]) -> dict[int, Box]:
        spec, boxes, strays = self.spec, {}, []
        categories, added = spec.slot_categories, spec.added_columns
        for slot, kind, found, box in self._on_screen(ram):
            if added:
                own = self.entry.fields.get(kind, ())
                box = (*box, *(float(getattr(found, name)) if name in own else 0 for name in added))
            if slot < len(categories) and categories[slot].name == kind:
                boxes[slot] = box
            else:
                strays.append((kind, box))
        # Beyond the first screens, some extractors put an object into another category's slot.
        for kind, box in strays:
            if free := [slot for slot in self.slots.get(kind, ()) if slot not in boxes]:
                boxes[free[0]] = box
        self._present = spec.controlled_slot in boxes
        return boxes

    def in_play(self, ram: list[int]) -> bool:
        return self._present

    def waits_for_fire(self, ram: list[int]) -> bool:
        waiting = self.entry.waiting
        return bool(waiting) and all(ram[address] == value for address, value in waiting.items())

    def _on_screen(self, ram: list[int]) -> Iterator[tuple[int, str, Any, Box]]:
        try:
            self.extract.update(np.array(ram) if self.entry.wants_array else ram)
        except Exception as error:  # Another project's code, in a state of the game that it never met.
            _warn_once(self.spec.name, type(error).__name__)
        width, height = self.spec.size
        for slot, found in enumerate(self.extract.objects):
            if found:
                left, top, w, h = found.xywh
                # An object that has not been placed yet lies at the origin.
                if w > 0 and h > 0 and -w < left < width and -h < top < height and (left or top):
                    yield slot, found.category, found, (left, top, w, h, 0, 0)


@cache
def _warn_once(game: str, cause: str) -> None:
    logging.getLogger(__name__).warning(
        "OCAtari cannot read some states of %s (%s). In those, objects stay where they were last seen.", game, cause
    )


@cache
def generic_adapter(game: str) -> type[Adapter]:
    entry = ENTRIES[game]
    categories = tuple(
        Category(
            name,
            slots,
            entry.descriptions.get(name, description),
            {field: FIELDS[field] for field in entry.fields.get(name, ())},
        )
        for name, slots, description in declared_categories(game)
    )
    spec = GameSpec(game, ACTIONS, categories, entry.controlled, (SCREEN[0], entry.height), truths=TRUTHS, generic=True)
    slots = {category.name: spec.slots([category.name]) for category in categories}
    return type(game, (Generic,), {"spec": spec, "rom": entry.rom, "entry": entry, "slots": slots})
