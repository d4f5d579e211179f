import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from blendsmith.agents.errors import InputError
from blendsmith.authoring.optimize import Encoding, Problem, Settings, optimize
from blendsmith.authoring.optimize.ledger import Ledger


class Ones(Problem):
    """The fewer ones, the better. It keeps what it is asked."""

    def __init__(self, variables=20, reveals=False, **settings):
        self.encoding, self.background_reveals_cost = Encoding(variables), reveals
        self.settings = replace(Settings(population=50, elite=15, hidden=(8, 8), updates=10), **settings)
        self.costed, self.unpaid, self.described = [], 0, 0

    def cost(self, instances):
        self.costed += map(bytes, instances)
        return instances.sum(1)

    def background(self, instances):
        self.described += len(instances)
        self.unpaid += len(set(map(bytes, instances)) - set(self.costed))
        return {f"on({place})": column == 1 for place, column in enumerate(instances.T)}


@pytest.mark.parametrize("budget", [1, 2, 7, 333])
@pytest.mark.parametrize("options", [{}, {"screen": True}, {"reveals": True}])
def test_the_budget_counts_distinct_evaluations_and_is_never_passed(budget, options):
    problem = Ones(**options)
    outcome = optimize(problem, budget)
    assert len(problem.costed) == len(set(problem.costed)) == outcome.evaluations == budget
    assert outcome.costs[0] == outcome.instances[0].sum() == min(map(sum, problem.costed))


def test_a_background_that_reveals_the_cost_is_always_paid_for():
    free, revealing = Ones(), Ones(reveals=True, screen=True)
    for problem in (free, revealing):
        assert any(len(each.clauses) > 1 and each.clamped for each in optimize(problem, 300).rounds)
    assert free.unpaid > revealing.unpaid == 0


def test_thresholds_fall_to_the_optimum():
    outcome = optimize(Ones(), 1_000)
    thresholds = [each.threshold for each in outcome.rounds]
    assert thresholds == sorted(thresholds, reverse=True)
    assert outcome.costs[0] == 0


def test_the_plain_network_never_sees_the_background():
    problem = Ones()
    outcome = optimize(problem, 300, ilp=False)
    assert problem.described == 0
    assert not any(each.clauses for each in outcome.rounds)


def test_a_seed_decides_the_search():
    problems = [Ones() for _ in range(3)]
    for problem, seed in zip(problems, (5, 5, 6), strict=True):
        optimize(problem, 150, seed)
    assert problems[0].costed == problems[1].costed != problems[2].costed


def test_the_search_ends_when_nothing_is_left_to_find():
    outcome = optimize(Ones(variables=3, screen=True), 100_000)
    assert (outcome.evaluations, len(outcome.rounds) <= 2) == (8, True)


def test_repeats_raise_the_precision_but_not_the_distinct_count():
    [done] = optimize(Ones(variables=2, thresholds=(0,)), 100).rounds
    assert done.precision > 0.1
    assert done.distinct_good == 1


def test_a_threshold_that_nothing_meets_is_reported_as_missed():
    [done] = optimize(Ones(thresholds=(-1,)), 100).rounds
    assert (done.threshold, done.precision, done.distinct_good) == (-1, 0, 0)


def test_a_forgotten_instance_is_not_charged_again():
    ledger, instances = Ledger(Ones(3), 10), np.eye(3, dtype=np.uint8)
    ledger.charge(instances, 3)
    ledger.forget(np.zeros(3, bool))
    assert [entry.cost for entry in ledger.charge(instances, 3)] == [1, 1, 1]
    assert ledger.evaluations == 3


@pytest.mark.parametrize("costs", [lambda rows: [np.nan] * len(rows), lambda rows: 1.0])
def test_an_unusable_cost_is_refused(costs):
    problem = Ones()
    problem.cost = costs
    with pytest.raises(InputError, match="one finite number"):
        optimize(problem, 50)


@pytest.mark.parametrize("settings", [{"thresholds": (1, 2)}, {"hidden": (8,)}, {"population": 0}])
def test_unusable_settings_are_refused(settings):
    with pytest.raises(InputError):
        Settings(**settings)


def test_the_manuals_problem_is_solved():
    [code] = re.findall(r"```python\n(.*?)```", (Path(__file__).parents[3] / "docs/optimize.md").read_text(), re.S)
    exec(code, names := {})
    assert names["outcome"].costs[0] == 0
