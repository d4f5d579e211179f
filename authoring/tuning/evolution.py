"""CMA-ES over some of a policy's numbers."""

from collections.abc import Mapping, Sequence
from statistics import fmean

import numpy as np

from ...agents.games.spec import GameSpec
from ...agents.policy.model import Policy
from ...agents.policy.numbers import WEIGHT, read_numbers, write_numbers
from ...eval.selection.contest import scores
from ...eval.selection.playtester import Playtester

POPULATION = 6
GAMES = 4
_SPREAD = 0.25
"""Of a constant's size."""
_WEIGHT_SPREAD = 0.05


def with_numbers(policy: Policy, numbers: Mapping[str, float]) -> Policy:
    rules, valuations = write_numbers(policy.rules, policy.valuations, numbers)
    return Policy(meta=policy.meta, rules=rules, valuations=valuations)


def shifted(name: str, value: float, spreads: float, spec: GameSpec) -> float:
    """Rounded as it will be written, so that what is measured is what is kept.

    A whole number stays whole, since it may be compared for equality. In a declared game a step of 1 may span the
    world, so there `2.0` does not count as whole.
    """
    if name.startswith(WEIGHT):
        return round(min(max(value + spreads * _WEIGHT_SPREAD, 0), 1), 2)
    if isinstance(value, int) or (value.is_integer() and not spec.declared):
        return round(value + spreads * max(_SPREAD * abs(value), 1))
    return float(f"{value + spreads * (_SPREAD * abs(value) or spec.unit):.3g}")


def evolve(tester: Playtester, policy: Policy, names: Sequence[str], generations: int) -> dict[str, float]:
    """The centre of the last generation, which averages out the luck that the best single sample has had."""
    from cmaes import CMA

    start, spec = read_numbers(policy.rules, policy.valuations), policy.program.spec

    def numbers_at(point: np.ndarray) -> dict[str, float]:
        offsets = zip(names, point.tolist(), strict=False)
        return {name: shifted(name, start[name], offset, spec) for name, offset in offsets}

    # CMA-ES needs two dimensions.
    search = CMA(np.zeros(max(len(names), 2)), 1.0, population_size=POPULATION, seed=0)
    for _ in range(generations):
        points = [search.ask() for _ in range(POPULATION)]
        played = tester.play([with_numbers(policy, numbers_at(point)) for point in points], GAMES)
        search.tell([(point, -fmean(scores(games))) for point, games in zip(points, played, strict=True)])
    return numbers_at(search.mean)
