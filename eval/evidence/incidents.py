"""Deaths, endings, setbacks and stalls in a recording."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from ...agents.games.motion import TELEPORT
from .narration import DX, DY, PRESENT, VALUE, VX, VY, H, Narrator, X, Y
from .recording import Recording

LEAD_UP = 20
"""Steps shown before a death."""
STALL_STEPS = 60
STALL_SPREAD = 12
_CONTACT = 3
_REACH = 10
"""Where no box is in contact, one this near is blamed: a game's own test can reach beyond the drawn box."""

_LONGEST_DYING = 80
_TWITCHES = 3
"""A dying player's box may shift in this many steps."""


@dataclass(frozen=True)
class Incident:
    kind: str
    step: int
    level: int
    x: float
    y: float
    steps: int
    rules: tuple[str, ...]
    nearby: str
    circumstances: str
    trace: list[str]


def _incident(game: Recording, kind: str, span: range, trace: list[str]) -> Incident:
    last, narrator = span[-1], game.narrator
    objects = game.objects[last]
    rules = tuple(label for label, _ in Counter(map(game.label, span)).most_common(3))
    nearby = narrator.relative(objects, narrator.nearest(objects, narrator.others, 2, 30))
    x, y = game.player[last, [X, Y]].tolist()
    level = int(game.levels[last])
    return Incident(kind, last, level, x, y, len(span), rules, nearby, game.circumstances(last), trace)


def deaths(game: Recording) -> list[Incident]:
    """The life counter drops long after the mishap, so each is taken at the last step that was in play."""
    found, stretches = [], game.stretches()
    for counted in np.flatnonzero(game.life_lost):
        if life := next((span for span in reversed(stretches) if span.start <= counted), None):
            if game.program.spec.generic:
                hit, culprits = mishap(game.narrator, game.objects, life)
                cause = f"met {game.narrator.names[culprits[0]]}" if culprits else "no collision seen"
                life = range(life.start, hit + 1)
            else:
                cause, culprits = _cause(game, life)
            trace = game.trace(life[-LEAD_UP:], life[-1], culprits)
            found.append(_incident(game, cause, life[-1:], trace))
    return found


def mishap(narrator: Narrator, objects: np.ndarray, life: range) -> tuple[int, list[int]]:
    """A guess at the step of a fatal collision, and the other's slot, where the player stays in sight while dying.

    It is the last time that something closed in on the player, who has hardly moved since.
    """
    player, moves = objects[:, narrator.spec.controlled_slot], 0
    for step in reversed(life[1:][-_LONGEST_DYING:]):
        now, before = (narrator.gaps(objects[at], narrator.others) for at in (step, step - 1))
        if (closing := (now <= _CONTACT) & (now < before) & (before < TELEPORT)).any():
            return step, [narrator.others[int(np.where(closing, now, np.inf).argmin())]]
        if (moves := moves + player[step, [DX, DY]].any()) > _TWITCHES:
            break
    stirring = [step for step in life[-_LONGEST_DYING:] if objects[step][:, [DX, DY]].any()]
    return (stirring or life)[-1], []


def setbacks(game: Recording) -> list[Incident]:
    """Where points were lost, unless the game takes some at most steps anyway."""
    steps = np.flatnonzero(game.points < 0).tolist()
    if len(steps) > len(game) / 4:
        return []
    spans = [range(max(step + 1 - LEAD_UP, 0), step + 1) for step in steps]
    return [
        _incident(game, f"{game.points[span[-1]]:g} to the score", span[-1:], game.trace(span, span[-1]))
        for span in spans
    ]


def ending(game: Recording, terminated: bool) -> Incident:
    """The end of a declared game, which may as well be a win as a loss."""
    kind = f"ended with a reward of {game.points[-1]:.2g}" if terminated else "reached the time limit"
    steps = range(len(game))
    return _incident(game, kind, steps[-1:], game.trace(steps[-LEAD_UP:], steps[-1]))


def _cause(game: Recording, life: range) -> tuple[str, list[int]]:
    narrator, spec, hit = game.narrator, game.program.spec, life[-1]
    after = min(hit + 1, len(game) - 1)
    meters = {narrator.names[slot]: game.objects[:, slot, VALUE] for slot in narrator.gauges}
    if "time" in spec.scene_fields:
        meters["time"] = game.scene[:, spec.scene_columns.index("time")]
    for name, values in meters.items():
        if min(values[hit], values[after]) <= 0 < values[life.start : life.stop].max():
            return f"{name} ran out", []
    speed = np.abs(game.objects[hit][:, [VX, VY]]).max() / spec.unit
    for step, reach in ((after, _CONTACT), (hit, _REACH + speed)):
        if game.player[step, PRESENT] and (slots := narrator.nearest(game.objects[step], narrator.harmful, 1, reach)):
            return f"hit by {narrator.names[slots[0]]}", slots
    feet = game.player[hit : hit + 8, Y] + game.player[hit : hit + 8, H] / 2
    falling = narrator.fixed and not spec.declared and (game.player[hit, DY] > 0 or feet.max() > feet[0] + 4)
    return "fall" if falling else "no collision", []


def stalls(game: Recording) -> list[Incident]:
    """Where the player stands, or moves to and fro, for long and without points."""
    found = []
    for span in game.stretches():
        start = span.start
        while start + STALL_STEPS <= span.stop:
            positions = game.player[start : span.stop, [X, Y]]
            spread = np.maximum.accumulate(positions) - np.minimum.accumulate(positions)
            ended = (spread.max(1) > STALL_SPREAD * game.program.spec.unit) | (game.points[start : span.stop] != 0)
            length = int(ended.argmax()) if ended.any() else len(ended)
            if length >= STALL_STEPS:
                middle = start + length // 2
                moves = np.ptp(game.player[middle : middle + 20, [X, Y]], axis=0).any()
                shown = range(middle, middle + 12)
                incident = _incident(
                    game, "oscillates" if moves else "stands", shown, game.trace(shown, middle, others=2)
                )
                found.append(replace(incident, steps=length))
            start += length if length >= STALL_STEPS else STALL_STEPS // 4
    return found
