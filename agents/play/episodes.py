"""Playing several games side by side in one process, so that an actor decides for all of them at once."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from ..games.registry import Setup
from ..games.spec import Observation, Score, stack
from ..policy.model import Policy


class Actor(Protocol):
    """It must pickle, since it is sent to worker processes."""

    @property
    def pixels(self) -> bool: ...

    def act(self, observation: Observation, chance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For a batch of observations: the actions [batch], and one number each [batch] that says how they came about.

        `chance` [batch] is uniform in [0, 1) and comes from each game's own seed, so that a sampled game does not
        depend on the others.
        """
        ...


@dataclass(frozen=True)
class RulesActor:
    """A policy alone. Its note on each step is the deciding rule."""

    policy: Policy
    pixels: bool = False

    def act(self, observation: Observation, chance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.policy.program.decide(observation)


@dataclass
class Episode:
    seed: int
    rom: str
    noops: int
    score: Score = 0
    levels_cleared: int = 0
    whole: bool = True
    """False if it was stopped early."""
    actions: list[int] = field(default_factory=list, repr=False)
    """As the emulator got them."""
    choices: Counter[int] = field(default_factory=Counter, repr=False)
    """How often the actor chose each action while it had control."""
    notes: list[float] = field(default_factory=list, repr=False)
    findings: Any = field(default=None, repr=False)
    """What its watcher made of it."""

    @property
    def steps(self) -> int:
        return len(self.actions)


class Watcher(Protocol):
    def see(self, before: Observation, points: float, info: dict[str, Any]) -> bool:
        """Take in one step. False stops the game."""
        ...

    def conclude(self, episode: Episode) -> Any: ...


@dataclass(frozen=True)
class Match:
    actor: Actor
    setup: Setup
    seeds: Sequence[int]
    watcher: Callable[[], Watcher] | None = None


def play(match: Match) -> list[Episode]:
    with ExitStack() as envs:
        running = games = [_Game(match, seed, envs) for seed in match.seeds]
        while running:
            batch = stack([game.observation for game in running])
            actions, notes = match.actor.act(batch, np.array([game.rng.random() for game in running]))
            steps = zip(running, actions.tolist(), notes.tolist(), strict=True)
            running = [game for game, action, note in steps if game.step(action, note)]
    return [game.episode for game in games]


class _Game:
    def __init__(self, match: Match, seed: int, envs: ExitStack) -> None:
        self.env = envs.enter_context(closing(match.setup.make(match.actor.pixels)))
        self.observation, _ = self.env.reset(seed=seed)
        self.rng = np.random.default_rng([seed, 1])
        self.episode = Episode(seed, self.env.rom, self.env.noops)
        self.watcher = match.watcher() if match.watcher else None

    def step(self, action: int, note: float) -> bool:
        before, episode = self.observation, self.episode
        self.observation, points, terminated, truncated, info = self.env.step(action)
        episode.score = info["score"]
        episode.levels_cleared += info["level_cleared"]
        episode.actions.append(info["action"])
        episode.choices[action] += info["in_play"]
        episode.notes.append(note)
        wanted, over = self.watcher is None or self.watcher.see(before, points, info), terminated or truncated
        if wanted and not over:
            return True
        episode.whole = over
        if self.watcher:
            episode.findings, self.watcher = self.watcher.conclude(episode), None
        return False
