"""One PPO update: epochs of minibatches over a rollout."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from ..networks.agent import Agent
from .hardware import Hardware
from .minibatches import of_all_states, thinned
from .optimiser import Optimiser
from .ppo import Fading, Losses, Targets, ppo_loss
from .returns import Rollout, estimate_advantages
from .settings import Settings
from .stopwatch import Stopwatch
from .storage import States, take
from .team import Team


class Learner:
    """Between the uploads at its start and the losses at its end, an update never waits for the device."""

    def __init__(
        self, agent: Agent, states: States, settings: Settings, hardware: Hardware, team: Team, stopwatch: Stopwatch
    ) -> None:
        self._agent, self._states, self._settings, self._hardware, self._team = agent, states, settings, hardware, team
        self._stopwatch = stopwatch
        stopwatch.watch_logic(agent)
        self.optimiser = Optimiser(agent, settings)
        shape, device = (settings.num_steps, settings.num_envs // team.size), hardware.device
        types = (torch.int64, *[torch.float32] * 4)
        self._targets = Targets(*(torch.zeros(shape, dtype=dtype, device=device) for dtype in types))
        rows, size = settings.update_epochs * settings.num_minibatches, shape[0] * shape[1] // settings.num_minibatches
        self._minibatches = torch.zeros((rows, size), dtype=torch.int64, device=device)
        # A perceptron costs little beside the emulators, and a CUDA graph needs minibatches of one size.
        self._draw = thinned if settings.pixels and device.type == "cpu" else of_all_states
        self._losses = torch.zeros(len(Losses._fields), device=device)
        self._fading, self._trust = Fading(*torch.zeros(2, device=device)), 0.0
        self._backward, self._step = hardware.repeated(self._add_gradient), hardware.repeated(self.optimiser.step)

    def schedule(self, steps: int, seconds: float) -> float:
        """Set all that changes over a run, and return the network's learning rate."""
        settings, done = self._settings, self._settings.fraction_done(steps, seconds)
        self._fading.ent_coef.fill_(settings.ent_coef * (1 - done if settings.anneal_entropy else 1))
        self._fading.teaching.fill_(settings.teaching(steps, seconds))
        self._trust = settings.trust_in_critic(steps, seconds)
        return self.optimiser.schedule(done)

    def update(
        self, rollout: Rollout, rewards: np.ndarray, rng: np.random.Generator, pulse: Callable[[], None]
    ) -> dict[str, float]:
        """The mean of each of the `Losses`. `pulse` is called between minibatches, and may raise to stop."""
        settings, upload = self._settings, self._hardware.upload
        advantages = estimate_advantages(rollout, rewards, settings)
        returns = advantages + rollout.values[:-1]
        normalised = self._trust * _normalise(advantages, rollout.in_control(settings)[:-1])
        drawn = self._draw(rollout, settings, rng)
        arrays = rollout.actions, rollout.probabilities, normalised, returns, drawn.weights
        for tensor, array in zip(self._targets, arrays, strict=True):
            upload(tensor, array)
        minibatches = self._minibatches[:, : drawn.numbers.shape[1]]
        upload(minibatches, drawn.numbers)

        self._losses.zero_()
        for numbers in minibatches:
            pulse()
            self._backward(numbers=numbers)
            self._team.average(self.optimiser.gradient)
            self._step()
        self._team.average(self._losses)

        losses = dict(zip(Losses._fields, (self._losses / len(self._minibatches)).tolist(), strict=True))
        return losses | {"explained_variance": float(1 - advantages.var() / (returns.var() + 1e-12))}

    def _add_gradient(self, numbers: Tensor) -> None:
        passes = -(-len(numbers) // self._hardware.pass_size(self._settings.pixels))
        for part in numbers.tensor_split(passes):
            verdict = self._agent(**self._states.take(part))
            targets = Targets(*(take(tensor, part) for tensor in self._targets))
            losses = ppo_loss(verdict, targets, self._settings, self._fading)
            share = len(part) / len(numbers)
            with self._stopwatch("update"):
                (share * losses.loss).backward()
            self._losses.add_(torch.stack(losses).detach(), alpha=share)


def _normalise(advantages: np.ndarray, counted: np.ndarray) -> np.ndarray:
    """To mean 0 and deviation 1 over the `counted` steps, and 0 for the others."""
    kept = advantages[counted]
    return (advantages - kept.mean()) / (kept.std() + 1e-8) * counted if kept.size else np.zeros_like(advantages)
