"""The only caller of a problem's cost, and so the keeper of the budget."""

from collections.abc import Callable
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np

from ...agents.errors import InputError
from .problem import Problem

_PATIENCE = 20
"""Draws for each new instance that is wanted. A sampler that needs more has little left to find."""
_MIN_DRAWS = 200
_CELLS_AT_ONCE = 10_000_000


@dataclass(frozen=True)
class Entry:
    cost: float
    form: bytes
    """The digest of the settled form, by which instances count as distinct."""


def _digest(instance: np.ndarray) -> bytes:
    return blake2b(instance.tobytes(), digest_size=16).digest()


class Ledger:
    def __init__(self, problem: Problem, budget: int) -> None:
        self._problem, self.budget, self.evaluations = problem, budget, 0
        self._entries: dict[bytes, Entry] = {}
        self.instances = np.empty((0, problem.encoding.variables), np.uint8)
        """Settled and distinct, the newest first."""
        self.costs = np.empty(0)

    @property
    def left(self) -> int:
        return self.budget - self.evaluations

    @property
    def all_costs(self) -> np.ndarray:
        """Of every distinct form, forgotten or not."""
        return np.array([entry.cost for key, entry in self._entries.items() if key == entry.form])

    def canonical(self, instances: np.ndarray) -> np.ndarray:
        return np.asarray(self._problem.canonical(instances), np.uint8)

    def charge(self, instances: np.ndarray, limit: int) -> list[Entry]:
        """The entries of as many of the first instances as `limit` new evaluations cover. Repeats are free."""
        keys, new, limit = [], {}, min(limit, self.left)
        for instance in instances:
            if (key := _digest(instance)) not in self._entries and key not in new:
                if len(new) >= limit:
                    break
                new[key] = instance
            keys.append(key)
        if new:
            self._evaluate(list(new), np.array(list(new.values())))
        return [self._entries[key] for key in keys]

    def spend(self, draw: Callable[[int], np.ndarray], evaluations: int) -> list[Entry]:
        """Draw until that many instances were new, or nearly none is. Returns every draw, repeats included."""
        drawn, goal = [], self.evaluations + min(evaluations, self.left)
        size = min(max(evaluations, _MIN_DRAWS // 4), _CELLS_AT_ONCE // self._problem.encoding.variables + 1)
        while self.evaluations < goal and len(drawn) < max(_PATIENCE * evaluations, _MIN_DRAWS):
            before, batch = self.evaluations, self.canonical(draw(size))
            drawn += self.charge(batch, goal - before)
            if self.evaluations == before and len(batch) >= _MIN_DRAWS:
                break
        return drawn

    def forget(self, keep: np.ndarray) -> None:
        """Keep only the instances of this mask. The others' costs stay known, so that none is charged twice."""
        self.instances, self.costs = self.instances[keep], self.costs[keep]

    def _evaluate(self, keys: list[bytes], instances: np.ndarray) -> None:
        self.evaluations += len(keys)
        costs = np.asarray(self._problem.cost(instances), float)
        if costs.shape != (len(keys),) or not np.isfinite(costs).all():
            raise InputError(f"cost() must return one finite number for each of its {len(keys)} instances.")
        forms, fresh = np.asarray(self._problem.settled(instances), np.uint8), []
        for key, form, cost in zip(keys, map(_digest, forms), costs.tolist(), strict=True):
            fresh.append(form not in self._entries)
            self._entries[key] = self._entries.setdefault(form, Entry(cost, form))
        self.instances = np.concatenate([forms[fresh], self.instances])
        self.costs = np.concatenate([costs[fresh], self.costs])
