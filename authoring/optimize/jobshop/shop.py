"""A job shop."""

from dataclasses import dataclass

import numpy as np

MAX_JOBS, MAX_MACHINES, MAX_DURATION = 100, 20, 10**9


@dataclass(frozen=True)
class Shop:
    machines: np.ndarray
    """[jobs, steps], in route order and counted from 0."""
    durations: np.ndarray

    def by_machine(self, values: np.ndarray) -> np.ndarray:
        """From [..., jobs, steps] to [..., machines, jobs]."""
        return values[..., np.arange(len(self.machines)), self.machines.argsort(1).T]


def random_shop(seed: int = 0, jobs: int = 5, machines: int = 5) -> Shop:
    """Random routes, and durations from 1 to 99."""
    # NumPy promises that this generator's stream never changes.
    rng = np.random.RandomState(seed)
    routes = np.array([rng.permutation(machines) for _ in range(jobs)], np.int64)
    return Shop(routes, rng.randint(1, 100, (jobs, machines)).astype(np.int64))
