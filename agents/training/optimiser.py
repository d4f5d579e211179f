"""Adam over an agent's weights, keeping the rules' weights in [0, 1] and the blending rules near what was written."""

import numpy as np
import torch
from torch import Tensor

# Creating a `torch.optim.Adam` imports the compiler, which takes as long as importing the rest of torch.
from torch.optim.adam import adam

from ..errors import InputError
from ..networks.agent import Agent
from ..networks.architecture import Weights
from .run import RULE_WEIGHTS
from .settings import Settings

_LOGITS = "network.policy."
_STATE = ("exp_avg", "exp_avg_sq", "step")
_ADAM = {"beta1": 0.9, "beta2": 0.999, "eps": 1e-5, "weight_decay": 0, "amsgrad": False, "maximize": False}


class Optimiser:
    """It never waits for the device. All gradients are views of `gradient`, so one operation clips or shares them."""

    def __init__(self, agent: Agent, settings: Settings) -> None:
        self._settings = settings
        parameters = dict(agent.named_parameters())
        sizes, device = [each.numel() for each in parameters.values()], next(agent.parameters()).device
        self.gradient = torch.zeros(sum(sizes), device=device)
        self._state: dict[str, Tensor] = {}
        groups: dict[float, list[list[Tensor]]] = {}
        for (name, parameter), part in zip(parameters.items(), self.gradient.split(sizes), strict=True):
            parameter.grad = part.view_as(parameter)
            state = [torch.zeros_like(parameter), torch.zeros_like(parameter), part.new_zeros(())]
            self._state |= {f"{name}/{key}": tensor for key, tensor in zip(_STATE, state, strict=True)}
            groups.setdefault(self._full_rate(name), []).append([parameter, parameter.grad, *state])
        self._groups = {full: list(map(list, zip(*rows, strict=True))) for full, rows in groups.items()}
        self._rates = {full: torch.zeros((), device=device) for full in groups}

        self._rules, program = parameters.get(RULE_WEIGHTS), agent.program
        blending = np.isin(
            np.arange(len(program.rules)), program.deciding[program.targets >= len(program.spec.actions)]
        )
        self._written = torch.tensor(program.weights, dtype=torch.float32, device=device)
        self._anchors = torch.tensor(settings.blend_anchor * blending, dtype=torch.float32, device=device)

    def _full_rate(self, name: str) -> float:
        settings = self._settings
        if name == RULE_WEIGHTS:
            return settings.rule_learning_rate
        return settings.learning_rate * (settings.advised_rate if settings.advised and name.startswith(_LOGITS) else 1)

    def schedule(self, fraction_done: float) -> float:
        """Set the learning rates, and return the network's."""
        settings = self._settings
        factor = 1 - fraction_done if settings.anneal_lr else 1.0
        for full, rate in self._rates.items():
            rate.fill_(factor * full)
        return factor * settings.learning_rate

    @torch.no_grad()
    def step(self) -> None:
        """Apply the gradient, and clear it."""
        self.gradient *= (self._settings.max_grad_norm / (self.gradient.norm() + 1e-6)).clamp(max=1)
        for full, (parameters, gradients, means, squares, steps) in self._groups.items():
            adam(parameters, gradients, means, squares, [], steps, fused=True, lr=self._rates[full], **_ADAM)
        self.gradient.zero_()
        if self._rules is not None:
            rate = self._rates[self._settings.rule_learning_rate]
            self._rules.lerp_(self._written, (rate * self._anchors).clamp(max=1)).clamp_(0, 1)

    def state(self) -> Weights:
        return {path: tensor.cpu().numpy().copy() for path, tensor in self._state.items()}

    def load(self, state: Weights) -> None:
        for path, array in state.items():
            if path not in self._state:
                raise InputError(f"The checkpoint's optimiser knows of {path}, which this agent does not have.")
            self._state[path].copy_(torch.tensor(array).view_as(self._state[path]))
