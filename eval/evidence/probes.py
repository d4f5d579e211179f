"""Probes of a game that nobody has described: each action is held for a few steps, many times, in seeded order."""

from collections import Counter
from dataclasses import dataclass
from math import sqrt

import numpy as np

from ...agents import seeds
from ...agents.games.registry import Setup
from ...agents.games.spec import GameSpec
from .incidents import mishap
from .narration import DX, DY, PRESENT, Narrator, X, Y

STEPS = 3_600
HOLD = 5
_FEWEST = 5
"""An effect that shows in fewer probes of an action is not reported."""
_SIGNIFICANT = 3.0
"""Standard deviations of a sign test."""
_BEFORE = 3
"""Points may be counted this many steps after the event that earns them."""


@dataclass(frozen=True)
class Vanishing:
    category: str
    times: int
    places: np.ndarray
    """[times, 2]: where it was last seen."""


class Probes:
    """Index `t` holds the state before step `t` and what came of that step. Games follow one another."""

    def __init__(self, setup: Setup, spec: GameSpec) -> None:
        self.spec, self.narrator = spec, Narrator(spec)
        self.actions = spec.visible(spec.actions)
        self.games: list[tuple[float, int]] = []
        """The score and length of each that ended."""
        env, rng = setup.make(), np.random.default_rng(seeds.DESCRIPTION)
        # On Atari, a step of rest releases the button and lets a sticky action wear off.
        rest = [] if spec.declared else [0]
        rounds = -(-STEPS // (len(self.actions) * (len(rest) + HOLD)))
        order = [str(action) for _ in range(rounds) for action in rng.permutation(self.actions)]
        plan = [number for action in order for number in (*rest, *[spec.actions.index(action)] * HOLD)]
        (observation, _), playing, start, rows = env.reset(seed=seeds.DESCRIPTION), spec.declared, 0, []
        for step, action in enumerate([*plan, 0]):
            after, points, terminated, truncated, info = env.step(action)
            over, own = terminated or truncated, playing and info["action"] == action
            rows.append((observation["objects"], observation["scene"], points, info["life_lost"], playing, own, over))
            observation, playing = after, info["in_play"]
            if over:
                self.games.append((info["score"], step + 1 - start))
                (observation, _), playing, start = env.reset(), spec.declared, step + 1
        env.close()
        self.objects, self.scene, self.points, self.life_lost, self.in_play, own, over = map(
            np.array, zip(*rows, strict=True)
        )
        self.player = self.objects[:, spec.controlled_slot]
        self._continues = ~(over | self.life_lost)
        starts = np.arange(len(order)) * (len(rest) + HOLD) + len(rest)
        clean = np.array([(own & self._continues)[start : start + HOLD].all() for start in starts])
        clean &= self.in_play[starts + HOLD]
        self._starts = {action: starts[clean & (np.array(order) == action)] for action in self.actions}

    def movers(self, axis: int, sign: int) -> list[str]:
        """The actions under which the player tends to go that way along that axis."""
        path, found = self.path(axis), []
        for action, starts in self._starts.items():
            changes = sign * (path[starts + HOLD] - path[starts])
            along, against = int((changes > 0).sum()), int((changes < 0).sum())
            if along >= 4 * against and along - against > _SIGNIFICANT * sqrt(along + against):
                found.append(action)
        return found or self.causes(sign * np.diff(path) > 0)

    def causes(self, events: np.ndarray) -> list[str]:
        """The actions under which an event [steps] often happens, if it is rare under all the others."""
        times = {
            action: sum(bool(events[start : start + HOLD].any()) for start in starts)
            for action, starts in self._starts.items()
        }
        found = [action for action, count in times.items() if count > max(times.values()) / 4]
        others = [count for action, count in times.items() if action not in found]
        usual = np.mean([times[action] for action in found] or [0])
        return found if others and usual >= max(_FEWEST, 8 * np.mean(others)) else []

    def path(self, axis: int) -> np.ndarray:
        """[steps]: the player's x (axis 0) or y (axis 1), without the jumps of a respawn or a wrap."""
        return np.cumsum(self.player[:, (DX, DY)[axis]], dtype=float)

    def speed(self, axis: int, actions: list[str]) -> float:
        """A step's travel along that axis under those actions, where nothing is in the way."""
        starts = np.concatenate([self._starts[action] for action in actions])
        speeds = np.abs(np.diff(self.path(axis)))[starts[:, None] + np.arange(HOLD)]
        return float(np.quantile(speeds[speeds > 0], 0.8))

    def summoners(self, category: str) -> list[str]:
        """The actions that fill a category, or one slot of it, since both sides' shots may share a category."""
        new = np.diff(self.objects[:, self.spec.slots([category]), PRESENT], axis=0) > 0
        return next(filter(None, map(self.causes, [new.any(1), *new.T[new.sum(0) >= _FEWEST]])), [])

    def vanishings(self, steps: np.ndarray) -> list[Vanishing]:
        """What vanished around at least half of those steps, and does so far less often at other times."""
        found = []
        for category in dict.fromkeys(self.narrator.names[slot] for slot in self.narrator.others):
            slots = [slot for slot in self.narrator.others if self.narrator.names[slot] == category]
            gone = (np.diff(self.objects[:, slots, PRESENT], axis=0) < 0) & self._continues[:-1, None]
            when, which = np.nonzero(gone)
            gaps = np.abs(when - (steps[:, None] - 1))
            hits = [row.argmin() for row in gaps if len(row) and row.min() < _BEFORE]
            by_chance = gone.any(1).mean() * (2 * _BEFORE - 1)
            if len(hits) >= max(_FEWEST, len(steps) * max(0.5, 2 * by_chance)):
                places = self.objects[when[hits], np.array(slots)[which[hits]]][:, [X, Y]]
                found.append(Vanishing(category, len(hits), places))
        return found

    def touches(self, steps: np.ndarray) -> Counter[str]:
        """For each category, before how many of those steps it was the last that the player met."""
        last_in_play = np.maximum.accumulate(np.where(self.in_play, np.arange(len(self.in_play)), 0))
        breaks = np.append(-1, np.flatnonzero(~self._continues))
        lives = (range(breaks[breaks < step][-1] + 1, last_in_play[step] + 1) for step in steps)
        met = (mishap(self.narrator, self.objects, life)[1] for life in lives if life)
        return Counter(self.narrator.names[slots[0]] for slots in met if slots)
