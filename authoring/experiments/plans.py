"""Which agents each experiment trains, and which games it has them play."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ...agents.games.registry import Setup

OMITTED = {"kangaroo": "punching", "seaquest": "shooting", "donkeykong": "jumping"}


@dataclass(frozen=True)
class Arm:
    """An agent from the shipped policy that omits the game's skill. It trains on the paper's variant."""

    game: str
    label: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Those that differ from the defaults. Without any, it is the rules alone."""
    draft: bool = False
    """From that policy's first draft, before the loop revised it."""

    @property
    def name(self) -> str:
        seed = [f"{self.settings['seed']}"] if self.settings else []
        return "-".join([self.game, *self.label.replace(",", "").split(), *seed])


@dataclass(frozen=True)
class Test:
    __test__ = False

    label: str
    variant: str | None = "paper"
    mods: tuple[str, ...] = ()

    def setup(self, game: str) -> Setup:
        return Setup.choose(game, self.variant, self.mods)


Plan = list[tuple[Arm, Test]]

_PAPER = Test("paper variant")
_NO_ENEMIES = Test("no enemies", mods=("disable_enemies",))
_OTHER_LADDERS = Test("other ladders", None, ("disable_coconut", "change_level_1"))
_ABLATIONS = {"logic blender, soft": {}, "neural blender, soft": {"blender": "neural"}}
_ABLATIONS |= {"logic blender, rigid": {"rigid": True}}


def _trained(game: str, label: str, steps: int, seed: int = 0, **more: Any) -> Arm:
    return Arm(game, label, {"neural": "objects", "steps": steps, "seed": seed, **more})


def _blend(game: str) -> list[Arm]:
    return [
        Arm(game, "rules"),
        _trained(game, "logic", 1_000_000, agent="logic"),
        _trained(game, "neural", 4_000_000, agent="neural"),
        _trained(game, "blend", 4_000_000),
        _trained(game, "blend", 4_000_000, seed=1),
    ]


def _robustness(game: str) -> Plan:
    rules, _, neural, blend, _ = _blend(game)
    tests = [_NO_ENEMIES, *[_OTHER_LADDERS] * (game == "kangaroo")]
    return [(arm, test) for test in tests for arm in (rules, neural, blend)]


def _blenders(game: str) -> list[Arm]:
    # Without validation each ends as its last checkpoint, and never as the untrained rules.
    return [_trained(game, label, 1_000_000, validation_share=0, **more) for label, more in _ABLATIONS.items()]


def _draft(game: str) -> list[Arm]:
    rules, logic, _, blend, _ = _blend(game)
    return [replace(arm, label=f"draft, {arm.label}", draft=True) for arm in (rules, logic, blend)]


def _pixels(game: str) -> list[Arm]:
    common = {"neural": "pixels", "validation_share": 0}
    return [
        Arm(game, "rules"),
        _trained(game, "pixels", 3_000_000, advise_pixels=False, **common),
        _trained(game, "pixels, advised", 1_000_000, **common),
    ]


PLANS: dict[str, Plan] = {
    "blend": [(arm, _PAPER) for game in OMITTED for arm in _blend(game)],
    "draft": [(arm, _PAPER) for arm in _draft("donkeykong")],
    "robustness": [each for game in OMITTED for each in _robustness(game)],
    "blenders": [(arm, _PAPER) for game in ("kangaroo", "seaquest") for arm in _blenders(game)],
    "pixels": [(arm, _PAPER) for arm in _pixels("kangaroo")],
}
