"""The agent as it acts during training."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor

from ..games.spec import Observation
from ..networks.agent import Agent, sample
from ..networks.inputs import Encoder
from ..networks.layers import Perceptron, PixelTrunk
from .hardware import Hardware
from .stopwatch import Stopwatch


class Player:
    """A copy of the learning agent with trunks already in their precision, which spares casting them at every step."""

    def __init__(self, agent: Agent, hardware: Hardware, stopwatch: Stopwatch) -> None:
        self.encoder = Encoder(agent.program, agent.architecture)
        self._learning, self._device = agent, hardware.device
        self._agent = Agent.restored(agent.program, agent.architecture, agent.weights(), agent.precision)
        self._agent.to(hardware.device).requires_grad_(False)
        for module in self._agent.modules():
            if isinstance(module, Perceptron | PixelTrunk):
                module.to(agent.precision)
        stopwatch.watch_logic(self._agent)

    def catch_up(self) -> None:
        self._agent.load_state_dict(self._learning.state_dict())

    def choose(self, inputs: Mapping[str, Tensor], chance: Tensor) -> Tensor:
        """[4, batch]: the action, its probability, the value and beta; as one tensor, to leave the device at once."""
        verdict = self._agent(**inputs)
        actions = sample(verdict.policy, chance)
        probabilities = verdict.policy.gather(1, actions[:, None]).squeeze(1)
        return torch.stack([actions.to(probabilities.dtype), probabilities, verdict.value, verdict.beta])

    def values(self, observation: Observation) -> np.ndarray:
        return self._choose_for(observation, np.zeros(len(observation["scene"])))[2]

    def actions(self, observation: Observation, chance: np.ndarray) -> np.ndarray:
        return self._choose_for(observation, chance)[0].astype(np.int64)

    def _choose_for(self, observation: Observation, chance: np.ndarray) -> np.ndarray:
        inputs = {name: torch.from_numpy(array).to(self._device) for name, array in self.encoder(observation).items()}
        return self.choose(inputs, torch.from_numpy(chance).to(self._device)).cpu().numpy()
