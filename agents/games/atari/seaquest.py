"""Seaquest."""

from collections.abc import Callable

import numpy as np

from ..motion import Box
from ..spec import Category, GameSpec, Skill
from .adapter import ACTIONS, FIRE_ACTIONS, SCREEN, Adapter
from .foreign import Memory

# Addresses in RAM.
GAME_OVER = 35
RESCUES = 60
DIFFICULTY = 61
DIVERS = 62
PLAYER_X = 70
PLAYER_TURNED = 86
TORPEDO_TURNED = 87
DEPTH = 97
OXYGEN = 102
TORPEDO_X = 103
PAUSE = 104
DYING = 105
PATROL_X = 118
# A touch is noted while a frame is drawn, and takes effect in the next frame.
TOUCHED_ENEMY_LANE = 53
TOUCHED_SWIMMER_LANE = 54
TOUCHED_PATROL = 120
# One byte per lane, from the lowest lane up. A lane's diver and its missile are one sprite, the swimmer.
WAVE_X = 30
FORMATION = 36
COLOR = 44
SWIMMER_X = 71
LANE_FLAGS = 89

LANES = range(4)
SUBMARINES, LEFTWARD = 4, 8  # Bits of LANE_FLAGS.
SURFACE, FLOOR = 13, 108  # Values of DEPTH.
FULL_TANK = 64
TORPEDO_SPEED = 20
OFF_SCREEN = range(160, 224)  # Values of WAVE_X at which no member of a wave shows.

# The first slot of each category.
PLAYER, SHARK, SUBMARINE, DIVER, MISSILE, PATROL, TORPEDO, OXYGEN_BAR, COLLECTED = 0, 1, 13, 25, 29, 33, 34, 35, 36


def _facing(flags: int) -> int:
    return -1 if flags & LEFTWARD else 1


class Seaquest(Adapter):
    rom = "seaquest"
    spec = GameSpec(
        name="seaquest",
        actions=ACTIONS,
        size=SCREEN,
        controlled="Player",
        categories=(
            Category("Player", 1, "Your submarine. Absent while it breaks up."),
            Category("Shark", 12, "Swims along a lane, bobbing up and down. Deadly to touch.", harmful=True),
            Category("Submarine", 12, "An enemy submarine in a lane. Deadly to touch.", harmful=True),
            Category("Diver", 4, "Swims along a lane. A touch takes him aboard."),
            Category(
                "EnemyMissile", 4, "Runs ahead of enemy submarines along their lane. Deadly to touch.", harmful=True
            ),
            Category("SurfaceSubmarine", 1, "The patrol submarine on the surface. Deadly to touch.", harmful=True),
            Category("PlayerMissile", 1, "Your torpedo."),
            Category("OxygenBar", 1, "Always present. `value` is the oxygen left, from 64 (full) to 0.", gauge=True),
            Category("CollectedDiver", 6, "One for each diver aboard, with `value` 1.", gauge=True),
        ),
        scene_fields={
            "level": "1 + the number of full rescues so far.",
            "divers": "The number of divers aboard, 0 to 6.",
            "difficulty": "Starts at 0 and sets the speed and the size of enemy waves.",
        },
        skills={
            "shooting": Skill(
                actions=FIRE_ACTIONS,
                words=("shoot", "shot", "fire", "firing", "torpedo", "playermissile", "weapon", "reload"),
                categories=("PlayerMissile",),
            )
        },
        modifications={
            "disable_enemies": "No sharks, submarines or enemy missiles. Divers still come.",
            "unlimited_oxygen": "The tank stays nearly full under water.",
            "gravity": "Under water, your submarine sinks by one pixel every five frames.",
            "random_color_enemies": "Each wave of enemies has a random color.",
        },
        variants={"paper": ()},
    )

    def __init__(self, memory: Memory, rng: np.random.Generator) -> None:
        super().__init__(memory, rng)
        self._torpedo_due = self._frame = self._rescues = 0
        self._colors: dict[int, int] = {}

    def boxes(self, ram: list[int]) -> dict[int, Box]:
        boxes: dict[int, Box] = {OXYGEN_BAR: (49, 170, 63, 5, 0, ram[OXYGEN])}
        for slot, (left, top, w, h, _, _) in self.extract(ram).items():
            if left >= SCREEN[0]:
                continue
            if slot == PLAYER:
                if not ram[GAME_OVER]:
                    boxes[slot] = (ram[PLAYER_X], ram[DEPTH] + 33, w, h, _facing(ram[PLAYER_TURNED]), 0)
            elif slot < PATROL:
                lane = (slot - SHARK) // 3 % 4 if slot < DIVER else 3 - (slot - DIVER) % 4
                flags = ram[LANE_FLAGS + lane]
                facing = _facing(flags)
                # OCAtari leaves the former kind in its slot when a lane changes between sharks and submarines.
                if flags & SUBMARINES:
                    if SUBMARINE <= slot < DIVER:
                        boxes[slot] = (left, top - 1, w, h, facing, 0)
                    elif slot >= MISSILE:
                        boxes[slot] = (left - 1, top, w, h, facing, 0)
                elif slot < SUBMARINE:
                    boxes[slot] = (left, top, w, h, facing, 0)
                elif DIVER <= slot < MISSILE:
                    boxes[slot] = (left, top - 4, w, 14, facing, 0)
            elif slot == PATROL:
                if left:  # It is parked at 0, out of sight, when a life is lost.
                    boxes[slot] = (left, top + 1, w, 7, -1, 0)
            elif slot == TORPEDO:
                boxes[slot] = (left, top, w, h, _facing(ram[TORPEDO_TURNED]), 0)
        for index in range(ram[DIVERS]):
            boxes[COLLECTED + index] = (58 + 8 * index, 178, 8, 9, 0, 1)
        # A torpedo that hits at close range can be followed by the next within one step.
        self.replaced = (TORPEDO,) if ram[TORPEDO_X] != self._torpedo_due else ()
        self._torpedo_due = ram[TORPEDO_X] + TORPEDO_SPEED * _facing(ram[TORPEDO_TURNED])
        return boxes

    def scene(self, ram: list[int]) -> tuple[float, ...]:
        return ram[RESCUES] + 1, ram[DIVERS], ram[DIFFICULTY]

    def in_play(self, ram: list[int]) -> bool:
        # A refill with one to five divers is not a pause: the enemies go on, and the patrol can strike.
        if ram[DYING] or ram[PAUSE] or ram[GAME_OVER]:
            return False
        swimmer_lane = ram[TOUCHED_SWIMMER_LANE]
        hit_by_missile = swimmer_lane in LANES and ram[LANE_FLAGS + swimmer_lane] & SUBMARINES
        rammed = ram[TOUCHED_ENEMY_LANE] in LANES or ram[TOUCHED_PATROL] & 0x80
        surfaced_empty = ram[DEPTH] == SURFACE and ram[OXYGEN] < FULL_TANK and not ram[DIVERS]
        return not (hit_by_missile or rammed or surfaced_empty)

    def level_cleared(self, ram: list[int]) -> bool:
        before, self._rescues = self._rescues, ram[RESCUES]
        return self._rescues > before

    def modification(self, name: str) -> Callable[[], None]:
        # HackAtari's versions reset the level, turn divers into missiles, refill lives, sink the player during
        # pauses and draw from the global `random`.
        return {
            "disable_enemies": self._disable_enemies,
            "unlimited_oxygen": self._unlimited_oxygen,
            "gravity": self._gravity,
            "random_color_enemies": self._random_color_enemies,
        }[name]

    def _disable_enemies(self) -> None:
        ram = self.memory.get_ram()
        self.memory.set_ram(PATROL_X, 200)
        for lane in LANES:
            self.memory.set_ram(FORMATION + lane, 0)
            # An empty wave still crosses the screen, and at the far side it would turn the diver into a missile.
            if ram[SWIMMER_X + lane]:
                self.memory.set_ram(WAVE_X + lane, 80)

    def _unlimited_oxygen(self) -> None:
        ram = self.memory.get_ram()
        # Not quite full, because the game ignores a return to the surface with a full tank.
        if ram[OXYGEN] < FULL_TANK - 1 and ram[DEPTH] > SURFACE and not ram[DYING]:
            self.memory.set_ram(OXYGEN, FULL_TANK - 1)

    def _gravity(self) -> None:
        self._frame += 1
        if self._frame % 5 == 0:
            ram = self.memory.get_ram()
            if SURFACE < ram[DEPTH] < FLOOR and not ram[DYING]:
                self.memory.set_ram(DEPTH, ram[DEPTH] + 1)

    def _random_color_enemies(self) -> None:
        ram = self.memory.get_ram()
        for lane in LANES:
            if ram[WAVE_X + lane] in OFF_SCREEN:
                self._colors.pop(lane, None)
                continue
            if lane not in self._colors:
                # Any hue, but bright enough to show against the water.
                self._colors[lane] = int(16 * self.rng.integers(16) + 2 * self.rng.integers(3, 8))
            self.memory.set_ram(COLOR + lane, self._colors[lane])


ADAPTER = Seaquest
