"""A stretch of one game: its states, its frames, and what happened."""

import sys
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from ...agents import seeds
from ...agents.errors import InputError
from ...agents.games.registry import Setup
from ...agents.games.spec import Observation, stack
from ...agents.play.episodes import Actor, Episode, Match, play
from ...agents.policy.program import NO_RULE, Program
from ..evidence import incidents
from ..evidence.recording import Recording
from .pictures import png


@dataclass(frozen=True)
class Window:
    """`steps` steps from `start`, or those that lead up to the loss of life number `death`."""

    steps: int
    start: int = 0
    death: int | None = None

    def __post_init__(self) -> None:
        if self.steps < 1 or self.start < 0 or (self.death is not None and self.death < 1):
            raise InputError("Explain at least one step, from step 0 or later. Deaths are counted from 1.")
        if self.start and self.death:
            raise InputError("Give either the step to start at or the death to lead up to, not both.")


class Death(NamedTuple):
    step: int
    """The index of the last step in play. The life counter drops much later."""
    cause: str


@dataclass(frozen=True)
class Footage:
    """Index `t` holds the state before the game's step `start + t`, the action chosen in it, and what came of that."""

    start: int
    states: Observation
    frames: list[bytes] = field(repr=False)
    """As PNG."""
    actions: np.ndarray
    points: np.ndarray
    scores: np.ndarray
    in_play: np.ndarray
    life_lost: np.ndarray
    game_over: bool

    def __len__(self) -> int:
        return len(self.actions)

    def deaths(self, program: Program) -> list[Death]:
        if not self.life_lost.any():
            return []
        outcomes = (each.tolist() for each in (self.points, self.in_play, self.life_lost))
        found = incidents.deaths(Recording(program, self.states, [NO_RULE] * len(self), *outcomes))
        return [Death(incident.step, incident.kind) for incident in found]


def batches(states: Observation, size: int) -> Iterator[tuple[slice, Observation]]:
    for start in range(0, len(states["scene"]), size):
        span = slice(start, start + size)
        yield span, {key: array[span] for key, array in states.items()}


class _Recorder:
    """The actor and the watcher of one game, since the emulator is not always given the action that was chosen."""

    def __init__(self, actor: Actor, window: Window, in_play: bool) -> None:
        self.pixels, self._actor, self._window = actor.pixels, actor, window
        self.latest: deque[tuple[Any, ...]] = deque(maxlen=min(window.steps, sys.maxsize))
        self.deaths, self._chosen, self._steps, self._in_play = 0, 0, count(), in_play

    def act(self, observation: Observation, chance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        actions, notes = self._actor.act(observation, chance)
        self._chosen = int(actions[0])
        return actions, notes

    def see(self, before: Observation, points: float, info: dict[str, Any]) -> bool:
        window, step = self._window, next(self._steps)
        self.deaths += info["life_lost"]
        if step >= window.start:
            self.latest.append((before, self._chosen, points, info["score"], self._in_play, info["life_lost"]))
        self._in_play = info["in_play"]
        return self.deaths < window.death if window.death else step + 1 < window.start + window.steps

    def conclude(self, episode: Episode) -> None:
        return None


def film(actor: Actor, setup: Setup, seed: int, window: Window) -> Footage:
    """It is the game that `evaluate` plays with that seed, stopped at the window's end."""
    if not 0 <= seed < seeds.LIMIT:
        raise InputError(f"A seed lies between 0 and {seeds.LIMIT - 1:,}.")
    recorder = _Recorder(actor, window, in_play=setup.spec.declared)
    (episode,) = play(Match(recorder, setup, [seed], lambda: recorder))
    if not recorder.latest:
        raise InputError(f"The game with seed {seed} has only {episode.steps:,} steps. Start at an earlier one.")
    if window.death and recorder.deaths < window.death:
        raise InputError(f"The game with seed {seed} has no death {window.death}: it has {recorder.deaths}.")
    states, *columns = zip(*recorder.latest, strict=True)
    actions, points, scores, in_play, life_lost = map(np.array, columns)
    start = episode.steps - len(states)
    frames = list(_frames(setup, episode, start, actor.pixels))
    return Footage(start, stack(states), frames, actions, points, scores, in_play, life_lost, episode.whole)


def _frames(setup: Setup, episode: Episode, start: int, pixels: bool) -> Iterator[bytes]:
    """From a replay, because only the end of a game tells which steps lead up to a death."""
    env, size = setup.make(pixels), setup.spec.size
    env.reset(seed=episode.seed)
    for step, action in enumerate(episode.actions):
        if step >= start:
            frame = Image.fromarray(env.render())
            # Boxes are laid over the frame, so one of any other shape is stretched to the screen's.
            yield png(frame if frame.size == size else frame.resize((2 * size[0], 2 * size[1])))
        env.step(action)
    env.close()
