"""Playing the steps of a rollout."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..games.spec import Observation, as_score
from ..games.vector import VectorGames, of_the_step
from .hardware import Hardware
from .player import Player
from .returns import Rollout
from .rewards import RewardFunction, Transition
from .stopwatch import Stopwatch
from .storage import States


class _Group:
    """Some of the games, and how they stand."""

    def __init__(self, games: VectorGames, first_row: int, choose: Callable[..., Tensor]) -> None:
        self.games, self.choose = games, choose
        self.rows = slice(first_row, first_row + games.num_envs)
        self.observation, info = games.reset_wait()
        self.in_play, self.restarted = info["in_play"], np.zeros(games.num_envs, bool)
        self.before = _without_pixels(self.observation)


class Collector:
    """The games come in groups that take turns: while the agent chooses for one, the emulators of the others run."""

    def __init__(
        self,
        groups: Sequence[VectorGames],
        first_seed: int,
        steps: int,
        player: Player,
        reward: RewardFunction,
        hardware: Hardware,
        stopwatch: Stopwatch,
    ) -> None:
        self._steps, self._player, self._reward = steps, player, reward
        self._hardware, self._stopwatch = hardware, stopwatch
        *first_rows, self._games = np.cumsum([0, *(games.num_envs for games in groups)]).tolist()
        for games, row in zip(groups, first_rows, strict=True):
            games.reset_async(first_seed + row)
        self._groups = [
            _Group(games, row, hardware.repeated(self._choose)) for games, row in zip(groups, first_rows, strict=True)
        ]
        self.states = States(player.encoder(self._groups[0].observation), steps, self._games, hardware)
        self._chance = torch.zeros((steps + 1, self._games), dtype=torch.float64, device=hardware.device)
        self._numbers = torch.arange(self._chance.numel(), device=hardware.device).view_as(self._chance)

    def collect(self, rng: np.random.Generator, pulse: Callable[[], None]) -> Rollout:
        """Fill `states` too. `pulse` is called at every step, and may raise to stop."""
        rollout = Rollout.empty(self._steps, self._games)
        self._hardware.upload(self._chance, rng.random(self._chance.shape))
        for t in range(self._steps + 1):
            pulse()
            for group in self._groups:
                if t > 0:
                    self._finish_step(rollout, t - 1, group)
                actions, probabilities = self._consider(rollout, t, group)
                if t < self._steps:
                    rollout.actions[t, group.rows], rollout.probabilities[t, group.rows] = actions, probabilities
                    with self._stopwatch("emulators"):
                        group.games.step_async(rollout.actions[t, group.rows])
        return rollout

    def _consider(self, rollout: Rollout, t: int, group: _Group) -> tuple[np.ndarray, np.ndarray]:
        """Keep the group's state as that of step `t`, and choose an action, which comes with its probability."""
        encoder, at = self._player.encoder, (t, group.rows)
        with self._stopwatch("logic"):
            inputs = encoder.for_rules(group.observation)
        self.states.put(t, group.rows, inputs | encoder.for_networks(group.observation), group.restarted)
        chosen = group.choose(numbers=self._numbers[at], chance=self._chance[at]).cpu().numpy()
        actions, probabilities, rollout.values[at], rollout.betas[at] = chosen
        rollout.in_play[at] = group.in_play
        group.before = _without_pixels(group.observation)
        return actions, probabilities

    def _choose(self, numbers: Tensor, chance: Tensor) -> Tensor:
        return self._player.choose(self.states.take(numbers), chance)

    def _finish_step(self, rollout: Rollout, t: int, group: _Group) -> None:
        with self._stopwatch("emulators"):
            group.observation, points, terminated, truncated, info = group.games.step_wait()
        group.in_play, group.restarted = info["in_play"], terminated | truncated
        at, after, life_lost = (t, group.rows), group.observation, of_the_step(info, "life_lost")
        if group.restarted.any():
            after = _with_final_states(after, info)
            rollout.scores += map(as_score, info["final_info"]["score"][group.restarted])
        if truncated.any():
            rollout.final_values[at] = self._player.values(after) * truncated
        rollout.life_lost[at], rollout.terminated[at], rollout.truncated[at] = life_lost, terminated, truncated
        rollout.rewards[at] = self._reward(
            Transition(
                group.before, rollout.actions[at], points, _without_pixels(after), life_lost, terminated, truncated
            )
        )


def _without_pixels(observation: Observation) -> Observation:
    return {name: array.copy() for name, array in observation.items() if name != "pixels"}


def _with_final_states(observation: Observation, info: dict[str, Any]) -> Observation:
    merged = {name: array.copy() for name, array in observation.items()}
    for row in np.flatnonzero(info["_final_obs"]):
        for name, array in info["final_obs"][row].items():
            merged[name][row] = array
    return merged
