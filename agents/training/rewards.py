"""From a game's points to the reward that is trained on. A reported score is never this reward."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..games.spec import Observation
from .settings import Settings

REWARD_LIMIT = 10.0


@dataclass(frozen=True)
class Transition:
    """One step of a batch of games. Every array has the batch first, and the observations hold no pixels."""

    before: Observation
    actions: np.ndarray
    points: np.ndarray
    after: Observation
    """Where a game has ended: its last state, and not the next game's first."""
    life_lost: np.ndarray
    terminated: np.ndarray
    truncated: np.ndarray


RewardFunction = Callable[[Transition], np.ndarray]
"""Gives one number for each game of the batch."""

_BUILT_IN: dict[str, RewardFunction] = {
    "sqrt": lambda step: np.sign(step.points) * np.sqrt(np.abs(step.points)),
    "sign": lambda step: np.sign(step.points),
    "points": lambda step: step.points,
}


def reward_function(settings: Settings, own: RewardFunction | None = None) -> RewardFunction:
    if own is None:
        return _BUILT_IN[settings.reward]

    def checked(step: Transition) -> np.ndarray:
        rewards = np.asarray(own(step))
        if rewards.shape != step.points.shape or rewards.dtype.kind not in "biuf" or not np.isfinite(rewards).all():
            raise InputError(
                f"The reward function must give {len(step.points)} finite numbers, one for each game, not {rewards}."
            )
        return rewards

    return checked


class RewardScale:
    """Divides rewards by the spread of their discounted sums, so that one set of settings suits every game."""

    def __init__(self, num_envs: int, moments: tuple[float, float, float] = (0, 0, 0)) -> None:
        self.moments = np.array(moments, np.float64)
        """The count, sum and sum of squares of all discounted sums so far."""
        self._sums = np.zeros(num_envs)

    def measure(self, rewards: np.ndarray, discounts: np.ndarray) -> np.ndarray:
        """What the next rollout [steps, games] adds to `moments`."""
        sums = np.empty(rewards.shape)
        for t in range(len(rewards)):
            sums[t] = self._sums + rewards[t]
            self._sums = discounts[t] * sums[t]
        return np.array([sums.size, sums.sum(), np.square(sums).sum()])

    def __call__(self, rewards: np.ndarray) -> np.ndarray:
        count, total, squares = self.moments
        spread = np.sqrt(max(squares / count - (total / count) ** 2, 0) + 1e-8)
        return np.clip(rewards / spread, -REWARD_LIMIT, REWARD_LIMIT)
