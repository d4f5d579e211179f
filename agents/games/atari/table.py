"""The games that the generic adapter plays, and what it cannot learn about them from OCAtari."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Entry:
    rom: str
    controlled: str = "Player"
    height: int = 210
    waiting: Mapping[int, int] = field(default_factory=dict)
    """The game waits for FIRE while all these addresses in RAM hold these values."""
    descriptions: Mapping[str, str] = field(default_factory=dict)
    """By category, where OCAtari's own would mislead."""
    fields: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """By category, the attributes of OCAtari's objects that rules can read."""
    wants_array: bool = False
    """Its extractor reshapes the RAM. The others are much faster on a list."""


FIELDS = {
    "damage": "0 while it is whole.",
    "vulnerable": "It can be caught for points.",
    "left_arm_length": "How far that arm is stretched, from 0 to 72.",
    "right_arm_length": "How far that arm is stretched, from 0 to 72.",
    "hooked": "It is on either player's hook.",
    "orientation": "The game's own number for the way it points. `facing` only tells the way it last moved.",
}
TRUTHS = frozenset({"vulnerable", "hooked"})

_ARMS = ("left_arm_length", "right_arm_length")
_MAZE = {"Player": "You. The walls of the maze are not listed.", "PowerPill": "One of the large pills in the corners."}
_ENTRIES = (
    Entry("air_raid", height=250, fields={"Building": ("damage",)}),
    Entry("alien", descriptions=_MAZE, fields={"Alien": ("vulnerable",)}),
    Entry("amidar", descriptions=_MAZE),
    Entry(
        "asterix",
        descriptions={"Consumable": "A thing to collect.", "Reward": "The number shown where one was collected."},
    ),
    Entry("atlantis", "Sentry", descriptions={"Sentry": "Your left and right guns. They never move."}),
    Entry("berzerk", descriptions=_MAZE),
    Entry("bowling", descriptions={"Player": "The bowler. The game waits until you throw."}),
    Entry(
        "boxing",
        descriptions={"Player": "The white boxer, who punches with fire."},
        fields={"Player": _ARMS, "Enemy": _ARMS},
    ),
    Entry(
        "breakout",
        waiting={101: 0},
        descriptions={"Block": "An unbroken run of bricks in one row."},
        wants_array=True,
    ),
    Entry(
        "chopper_command",
        descriptions={"Player": "Your helicopter. The view scrolls, so it may drift against the way it flies."},
        fields={"Player": ("orientation",)},
    ),
    Entry("demon_attack", descriptions={"PlayerMissile": "Your shot. It rests on the cannon until it is fired."}),
    Entry(
        "double_dunk",
        "Player_Small",
        descriptions={
            "Player_Small": "One of your team's two; control passes between them. "
            "Before each play, the game waits until you choose one with fire and a direction."
        },
    ),
    Entry("fishing_derby", "PlayerOneHook", fields={"Fish": ("hooked",)}),
    Entry("frostbite", descriptions={"FloatingBlock": "An ice floe, white or blue."}),
    Entry("gopher"),
    Entry("ice_hockey", descriptions={"Player": "Your team's two skaters. Control passes between them."}),
    Entry("jamesbond"),
    Entry("kung_fu_master"),
    Entry("montezuma_revenge"),
    Entry("ms_pacman", descriptions=_MAZE | {"Pill": "One of the small pills."}),
    Entry("pacman", height=250, descriptions=_MAZE),
    Entry("pong", descriptions={"Player": "Your paddle, on the right.", "Enemy": "The other paddle."}),
    Entry("pooyan", height=220),
    Entry("riverraid", descriptions={"Player": "Your jet. The river's banks and your fuel are not listed."}),
    Entry("skiing", fields={"Player": ("orientation",)}),
    Entry("space_invaders"),
    Entry("star_gunner"),
    Entry("tennis", waiting={32: 255, 34: 64}),
    Entry("venture", descriptions={"Player": "You. The rooms' own walls are not listed."}),
    Entry("yars_revenge", waiting={106: 255, 126: 27}),
)
ENTRIES = {entry.rom.replace("_", ""): entry for entry in _ENTRIES}
