"""Job shops."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from statistics import median

import numpy as np

from ..jobshop.problem import JobShop
from ..jobshop.shop import Shop
from ..search import optimize
from .baselines import cma_es, uniform
from .runs import Shelf, found, table, threshold_table

BUDGET = 20_000
OPTIMA = {"5x5": 387, "ft06": 55, "la01": 666, "la16": 945}
"""The tests prove that of the random 5x5 shop. The others are published."""
LADDERS = ("5x5", "la16")
NEAR = 1.05
_ROWS = 6


def compare(shelf: Shelf, seeds: Sequence[int], shops: dict[str, Shop], budget: int = BUDGET) -> Iterator[str]:
    rows = []
    for name, shop in shops.items():
        problem, optimum = JobShop(shop), OPTIMA[name]
        methods = {
            "uniform": partial(uniform, problem, budget, thresholds=()),
            "CMA-ES": partial(cma_es, problem, budget),
            "plain": partial(optimize, problem, budget, ilp=False),
            "assisted": partial(optimize, problem, budget),
        }
        for method, search in methods.items():
            runs = shelf.runs(f"{name} {method}", seeds, search)
            best = [run["best"] for run in runs]
            rows.append(
                [
                    f"{name} ({optimum})",
                    method,
                    f"{median(best):g} ({min(best):g} to {max(best):g})",
                    best.count(optimum),
                    sum(cost <= NEAR * optimum for cost in best),
                    f"{median(found(run, NEAR * optimum) for run in runs):,.0f}",
                    f"{median(run['seconds'] for run in runs):.1f}",
                ]
            )
    yield table(["Shop (optimum)", "Method", "Makespan", "Optimal", "Within 5%", "Near-optimal", "CPU seconds"], rows)
    for name in LADDERS:
        if name in shops:
            yield f"{name}\n\n{_ladder(shelf, seeds, name, JobShop(shops[name]), budget)}"


def _ladder(shelf: Shelf, seeds: Sequence[int], name: str, problem: JobShop, budget: int) -> str:
    """Precisions compare only at the same thresholds, so these fall evenly from a random makespan to a good one."""
    start = np.median(problem.cost(problem.uniform(np.random.default_rng(0), 1_000)))
    steps = max(budget // problem.settings.population - 1, 2)
    thresholds = tuple(np.floor(np.linspace(start, NEAR * OPTIMA[name], steps)).tolist())
    problem.settings = replace(problem.settings, thresholds=thresholds)
    methods = {
        "uniform": partial(uniform, problem, budget, thresholds=thresholds),
        "plain": partial(optimize, problem, budget, ilp=False),
        "assisted": partial(optimize, problem, budget),
    }
    runs = {method: shelf.runs(f"{name} ladder {method}", seeds, search) for method, search in methods.items()}
    return threshold_table(runs, every=max((steps - 1) // _ROWS, 1))
