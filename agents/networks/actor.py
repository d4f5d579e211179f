"""Trained agents as players of whole games. Torch is imported only where one first acts."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..games.spec import Observation
from ..policy.model import Policy
from .architecture import Architecture, Weights
from .inputs import Encoder

if TYPE_CHECKING:
    from .agent import Agent, Verdict


@dataclass(frozen=True, eq=False)
class AgentActor:
    """Samples from the agent's distribution. Its note on each step is beta."""

    policy: Policy
    architecture: Architecture
    weights: Weights

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, field.name) for field in fields(self))

    @property
    def pixels(self) -> bool:
        return self.architecture.pixels

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder(self.policy.program, self.architecture)

    @cached_property
    def agent(self) -> "Agent":
        import torch

        from .agent import Agent

        # Rounding depends on the size of a batch. In float64 it is too slight to ever tip a sampled action, so a game
        # does not depend on those played beside it; only the convolutions would be too slow for that.
        precision = torch.float32 if self.pixels else torch.float64
        return Agent.restored(self.policy.program, self.architecture, self.weights, precision).to(precision)

    def verdict(self, observation: Observation) -> "Verdict":
        import torch

        with torch.no_grad():
            return self.agent(**{name: torch.from_numpy(each) for name, each in self.encoder(observation).items()})

    def act(self, observation: Observation, chance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        import torch

        from .agent import sample

        verdict = self.verdict(observation)
        return sample(verdict.policy, torch.from_numpy(chance)).numpy(), verdict.beta.numpy()


@dataclass(frozen=True)
class UntrainedActor:
    """The rules alone, standing in for an agent: beta is 0."""

    policy: Policy
    pixels: bool = False

    def act(self, observation: Observation, chance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.policy.program.decide(observation)[0], np.zeros(len(chance))
