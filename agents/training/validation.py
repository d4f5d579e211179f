"""Comparing checkpoints by games on seeds of their own, at a small share of the run's cost."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from .. import seeds
from ..games.spec import Observation, as_score
from ..games.vector import VectorGames, of_the_step
from .outcome import Outcome
from .settings import Settings

NOMINAL_STEPS_PER_MINUTE = {True: 25_000, False: 150_000}
"""With pixels and without. They are fixed, so that a resumed run judges by the same games as before."""
FEWEST_GAMES, MOST_GAMES = 4, 16
USUAL_GAME = 1500
SHORTEST_GAME = 100
"""In steps. Less of a game than this tells nothing."""


@dataclass(frozen=True)
class Trial:
    """The games that every candidate of a run plays."""

    games: int
    horizon: int
    """A game is scored after this many steps, if it has not ended."""

    @classmethod
    def plan(cls, settings: Settings) -> Self | None:
        """What the run can afford twice, at its start and at its end; None if it is too short for any.

        A game may take twice its part of that, because others end early, and a game that is cut short misleads.
        """
        by_time = settings.minutes and settings.minutes * NOMINAL_STEPS_PER_MINUTE[settings.pixels]
        affordable = settings.validation_share * min(filter(None, (settings.steps, by_time))) / 2
        games = int(np.clip(affordable // USUAL_GAME, FEWEST_GAMES, MOST_GAMES))
        return cls(games, int(2 * affordable // games)) if affordable >= games * SHORTEST_GAME else None

    def seeds(self, rank: int = 0, size: int = 1) -> range:
        """Those of one member of a team."""
        return range(seeds.VALIDATION + rank, seeds.VALIDATION + self.games, size)

    def play(
        self,
        games: VectorGames,
        seeds: range,
        choose: Callable[[Observation, np.ndarray], np.ndarray],
        pulse: Callable[[], None],
    ) -> Outcome:
        observation, _ = games.reset(seed=seeds)
        rng, running = np.random.default_rng(seeds[0]), np.ones(len(seeds), bool)
        actions, scores, steps, lives_lost = np.zeros(len(seeds), np.int64), np.zeros(len(seeds)), 0, 0
        for _ in range(self.horizon):
            pulse()
            chance = rng.random(len(seeds))
            actions[running] = choose({name: array[running] for name, array in observation.items()}, chance[running])
            games.step_async(actions, running)
            observation, points, terminated, truncated, info = games.step_wait()
            scores += points
            steps += int(running.sum())
            lives_lost += int(of_the_step(info, "life_lost").sum())
            running &= ~(terminated | truncated)
            if not running.any():
                break
        return Outcome(
            scores=tuple(map(as_score, scores)), steps=steps, lives_lost=lives_lost, cut_short=int(running.sum())
        )
