"""Freeway."""

from collections.abc import Callable

from ..motion import Box
from ..spec import Category, GameSpec
from .adapter import ACTIONS, SCREEN, Adapter

CAR_TIMERS = range(33, 43)
"""Addresses in RAM. A car moves when its timer runs out."""
HELD, RELEASED = 100, 0
FACING = (0, 0, *(-1,) * 5, *(1,) * 5)
"""By slot: the chickens, then the cars from the top lane down."""


class Freeway(Adapter):
    rom = "freeway"
    spec = GameSpec(
        name="freeway",
        actions=ACTIONS,
        size=SCREEN,
        controlled="Chicken",
        categories=(
            Category("Chicken", 2, "You are the left one. The right one belongs to a second player and stays put."),
            Category("Car", 10, "One in each lane."),
        ),
        modifications={
            "stop_random_car": "Cars stop and start at random, each on its own.",
            "align_all_cars": "Cars stop and start at random, all together.",
            "stop_all_cars": "All cars are parked at the sides of the screen.",
            **{f"all_{color}_cars": f"All cars are {color}." for color in ("black", "white", "red", "green", "blue")},
        },
        variants={"paper": ()},
    )

    def boxes(self, ram: list[int]) -> dict[int, Box]:
        found = self.extract(ram).items()
        return {slot: (left, top, w, h, FACING[slot], 0) for slot, (left, top, w, h, _, _) in found if left < SCREEN[0]}

    def modification(self, name: str) -> Callable[[], None]:
        # HackAtari's versions of these two draw from the global `random`.
        seeded = {"stop_random_car": self._stop_random_car, "align_all_cars": self._align_all_cars}
        return seeded.get(name) or super().modification(name)

    def _stop_random_car(self) -> None:
        timer = CAR_TIMERS[self.rng.integers(len(CAR_TIMERS))]
        self.memory.set_ram(timer, HELD if self.rng.random() < 0.9 else RELEASED)

    def _align_all_cars(self) -> None:
        value = HELD if self.rng.random() < 0.4 else RELEASED
        for timer in CAR_TIMERS:
            self.memory.set_ram(timer, value)


ADAPTER = Freeway
