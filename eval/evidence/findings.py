"""Watching one game and boiling it down, in the process that plays it."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...agents.games.spec import Observation, stack
from ...agents.play.episodes import Episode
from ...agents.policy.model import Policy
from .incidents import Incident, deaths, ending, setbacks, stalls
from .narration import DX, PRESENT, X, Y
from .recording import CELL, Recording

PATIENCE = 700
"""A playtest game is stopped after this many steps without points, a new place or a lost life."""
ROUTE_POINTS = 30
_EFFECT_STEPS = 4


@dataclass(frozen=True)
class Visit:
    """One stretch of play on a level."""

    level: int
    steps: int
    places: int
    route: list[str]


@dataclass(frozen=True)
class Findings:
    steps_in_play: int
    holds: np.ndarray
    decides: np.ndarray
    futile: np.ndarray
    """Steps, like the last two for each deciding rule and then for no rule, after which the player did not change."""
    truths: np.ndarray
    points: dict[str, float]
    awards: Counter[str]
    level_points: dict[int, float]
    cleared: list[int]
    layouts: dict[int, list[str]]
    visits: list[Visit]
    deaths: list[Incident]
    """Of a declared game, also its end."""
    setbacks: list[Incident]
    stalls: list[Incident]


class Observer:
    """A `Watcher`. It stops a game that has stalled or has used `max_steps`."""

    def __init__(self, policy: Policy, max_steps: int) -> None:
        self._program, self._max_steps = policy.program, max_steps
        self._states: list[Observation] = []
        self._points: list[float] = []
        self._in_play, self._life_lost = [self._program.spec.declared], []
        self._cell, self._terminated = CELL * self._program.spec.unit, False
        self._clears: list[int] = []
        self._seen: set[tuple[float, ...]] = set()
        self._progress = 0

    def see(self, before: Observation, points: float, info: dict[str, Any]) -> bool:
        if info["level_cleared"]:
            self._clears.append(len(self._states))
        self._states.append(before)
        self._points.append(points)
        self._in_play.append(info["in_play"])
        self._life_lost.append(info["life_lost"])
        self._terminated = info.get("terminated", False)
        if points or info["life_lost"]:
            self._seen.clear()
        x, y = before["objects"][self._program.spec.controlled_slot, X : Y + 1].tolist()
        if (place := (x // self._cell, y // self._cell)) not in self._seen:
            self._seen.add(place)
            self._progress = len(self._states)
        return len(self._states) < min(self._max_steps, self._progress + PATIENCE)

    def conclude(self, episode: Episode) -> Findings:
        steps = episode.notes, self._points, self._in_play[:-1], self._life_lost
        found = study(game := Recording(self._program, stack(self._states), *steps), self._clears)
        if self._program.spec.declared and episode.whole and not game.life_lost[-1]:
            found.deaths.append(ending(game, self._terminated))
        return found


def study(game: Recording, clears: list[int]) -> Findings:
    playing, rows, stretches = game.in_play, len(game.program.deciding) + 1, game.stretches()
    points, awards, level_points = defaultdict(float), Counter[str](), defaultdict(float)
    last_in_play = np.maximum.accumulate(np.where(playing, np.arange(len(game)), 0))
    for step in np.flatnonzero(game.points):
        source = "lost " * bool(game.points[step] < 0) + _source(game, int(step))
        points[source] += float(game.points[step])
        awards[source] += 1
        level_points[int(game.levels[last_in_play[step]])] += float(game.points[step])
    firsts = {int(game.levels[span.start]): span.start for span in reversed(stretches)}
    return Findings(
        steps_in_play=int(playing.sum()),
        holds=np.append(game.holds[playing].sum(0), 0),
        decides=np.bincount(game.rules[playing] % rows, minlength=rows),
        futile=np.bincount(game.rules[playing & _unchanged(game)] % rows, minlength=rows),
        truths=game.truths[playing].sum(0),
        points=points,
        awards=awards,
        level_points=level_points,
        cleared=game.levels[last_in_play[clears]].tolist(),
        layouts={level: game.narrator.layout(game.objects[step]) for level, step in firsts.items()},
        visits=[_visit(game, span) for span in stretches],
        deaths=deaths(game),
        setbacks=setbacks(game),
        stalls=stalls(game),
    )


def _unchanged(game: Recording) -> np.ndarray:
    """[steps]: the player is just the same for the next few steps, since many sprites move in jerks."""
    state = np.delete(game.player, range(DX, DX + 4), axis=1)
    changes = np.append(0, np.cumsum((state[1:] != state[:-1]).any(1)))
    return np.append(changes, [-1] * _EFFECT_STEPS)[_EFFECT_STEPS:] == changes


def _source(game: Recording, step: int) -> str:
    """A guess at what paid the points, from what else happened then."""
    narrator, after = game.narrator, min(step + 1, len(game) - 1)
    if not (game.in_play[step] and game.in_play[after]):
        return "at a pause in play (end of a level or a life)"
    slots = [*narrator.others, *narrator.fixed]
    present = game.objects[max(step - 1, 0) : after + 2, slots, PRESENT] > 0
    if gone := sorted({narrator.names[slots[index]] for index in np.flatnonzero((present[:-1] & ~present[1:]).any(0))}):
        return f"as {' and '.join(gone)} vanished"
    near = narrator.nearest(game.objects[after], narrator.others, 1, 20)
    return f"near {narrator.names[near[0]]}" if near else "with nothing near"


def _visit(game: Recording, span: range) -> Visit:
    route = game.trace(span[:: -(-len(span) // ROUTE_POINTS)], span.start, others=0)
    return Visit(int(game.levels[span.start]), len(span), game.places(span), route)
