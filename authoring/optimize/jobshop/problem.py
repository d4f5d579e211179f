"""Finding a short schedule."""

import numpy as np

from ..problem import Encoding, Facts, Problem, Settings
from .decoder import decode
from .shop import Shop


class JobShop(Problem):
    settings = Settings(
        population=400, elite=250, clause_length=10, search_nodes=10_000, clauses=4, hidden=(32, 32), updates=20
    )
    background_reveals_cost = True

    def __init__(self, shop: Shop) -> None:
        self.shop = shop
        jobs, self._machines = shop.machines.shape
        # A lone job has no pair, so it gets bits that mean nothing.
        self._a, self._b = np.triu_indices(jobs, 1 if jobs > 1 else 0)
        self.encoding = Encoding(self._machines * len(self._a))

    def starts(self, instances: np.ndarray) -> np.ndarray:
        """[instances, jobs, steps]"""
        bits = np.ascontiguousarray(instances).reshape(len(instances), self._machines, -1)
        return decode(bits, self.shop.machines, self.shop.durations)

    def cost(self, instances: np.ndarray) -> np.ndarray:
        return (self.starts(instances) + self.shop.durations).max((1, 2))

    def from_keys(self, keys: np.ndarray) -> np.ndarray:
        """The instances in which jobs go by their keys [instances, machines, jobs], the lowest first."""
        return (keys[..., self._a] < keys[..., self._b]).reshape(len(keys), -1).astype(np.uint8)

    def settled(self, instances: np.ndarray) -> np.ndarray:
        return self.from_keys(self._places(self.starts(instances)))

    def background(self, instances: np.ndarray) -> Facts:
        shop, starts = self.shop, self.starts(instances)
        places, durations, begins = self._places(starts), shop.by_machine(shop.durations), shop.by_machine(starts)
        jobs = durations.shape[1]
        third = -(-jobs // 3)
        timing = {"early": places < third, "late": places >= jobs - third}
        waits = (begins + durations).max(2) - durations.sum(1)
        facts = {"total_wait": waits.sum(1)}
        for machine, lengths in enumerate(durations):
            speeds = {
                "fastest": lengths == lengths.min(),
                "slowest": lengths == lengths.max(),
                "fast": lengths <= np.sort(lengths)[third - 1],
                "slow": lengths >= np.sort(lengths)[-third],
            }
            facts[f"wait(m{machine})"] = waits[:, machine]
            for when, holds in timing.items():
                facts |= {f"{when}(j{job}, m{machine})": holds[:, machine, job] for job in range(jobs)}
                facts |= {f"{when}({kind}, m{machine})": holds[:, machine, of].any(1) for kind, of in speeds.items()}
            facts |= {f"time_before(j{job}, m{machine})": begins[:, machine, job] for job in range(jobs)}
        return facts

    def _places(self, starts: np.ndarray) -> np.ndarray:
        """[instances, machines, jobs]: each job's turn."""
        # By midpoints, a task of no length comes before one that starts with it.
        return self.shop.by_machine(2 * starts + self.shop.durations).argsort(kind="stable").argsort()
