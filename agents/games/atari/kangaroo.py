"""Kangaroo.

The game counts heights in rows of 8 pixels. Moving things come from OCAtari, less those that are not really there.
The rest comes from `kangaroo_levels`, because the RAM that OCAtari reads for it doubles as scratch space.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from ..motion import Box
from ..spec import Category, GameSpec, Skill
from .adapter import ACTIONS, FIRE_ACTIONS, SCREEN, Adapter
from .kangaroo_levels import LEVELS, Level

# RAM addresses. Each monkey, thrown coconut and fruit has a byte of its own, from the address on.
MONKEY_STATE, MONKEY_ROW = 4, 8
PLAYER_ROW, PLAYER_X, POSE = 16, 17, 18
COUNTER = 19
"""Frames into the pose, or left in a pause, or, when standing, of holding up before a jump starts."""
THROWN_STATE, THROWN_ROW = 21, 25
FALLING_ROW, FALLING_X, FALLING_STATE = 33, 34, 35
LEVEL, BELL_STATE, FRUIT_STATE, PHASE, CLOCK, MODE, TIMER = 36, 41, 42, 54, 57, 58, 59

# Values of PHASE.
PLAYING, DYING, FIRE_HELD, PAUSED, CLEARED = 0, 1, 2, 128, 192
TITLE_SCREEN = 128
"""A bit of MODE. The title screen follows the last life, and reuses the objects' RAM."""
# Bits of POSE.
RIGHT, DUCKING, CLIMBING, JUMPING, PUNCHING = 8, 16, 32, 64, 128
BUSY = CLIMBING | JUMPING | PUNCHING

GONE = 128
"""The bit that marks an unused monkey, coconut, fruit or bell."""
ROWS = 22
"""In one level. The falling coconut's row is counted through all three."""
X_OFFSET, FEET_OFFSET = 19, 28
"""From PLAYER_X to the player's centre, and from 8 * PLAYER_ROW to its feet."""
CHILD_LEFTS = (129, 125, 121, 117, 113, 117, 121, 125)
FRUITS = ((7, 11, 100), (7, 9, 200), (8, 11, 400), (8, 11, 800))
"""(width, height, points) of each kind."""
RINGS = 3

SPEC = GameSpec(
    name="kangaroo",
    actions=ACTIONS,
    size=SCREEN,
    controlled="Player",
    categories=(
        Category(
            "Player",
            1,
            "You, the mother kangaroo. `bottom` is your feet: it equals the `top` of the platform that you stand or "
            "duck on. `facing` is the way you look.",
            {
                "climbing": "1 while on a ladder, else 0",
                "jumping": "1 from the start of a jump until it lands, else 0",
                "ducking": "1 while ducking, else 0",
                "jump_delay": "steps for which up must still be held before a jump starts; 0 except after a climb",
                "punching": "1 while a punch lasts, else 0",
                "punch_ready": "1 if a fire action would start a punch now, else 0",
            },
        ),
        Category("Child", 1, "Your baby. It paces on the highest platform."),
        Category(
            "Monkey",
            4,
            "An enemy that climbs the tree right of the platforms, walks in and throws coconuts.",
            {"throwing": "1 while it winds up for a throw, else 0"},
            harmful=True,
        ),
        Category(
            "FallingCoconut",
            1,
            "Bounces along the top of the screen, then drops. Deadly.",
            {"dropping": "1 once it is dropping, 0 while it bounces along the top"},
            harmful=True,
        ),
        Category("ThrownCoconut", 3, "Flies level to the left. Deadly.", harmful=True),
        Category("Fruit", 3, "Hangs in the air. `value` is its points."),
        Category(
            "Bell",
            1,
            "Brings back fruit that was taken. `value` is how many more times it can be rung.",
            {"ringing": "1 while it swings and cannot be rung, else 0"},
        ),
        Category(
            "Ladder",
            4,
            "Its `bottom` equals the `top` of the platform that it starts from, and its `top` equals the `top` of the "
            "platform that it leads to.",
            fixed=True,
        ),
        Category(
            "Platform",
            20,
            "A floor or a ledge. Its `top` is the surface, which holds you exactly while left <= player.x <= right.",
            fixed=True,
        ),
    ),
    scene_fields={
        "level": "the layout shown: 1, 2 or 3",
        "time": "the timer, which counts down from 2000 in hundreds; at 0 a life is lost",
    },
    truths=frozenset({"climbing", "jumping", "ducking", "punching", "punch_ready", "throwing", "dropping", "ringing"}),
    skills={"punching": Skill(FIRE_ACTIONS, ("punch", "fire", "fist", "knock"), fields=("punching", "punch_ready"))},
    modifications={
        "disable_monkeys": "No monkeys, and so no thrown coconuts.",
        "disable_coconut": "No falling coconut.",
        "disable_thrown_coconut": "Monkeys throw nothing.",
        "disable_enemies": "No monkeys and no coconuts of either kind.",
        "unlimited_time": "The timer never runs out.",
        "change_level_0": "Level 1 repeats.",
        "change_level_1": "The game starts on level 2, which repeats.",
        "change_level_2": "The game starts on level 3, which repeats.",
        "set_kangaroo_position_floor1": "Every life and level starts one floor above the ground.",
        "set_kangaroo_position_floor2": "Every life and level starts two floors above the ground.",
        "randomize_kangaroo_position": "Every life and level starts on a random one of the three floors.",
    },
    variants={"paper": ("disable_coconut", "change_level_0", "randomize_kangaroo_position")},
)

(PLAYER,), (CHILD,), MONKEYS, (FALLING,), THROWN, FRUIT_SLOTS, (BELL,), LADDERS, PLATFORMS = (
    SPEC.slots([category.name]) for category in SPEC.categories
)


def _scenery(level: Level) -> dict[int, Box]:
    ladders: list[Box] = [(left, top, 8, bottom - top, 0, 0) for left, top, bottom in level.ladders]
    platforms = [(left, top, right - left, 4, 0, 0) for top, spans in level.platforms.items() for left, right in spans]
    return dict([*zip(LADDERS, ladders, strict=False), *zip(PLATFORMS, platforms, strict=False)])


SCENERY = tuple(_scenery(level) for level in LEVELS)


def _added(throwing: bool = False, dropping: bool = False, ringing: bool = False) -> tuple[float, ...]:
    """The added columns of anything but the player."""
    return 0, 0, 0, 0, 0, 0, throwing, dropping, ringing


def _player(left: float, top: float, ram: list[int]) -> Box:
    pose, phase = ram[POSE], ram[PHASE]
    if phase not in (PLAYING, FIRE_HELD):
        return left, top, 8, 24, 0, 0
    climbing, jumping, ducking = pose & CLIMBING > 0, pose & JUMPING > 0, pose & DUCKING > 0
    tucked = jumping and pose & 7 == 2
    # On a ladder the RIGHT bit only animates the legs.
    facing = 0 if climbing else 1 if pose & RIGHT else -1
    delay = 0 if pose & (BUSY | DUCKING) else ram[COUNTER] / 4
    fields = climbing, jumping, ducking, delay, pose & PUNCHING > 0, phase == PLAYING and not pose & BUSY
    return left, top, 8, 16 if ducking or tucked else 24, facing, 0, *fields, 0, 0, 0


class Kangaroo(Adapter):
    rom = "kangaroo"
    spec = SPEC

    def boxes(self, ram: list[int]) -> Mapping[int, Box]:
        if ram[MODE] & TITLE_SCREEN:
            return {}
        found, number = self.extract(ram), ram[LEVEL]
        level, boxes = LEVELS[number], SCENERY[number].copy()
        if ram[PLAYER_ROW] < ROWS:
            boxes[PLAYER] = _player(found[PLAYER][0], found[PLAYER][1], ram)
        boxes[CHILD] = (CHILD_LEFTS[6 if ram[PHASE] == CLEARED else ram[CLOCK] // 16 % 8], 12, 8, 15, 0, 0)

        for index, slot in enumerate(reversed(MONKEYS)):
            state = ram[MONKEY_STATE + index]
            beaten = state & 15 == 8
            if ram[MONKEY_ROW + index] < ROWS and not state & GONE and not beaten:
                boxes[slot] = (*found[slot], *_added(throwing=state & 0x13 == 2))
        if 0 <= ram[FALLING_ROW] - ROWS * number < ROWS:
            boxes[FALLING] = (*found[FALLING], *_added(dropping=ram[FALLING_STATE] & 64 > 0))
        for index, slot in enumerate(THROWN):
            # A coconut has its place from the wind-up on, and keeps it if it is never thrown.
            if ram[THROWN_ROW + index] < ROWS and not ram[THROWN_STATE + index] & GONE:
                boxes[slot] = (*found[slot][:4], -1, 0)

        for index, slot in enumerate(FRUIT_SLOTS):
            if not (state := ram[FRUIT_STATE + index]) & GONE:
                width, height, points = FRUITS[state % 4]
                boxes[slot] = (*level.fruits[index], width, height, 0, points)
        if not (state := ram[BELL_STATE]) & GONE:
            boxes[BELL] = (*level.bell, 6, 11, 0, RINGS - state // 16 % 4, *_added(ringing=state & 64 > 0))
        return boxes

    def scene(self, ram: list[int]) -> tuple[float, ...]:
        # Two decimal digits, of which 10 is a blank.
        tens, units = divmod(ram[TIMER], 16)
        return ram[LEVEL] + 1, tens % 10 * 1000 + units % 10 * 100

    def in_play(self, ram: list[int]) -> bool:
        return ram[PHASE] in (PLAYING, FIRE_HELD)

    def level_cleared(self, ram: list[int]) -> bool:
        return ram[PHASE] == CLEARED

    def modification(self, name: str) -> Callable[[], None]:
        match name:
            case "disable_coconut":
                return self._hide_falling_coconut
            case "disable_thrown_coconut":
                return self._hide_thrown_coconuts
            case "disable_enemies":
                return self._together("disable_monkeys", "disable_coconut", "disable_thrown_coconut")
            case "change_level_0" | "change_level_1" | "change_level_2":
                return partial(self._keep_level, int(name[-1]))
            case "set_kangaroo_position_floor1" | "set_kangaroo_position_floor2":
                return self._start_on([int(name[-1])])
            case "randomize_kangaroo_position":
                return self._start_on(range(3))
        return super().modification(name)

    def _together(self, *names: str) -> Callable[[], None]:
        hooks = [self.modification(name) for name in names]

        def run() -> None:
            for hook in hooks:
                hook()

        return run

    def _hide_falling_coconut(self) -> None:
        # It drops for ever, far below the screen. Removing it would make the game show a new one within the frame.
        self.memory.set_ram(FALLING_ROW, 200)
        self.memory.set_ram(FALLING_X, 0)
        self.memory.set_ram(FALLING_STATE, 64)

    def _hide_thrown_coconuts(self) -> None:
        for index in range(len(THROWN)):
            self.memory.set_ram(THROWN_ROW + index, 255)

    def _keep_level(self, number: int) -> None:
        ram = self.memory.get_ram()
        about_to_advance = ram[PHASE] == CLEARED and ram[COUNTER] == 1
        self.memory.set_ram(LEVEL, (number - about_to_advance) % 256)

    def _start_on(self, floors: Sequence[int]) -> Callable[[], None]:
        pending = True

        def place() -> None:
            nonlocal pending
            ram = self.memory.get_ram()
            if ram[PHASE] in (DYING, CLEARED):
                pending = True
            elif pending and ram[PLAYER_ROW] < ROWS:
                pending = False
                x, feet = LEVELS[ram[LEVEL]].starts[self.rng.choice(floors)]
                self.memory.set_ram(PLAYER_X, x - X_OFFSET)
                self.memory.set_ram(PLAYER_ROW, (feet - FEET_OFFSET) // 8)
                if ram[PHASE] != PAUSED:
                    # The player has had one frame, in which it may have begun to duck or jump.
                    self.memory.set_ram(POSE, RIGHT)
                    self.memory.set_ram(COUNTER, 0)

        return place


ADAPTER = Kangaroo
