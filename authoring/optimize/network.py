"""The deep belief network: a stack of RBMs, whose top one also sees the separator and the clause features."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from .problem import Encoding, Settings
from .rbm import Rbm

GIBBS_STEPS = 6


class Network:
    """The top RBM's visible units are: the code from the layer below, the separator, a slot for each clause."""

    def __init__(self, encoding: Encoding, settings: Settings, seed: int) -> None:
        self._settings, self._generator = settings, torch.Generator().manual_seed(seed)
        self._group = 1 if encoding.values == 2 else encoding.values
        bottom, *middle, top = settings.hidden
        self._lower = [Rbm(encoding.variables * self._group, bottom, self._generator, self._group)]
        self._lower += [Rbm(*sizes, self._generator) for sizes in zip(settings.hidden, middle, strict=False)]
        self._separator = settings.hidden[-2]
        self._top = Rbm(self._separator + 1 + settings.clauses, top, self._generator)
        self._starts = torch.empty(0)

    def fit(self, instances: np.ndarray, good: np.ndarray, features: np.ndarray) -> None:
        """Layer by layer, from the last round's weights. `good` is [instances], `features` [instances, clauses]."""
        units, label = self._encode(instances), torch.from_numpy(good)
        # Good examples may be one in a thousand, so each class gets half of every batch.
        shares = torch.where(label, 1 / label.sum(), 1 / (~label).sum())
        schedule = shares / shares.sum(), self._settings.updates, self._settings.learning_rate
        for rbm in self._lower:
            rbm.fit(units, *schedule)
            units = rbm.up(units)
        slots = np.pad(features, ((0, 0), (0, self._settings.clauses - features.shape[1])))
        units = torch.cat([units, label[:, None], torch.from_numpy(slots)], dim=1)
        # The slots hold new clauses, so what was learned of the old ones would mislead.
        self._top.weight[self._separator + 1 :] = 0
        self._top.visible_bias[self._separator + 1 :] = 0
        self._top.fit(units, *schedule)
        self._starts = units[label]

    def sample(self, count: int, clamped: Sequence[int] = ()) -> np.ndarray:
        """Instances, with the separator and these features held at 1. Each chain starts at a good example."""
        held = [self._separator, *(self._separator + 1 + feature for feature in clamped)]
        units = self._starts[torch.randint(len(self._starts), (count,), generator=self._generator)]
        for _ in range(GIBBS_STEPS):
            units[:, held] = 1
            units = self._top.sample_visible(self._top.sample_hidden(units))
        units = units[:, : self._separator]
        for rbm in reversed(self._lower):
            units = rbm.sample_visible(units)
        return self._decode(units)

    def _encode(self, instances: np.ndarray) -> Tensor:
        numbers = torch.from_numpy(instances)
        return numbers.float() if self._group == 1 else torch.eye(self._group)[numbers.long()].flatten(1)

    def _decode(self, units: Tensor) -> np.ndarray:
        numbers = units if self._group == 1 else units.unflatten(1, (-1, self._group)).argmax(2)
        return numbers.to(torch.uint8).numpy()
