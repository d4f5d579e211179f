"""What happened in a rollout, and how much better than expected each action turned out."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from ..games.spec import Score
from .settings import Settings


@dataclass
class Rollout:
    """Arrays are [steps, games]. Those that describe states have one more row, for the state after the last step."""

    actions: np.ndarray
    probabilities: np.ndarray
    """Of those actions, when they were taken."""
    rewards: np.ndarray
    life_lost: np.ndarray
    terminated: np.ndarray
    truncated: np.ndarray
    final_values: np.ndarray
    """Where truncated: the value of the state in which the game was cut off."""
    values: np.ndarray
    betas: np.ndarray
    in_play: np.ndarray
    scores: list[Score] = field(default_factory=list)
    """Of the games that ended."""

    @classmethod
    def empty(cls, steps: int, games: int) -> Self:
        of_steps, of_states = (steps, games), (steps + 1, games)
        return cls(
            actions=np.zeros(of_steps, np.int64),
            probabilities=np.zeros(of_steps),
            rewards=np.zeros(of_steps),
            life_lost=np.zeros(of_steps, bool),
            terminated=np.zeros(of_steps, bool),
            truncated=np.zeros(of_steps, bool),
            final_values=np.zeros(of_steps),
            values=np.zeros(of_states),
            betas=np.zeros(of_states),
            in_play=np.ones(of_states, bool),
        )

    def in_control(self, settings: Settings) -> np.ndarray:
        """[steps + 1, games]: the states in which the choice of action counts."""
        return self.in_play if settings.skip_pauses else np.ones_like(self.in_play)

    def discounts(self, settings: Settings) -> np.ndarray:
        """[steps, games]: what the future is worth after each step."""
        ends = self.terminated | (self.life_lost & settings.episodic_life)
        return np.where(ends, 0.0, np.where(self.in_control(settings)[:-1], settings.gamma, 1.0))


def estimate_advantages(rollout: Rollout, rewards: np.ndarray, settings: Settings) -> np.ndarray:
    """Generalised advantage estimation [steps, games].

    A truncated game had a future, so its last state's value stands in for it; but the steps that follow are another
    game's. Through a pause nothing fades, so the life that is lost at its end is laid on the mishap that began it.
    """
    discounts = rollout.discounts(settings)
    next_values = np.where(rollout.truncated, rollout.final_values, rollout.values[1:])
    errors = rewards + discounts * next_values - rollout.values[:-1]
    traces = np.where(rollout.in_control(settings)[1:], settings.gae_lambda, 1.0) * ~rollout.truncated

    advantages, following = np.empty_like(errors), 0.0
    for t in reversed(range(len(errors))):
        advantages[t] = following = errors[t] + discounts[t] * traces[t] * following
    return advantages
