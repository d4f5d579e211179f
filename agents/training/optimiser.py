"""Adam over an agent's weights, keeping the rules' weights in [0, 1] and the blending rules near what was written."""

import numpy as np
import torch
from torch import Tensor

from ..errors import InputError
from ..networks.agent import Agent
from ..networks.architecture import Weights
from .settings import Settings


class Optimiser:
    """It never waits for the device. All gradients are views of `gradient`, so one operation clips or shares them."""

    def __init__(self, agent: Agent, settings: Settings, capturable: bool = False) -> None:
        self._settings = settings
        self._parameters = dict(agent.named_parameters())
        parameters = list(self._parameters.values())
        sizes, device = [parameter.numel() for parameter in parameters], parameters[0].device
        self.gradient = torch.zeros(sum(sizes), device=device)
        for parameter, part in zip(parameters, self.gradient.split(sizes), strict=True):
            parameter.grad = part.view_as(parameter)

        self._rules = agent.logic.reasoner.weights if settings.has_rules else None
        logits = list(agent.network.policy.parameters()) if settings.advised else []
        rules = [] if self._rules is None else [self._rules]
        rest = [each for each in parameters if not any(each is other for other in logits + rules)]
        self._full_rates = (
            settings.learning_rate,
            settings.learning_rate * settings.advised_rate,
            settings.rule_learning_rate,
        )
        self._rates = [torch.zeros((), device=device) for _ in self._full_rates]
        groups = [{"params": each, "lr": rate} for each, rate in zip((rest, logits, rules), self._rates, strict=True)]
        self._adam = torch.optim.Adam(groups, eps=1e-5, fused=True, capturable=capturable)

        program = agent.program
        blending = np.isin(
            np.arange(len(program.rules)), program.deciding[program.targets >= len(program.spec.actions)]
        )
        self._written = torch.tensor(program.weights, dtype=torch.float32, device=device)
        self._anchors = torch.tensor(settings.blend_anchor * blending, dtype=torch.float32, device=device)

    def schedule(self, fraction_done: float) -> float:
        """Set the learning rates, and return the network's."""
        settings = self._settings
        factor = 1 - fraction_done if settings.anneal_lr else 1.0
        for rate, full in zip(self._rates, self._full_rates, strict=True):
            rate.fill_(factor * full)
        return factor * settings.learning_rate

    @torch.no_grad()
    def step(self) -> None:
        """Apply the gradient, and clear it."""
        self.gradient *= (self._settings.max_grad_norm / (self.gradient.norm() + 1e-6)).clamp(max=1)
        self._adam.step()
        self.gradient.zero_()
        if self._rules is not None:
            self._rules.lerp_(self._written, (self._rates[-1] * self._anchors).clamp(max=1)).clamp_(0, 1)

    def state(self) -> Weights:
        return {
            f"{name}/{key}": tensor.cpu().numpy().copy()
            for name, parameter in self._parameters.items()
            for key, tensor in self._adam.state.get(parameter, {}).items()
        }

    def load(self, state: Weights) -> None:
        for path, array in state.items():
            name, _, key = path.partition("/")
            if name not in self._parameters:
                raise InputError(f"The checkpoint's optimiser knows of {name}, which this agent does not have.")
            parameter: Tensor = self._parameters[name]
            self._adam.state[parameter][key] = torch.tensor(array, device=parameter.device)
