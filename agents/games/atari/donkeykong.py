"""Donkey Kong."""

import math
from collections.abc import Callable, Mapping

import numpy as np

from ..motion import Box
from ..spec import Category, GameSpec, Skill
from .adapter import ACTIONS, FIRE_ACTIONS, SCREEN, Adapter
from .donkeykong_layout import GIRDERS, LAYOUTS, RIVET_XS, RIVETS, Ladder, Layout
from .env import FRAME_SKIP
from .foreign import Memory, hackatari_hook

# Addresses in RAM. Barrels and flames share four places; the rivets have one for each floor from the second up.
ENEMY_HEADING = 69
JUMP_FRAMES_LEFT = 5
HAMMER_PERIODS_LEFT = 6
PHASE = 12
DYING = 13
SOUND = 15
LAYOUT = 16
PLAYER_X, PLAYER_HEADING, PLAYER_Y = 19, 20, 27
HAMMER_SPRITE, HAMMER_X = 21, 28
RIVET_STATE = 31
BONUS = 36
CLOCK = 104
FIRE_HELD = 105

PLAYING, CLEARED = 255, 2
"""Values of PHASE. In any other the game waits for FIRE, or is over."""
FANFARE = 5
ON_LADDER = 254
HAMMER_HANGING = 127
JUMP_FRAMES, JUMP_HEIGHT = 31, 7
FEET = 39
"""From PLAYER_Y to the row of the screen that the player stands on."""
FULL_BONUS = 5000

_FLOOR = "The floor that it is on or above, counted from 1 at the bottom."

SPEC = GameSpec(
    name="donkeykong",
    actions=ACTIONS,
    size=SCREEN,
    controlled="Player",
    categories=(
        Category(
            "Player",
            1,
            "You, Mario. `bottom` is your feet.",
            {
                "floor": _FLOOR,
                "climbing": "1 between the two ends of a ladder, else 0. It is 0 at either end.",
                "jumping": "1 while in the air, else 0.",
                "has_hammer": "1 while you hold the hammer, else 0.",
                "hammer_time": "Steps until the hammer in your hands is gone; 0 without it.",
            },
        ),
        Category("DonkeyKong", 1, "He stands above the top floor, out of reach.", fixed=True),
        Category("Girlfriend", 1, "She stands above the top floor, out of reach.", fixed=True),
        Category("Hammer", 1, "The hammer while it hangs above its floor, not yet taken.", {"floor": _FLOOR}),
        Category(
            "Barrel",
            4,
            "Level 1 only. `facing` is the way it rolls, or will roll once it has come down.",
            {"floor": _FLOOR, "falling": "1 while it comes down a ladder or off the end of a floor, else 0."},
            harmful=True,
        ),
        Category(
            "Ladder",
            16,
            "A ladder that you can climb. `bottom` and `top` equal your `bottom` at its two ends. "
            "It leads from `floor` to `floor` + 1.",
            {"floor": _FLOOR},
            fixed=True,
        ),
        Category(
            "BrokenLadder",
            4,
            "Level 1 only. You cannot climb it, but barrels come down it, from `floor` + 1 to `floor`.",
            {"floor": _FLOOR},
            fixed=True,
        ),
        Category(
            "Platform",
            6,
            "A floor. As you walk on it your `x` stays from its `left` to its `right`, and your `bottom` from its "
            "`top` to its `bottom`. `facing` is the way barrels roll on it.",
            {"floor": _FLOOR},
            fixed=True,
        ),
        Category("Flame", 4, "Level 2 only. `facing` is the way it is moving.", {"floor": _FLOOR}, harmful=True),
        Category(
            "Rivet",
            8,
            "Level 2 only. A rivet not yet taken. It is set into its floor: its `top` is where your feet are.",
            {"floor": _FLOOR},
        ),
        Category(
            "Gap",
            8,
            "Level 2 only. The hole that a taken rivet leaves, in the same place.",
            {"floor": _FLOOR},
            harmful=True,
        ),
    ),
    scene_fields={
        "level": "The layout shown: 1 (barrels) or 2 (rivets).",
        "time": "The bonus. It counts down from 5000 in hundreds, and at 0 you lose a life.",
    },
    truths=frozenset({"climbing", "jumping", "has_hammer", "falling"}),
    skills={
        "jumping": Skill(
            FIRE_ACTIONS, ("jump", "leap", "hopp", "vault", "airborne", "fire", "button"), fields=("jumping",)
        )
    },
    modifications={
        "no_barrel": "No barrels on level 1. Level 2 keeps its flames.",
        "disable_enemies": "No barrels and no flames.",
        "unlimited_time": "The bonus stays at 4600.",
        "change_level_0": "Level 1 repeats.",
        "change_level_1": "The game starts on level 2, which repeats.",
        "random_start": "Every life and every level starts at a random place on a random floor.",
    },
    variants={"paper": ("change_level_0", "random_start")},
)

(PLAYER,), (KONG,), (GIRLFRIEND,), (HAMMER,) = (
    SPEC.slots([name]) for name in ("Player", "DonkeyKong", "Girlfriend", "Hammer")
)
BARREL_SLOTS, FLAME_SLOTS, RIVET_SLOTS, GAP_SLOTS = (SPEC.slots([name]) for name in ("Barrel", "Flame", "Rivet", "Gap"))


def _paused(ram: list[int]) -> bool:
    return ram[PHASE] != PLAYING or ram[DYING] > 0


def _box(left: int, top: int, w: int, h: int, floor: int, facing: int = 0, falling: bool = False) -> Box:
    """The box of anything but the player."""
    return (left, top, w, h, facing, 0, floor, 0, 0, 0, 0, falling)


def _scenery(layout: Layout) -> dict[int, Box]:
    def ladder_box(ladder: Ladder) -> Box:
        return _box(ladder.x - 2, ladder.top, 4, ladder.bottom - ladder.top, layout.floor_at(ladder.x, ladder.bottom))

    platforms = []
    for number, floor in enumerate(layout.floors, 1):
        top, bottom = sorted((floor.surface(floor.left), floor.surface(floor.right)))
        platforms.append(_box(floor.left, top, floor.right - floor.left, bottom - top, number, floor.flow))
    groups = {
        "Ladder": map(ladder_box, layout.ladders),
        "BrokenLadder": map(ladder_box, layout.broken_ladders),
        "Platform": platforms,
    }
    return {slot: box for name, boxes in groups.items() for slot, box in zip(SPEC.slots([name]), boxes, strict=False)}


SCENERY = tuple(map(_scenery, LAYOUTS))
RIVET_BOXES = tuple(
    _box(x - 2, floor.surface(x), 4, 5, number) for number, floor in enumerate(RIVETS.floors[1:], 2) for x in RIVET_XS
)


class DonkeyKong(Adapter):
    rom = "donkey_kong"
    spec = SPEC

    def __init__(self, memory: Memory, rng: np.random.Generator) -> None:
        super().__init__(memory, rng)
        self._opening = True
        self._placed = False

    def boxes(self, ram: list[int]) -> Mapping[int, Box]:
        # The press that starts play lasts a whole step, so the game also takes it for a jump on the spot, in its next
        # frame. Only a write to RAM could prevent that, and a trace would then not replay. It counts as waiting,
        # and so does the step in which play starts, because the life counter may drop in that same step.
        began_with_play = ram[JUMP_FRAMES_LEFT] > 0 and ram[JUMP_FRAMES_LEFT] + ram[CLOCK] == JUMP_FRAMES + 1
        self._opening = _paused(ram) or (self._opening and (ram[CLOCK] < FRAME_SKIP or began_with_play))

        found, layout = self.extract(ram), LAYOUTS[ram[LAYOUT]]
        boxes = SCENERY[ram[LAYOUT]].copy()
        boxes[PLAYER] = self._player(ram, layout)
        boxes[KONG], boxes[GIRLFRIEND] = found[KONG], found[GIRLFRIEND]
        if ram[HAMMER_SPRITE] == HAMMER_HANGING:
            boxes[HAMMER] = _box(ram[HAMMER_X] - 6, 68, 4, 7, len(layout.floors) - 1)
        # OCAtari takes flames for barrels.
        for index, slot in enumerate(BARREL_SLOTS if layout is GIRDERS else FLAME_SLOTS):
            if enemy := found.get(BARREL_SLOTS[index]):
                left, top, w, h = map(int, enemy[:4])
                heading = ram[ENEMY_HEADING + index]
                falling = heading > 1
                # A falling barrel keeps its old heading in the lowest bit, and turns round when it lands.
                facing = 1 if heading % 2 != falling else -1
                boxes[slot] = _box(left, top, w, h, layout.floor_at(left + w // 2, top + h + falling), facing, falling)
        if layout is RIVETS:
            for index, box in enumerate(RIVET_BOXES):
                # A floor's state grows by 6 for its left rivet and by 12 for its right one.
                taken = ram[RIVET_STATE + index // 2] // 6 >> index % 2 & 1
                boxes[(GAP_SLOTS if taken else RIVET_SLOTS)[index]] = box
        return boxes

    def _player(self, ram: list[int], layout: Layout) -> Box:
        x, feet, jumping = ram[PLAYER_X], ram[PLAYER_Y] + FEET, ram[JUMP_FRAMES_LEFT] > 0
        if jumping and self._opening and not _paused(ram):
            feet, jumping = feet + JUMP_HEIGHT, False
        floor, heading = layout.floor_at(x, feet), ram[PLAYER_HEADING]
        facing = 0 if heading >= ON_LADDER else 1 if heading else -1
        climbing = heading >= ON_LADDER and feet != layout.floors[floor - 1].surface(x)
        # The hammer loses a period each time the clock wraps.
        periods = ram[HAMMER_PERIODS_LEFT]
        hammer_time = math.ceil((256 * periods - ram[CLOCK]) / FRAME_SKIP) if periods else 0
        return (x - 4, feet - 17, 8, 17, facing, 0, floor, climbing, jumping, periods > 0, hammer_time, 0)

    def scene(self, ram: list[int]) -> tuple[float, ...]:
        tens, units = divmod(ram[BONUS], 16)
        # While the game waits, RAM still holds the previous bonus, or none.
        bonus = 1000 * tens + 100 * units if ram[PHASE] in (PLAYING, CLEARED) else FULL_BONUS
        return ram[LAYOUT] + 1, bonus

    def in_play(self, ram: list[int]) -> bool:
        return not self._opening

    def waits_for_fire(self, ram: list[int]) -> bool:
        # Also while dying: the wait begins in the middle of a step, where a policy's own press could end it.
        return _paused(ram) or (self._opening and ram[CLOCK] == 0)

    def level_cleared(self, ram: list[int]) -> bool:
        return ram[PHASE] == CLEARED

    def modification(self, name: str) -> Callable[[], None]:
        match name:
            case "no_barrel":
                return self._no_barrel()
            case "disable_enemies":
                return super().modification("no_barrel")
            case "change_level_0":
                return lambda: self._repeat(0)
            case "change_level_1":
                self._show_rivets()
                return lambda: self._repeat(1)
            case "random_start":
                return self._random_start
        return super().modification(name)

    def _no_barrel(self) -> Callable[[], None]:
        # HackAtari's hook removes the flames too.
        remove_enemies = hackatari_hook(SPEC.name, "no_barrel", self.memory)

        def hook() -> None:
            if LAYOUTS[self.memory.get_ram()[LAYOUT]] is GIRDERS:
                remove_enemies()

        return hook

    def _repeat(self, layout: int) -> None:
        ram = self.memory.get_ram()
        # The game switches to the other layout in the frame after the fanfare.
        if ram[PHASE] == CLEARED and ram[SOUND] != FANFARE:
            self.memory.set_ram(LAYOUT, 1 - layout)

    def _show_rivets(self) -> None:
        self.memory.set_ram(LAYOUT, 1)
        # As the game sets up level 2: the colour, the player's height, the hammer's place and the floors' states.
        for address, value in enumerate((138, 133, 84, 0, 1, 2, 3, 4, 5), start=26):
            self.memory.set_ram(address, value)

    def _random_start(self) -> None:
        ram = self.memory.get_ram()
        if ram[DYING] or ram[PHASE] == CLEARED:
            self._placed = False
        elif not self._placed:
            self._placed = True
            layout = LAYOUTS[ram[LAYOUT]]
            floor = layout.floors[self.rng.integers(len(layout.floors))]
            # Enemies appear on the left: of the top floor on level 1, and of every floor but the lowest on level 2.
            exposed = floor is layout.floors[-1] or layout is RIVETS
            x = int(self.rng.integers(85, RIVET_XS[1]) if exposed else self.rng.integers(floor.left + 1, floor.right))
            self.memory.set_ram(PLAYER_X, x)
            self.memory.set_ram(PLAYER_Y, floor.surface(x) - FEET)
            # Without the opening jump, which would leave the player helpless among enemies.
            self.memory.set_ram(FIRE_HELD, 255)


ADAPTER = DonkeyKong
