"""King and rook against king."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from statistics import median

from ..chess.problem import KingRookKing
from ..search import optimize
from .baselines import uniform
from .runs import Run, Shelf, found, table, threshold_table

BUDGETS = (5_000, 1_000)


def compare(shelf: Shelf, seeds: Sequence[int], budgets: Sequence[int] = BUDGETS) -> Iterator[str]:
    results = {budget: _runs(shelf, seeds, budget) for budget in budgets}
    yield from map(threshold_table, results.values())
    rows = [
        [
            f"{budget:,}",
            name,
            f"{median(mates):g} ({min(mates)} to {max(mates)})",
            f"{median(run['evaluations'] for run in runs):,.0f}",
            f"{median(run['seconds'] for run in runs):.1f}",
        ]
        for budget, methods in results.items()
        for name, runs in methods.items()
        for mates in [[found(run, 0) for run in runs]]
    ]
    yield table(["Budget", "Method", "Mates", "Evaluations", "CPU seconds"], rows)


def _runs(shelf: Shelf, seeds: Sequence[int], budget: int) -> dict[str, list[Run]]:
    problem, unscreened = KingRookKing(), KingRookKing()
    unscreened.settings = replace(problem.settings, screen=False)
    methods = {
        "uniform": partial(uniform, problem, budget, thresholds=problem.settings.thresholds),
        "plain": partial(optimize, problem, budget, ilp=False),
        "assisted": partial(optimize, unscreened, budget),
        "screened": partial(optimize, problem, budget),
    }
    return {name: shelf.runs(f"krk {budget} {name}", seeds, search) for name, search in methods.items()}
