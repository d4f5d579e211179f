"""What the method is compared with. Both pay for their evaluations through the same ledger."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from cmaes import CMA

from ..jobshop.problem import JobShop
from ..ledger import Ledger
from ..problem import Problem
from ..search import Outcome, assess, conclude

_CMA_POPULATION = 50


def uniform(problem: Problem, budget: int, seed: int, thresholds: Sequence[float]) -> Outcome:
    """The same first sample and rounds as the search has, without any learning."""
    ledger, draw, rounds = Ledger(problem, budget), partial(problem.uniform, np.random.default_rng(seed)), []
    ledger.spend(draw, -(-budget // (len(thresholds) + 1)))
    for threshold in thresholds:
        population = ledger.spend(draw, -(-ledger.left // (len(thresholds) - len(rounds))))
        rounds.append(assess(population, threshold, ledger))
    return conclude(rounds, ledger)


def cma_es(problem: JobShop, budget: int, seed: int) -> Outcome:
    """Over a random key for each task, with the same decoder. It starts afresh when a generation brings nothing new."""
    ledger, shape, rng = Ledger(problem, budget), problem.shop.machines.T.shape, np.random.default_rng(seed)
    while ledger.left:
        search = CMA(np.zeros(shape).ravel(), 1.0, population_size=_CMA_POPULATION, seed=int(rng.integers(2**31)))
        while ledger.left:
            before, points = ledger.evaluations, np.array([search.ask() for _ in range(_CMA_POPULATION)])
            entries = ledger.charge(problem.from_keys(points.reshape(-1, *shape)), ledger.left)
            if len(entries) < len(points) or ledger.evaluations == before or search.should_stop():
                break
            search.tell([(point, entry.cost) for point, entry in zip(points, entries, strict=True)])
            ledger.forget(ledger.costs.argsort().argsort() == 0)
    return conclude([], ledger)
