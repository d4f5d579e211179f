"""A restricted Boltzmann machine. Units are tensors [batch, units]."""

import torch
from torch import Tensor

BATCH = 64
_MOMENTUM = 0.5
_DECAY = 1e-3


class Rbm:
    """Its units are centred (Montavon and Müller, 2012), which lets it learn in the few updates that a round has."""

    def __init__(self, visible: int, hidden: int, generator: torch.Generator, group: int = 1) -> None:
        """Of every `group` visible units exactly one is on, unless `group` is 1."""
        self._generator, self._group = generator, group
        self.weight = 0.05 * torch.randn(visible, hidden, generator=generator)
        self.visible_bias, self.hidden_bias = torch.zeros(visible), torch.zeros(hidden)
        self._centre = torch.zeros(visible)

    def up(self, visible: Tensor) -> Tensor:
        """The probability of each hidden unit."""
        return torch.addmm(self.hidden_bias, visible - self._centre, self.weight).sigmoid_()

    def down(self, hidden: Tensor) -> Tensor:
        """The probability of each visible unit."""
        logits = torch.addmm(self.visible_bias, hidden - 0.5, self.weight.T)
        if self._group == 1:
            return logits.sigmoid_()
        return logits.unflatten(1, (-1, self._group)).softmax(2).flatten(1)

    def sample_hidden(self, visible: Tensor) -> Tensor:
        return self._toss(self.up(visible))

    def sample_visible(self, hidden: Tensor) -> Tensor:
        if self._group == 1:
            return self._toss(self.down(hidden))
        cumulative = self.down(hidden).unflatten(1, (-1, self._group)).cumsum(2)
        chance = torch.rand(*cumulative.shape[:2], 1, generator=self._generator)
        return torch.eye(self._group)[(cumulative[..., :-1] < chance).sum(2)].flatten(1)

    def fit(self, data: Tensor, shares: Tensor, updates: int, rate: float) -> None:
        """One-step contrastive divergence, from the present weights. `shares` [rows] sum to 1."""
        centre = shares @ data
        self.hidden_bias += (centre - self._centre) @ self.weight
        self._centre, velocity = centre, torch.zeros_like(self.weight)
        for rows in torch.multinomial(shares, updates * BATCH, True, generator=self._generator).view(updates, BATCH):
            seen = data[rows]
            cause = self.up(seen)
            dreamt = self.down(self._toss(cause))
            echo = self.up(dreamt)
            velocity.addmm_((seen - centre).T, cause - 0.5, beta=_MOMENTUM, alpha=1 / BATCH)
            velocity.addmm_((dreamt - centre).T, echo - 0.5, alpha=-1 / BATCH)
            self.weight.mul_(1 - rate * _DECAY).add_(velocity, alpha=rate)
            self.visible_bias.add_((seen - dreamt).mean(0), alpha=rate / (1 - _MOMENTUM))
            self.hidden_bias.add_((cause - echo).mean(0), alpha=rate / (1 - _MOMENTUM))

    def _toss(self, probabilities: Tensor) -> Tensor:
        return torch.rand(probabilities.shape, generator=self._generator).lt_(probabilities)
