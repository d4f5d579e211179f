from itertools import combinations, pairwise
from xml.etree import ElementTree

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from ortools.sat.python import cp_model

from blendsmith.authoring.optimize import optimize
from blendsmith.authoring.optimize.benchmark.jobshop import OPTIMA
from blendsmith.authoring.optimize.jobshop.gantt import gantt
from blendsmith.authoring.optimize.jobshop.problem import JobShop
from blendsmith.authoring.optimize.jobshop.shop import Shop, random_shop

SMALL = Shop(np.array([[0, 1], [1, 0], [0, 1]]), np.array([[3, 2], [4, 1], [2, 5]]))


def assert_feasible(shop, starts):
    ends = starts + shop.durations
    assert starts.min() >= 0
    assert (starts[:, 1:] >= ends[:, :-1]).all()
    for machine in range(shop.machines.shape[1]):
        tasks = zip(starts[shop.machines == machine], ends[shop.machines == machine], strict=True)
        assert all(a[1] <= b[0] or b[1] <= a[0] for a, b in combinations(tasks, 2))


def proved_optimum(shop):
    model, horizon = cp_model.CpModel(), int(shop.durations.sum())
    makespan, on = model.new_int_var(0, horizon, ""), {}
    for route, durations in zip(shop.machines.tolist(), shop.durations.tolist(), strict=True):
        starts = [model.new_int_var(0, horizon, "") for _ in route]
        for machine, duration, (start, following) in zip(route, durations, pairwise([*starts, makespan]), strict=True):
            model.add(start + duration <= following)
            on.setdefault(machine, []).append(model.new_fixed_size_interval_var(start, duration, ""))
    for tasks in on.values():
        model.add_no_overlap(tasks)
    model.minimize(makespan)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    assert solver.solve(model) == cp_model.OPTIMAL
    return solver.objective_value


@settings(max_examples=60)
@given(st.integers(1, 6), st.integers(1, 5), st.sampled_from([2, 4, 100]), st.integers(0, 2**31))
def test_any_bits_give_a_feasible_schedule_that_their_settled_form_repeats(jobs, machines, longest, seed):
    shop = random_shop(seed, jobs, machines)
    problem = JobShop(Shop(shop.machines, shop.durations % longest))
    instances = problem.uniform(np.random.default_rng(seed), 10)
    schedules = problem.starts(instances)
    for starts in schedules:
        assert_feasible(problem.shop, starts)
    assert (problem.starts(problem.settled(instances)) == schedules).all()


def test_the_search_reaches_the_optimum_that_cp_sat_proves():
    problem = JobShop(random_shop())
    outcome = optimize(problem, 4_000, seed=1000)
    starts = problem.starts(outcome.instances[:1])[0]
    assert_feasible(problem.shop, starts)
    assert (starts + problem.shop.durations).max() == outcome.costs[0] == proved_optimum(problem.shop) == OPTIMA["5x5"]


def test_the_background_describes_the_schedule():
    problem = JobShop(SMALL)
    instance = problem.from_keys(np.array([[[0, 2, 1], [1, 0, 2]]]))
    assert problem.starts(instance).tolist() == [[[0, 4], [0, 5], [3, 6]]]
    facts = {name: values[0] for name, values in problem.background(instance).items()}
    on_first = {name for name, value in facts.items() if value is np.True_ and "m0" in name}
    assert on_first == {
        *("early(j0, m0)", "early(slowest, m0)", "early(slow, m0)"),
        *("late(j1, m0)", "late(fastest, m0)", "late(fast, m0)"),
    }
    assert (facts["time_before(j2, m1)"], facts["total_wait"]) == (6, 0)
    other = problem.background(problem.from_keys(np.array([[[0, 2, 1], [0, 1, 2]]])))
    assert (other["wait(m0)"], other["wait(m1)"], other["total_wait"]) == (4, 3, 7)


def test_the_chart_has_a_bar_to_scale_for_each_task():
    starts = np.array([[0, 4], [0, 5], [3, 6]])
    bars = ElementTree.fromstring(gantt(SMALL, starts)).findall("{*}rect")
    x, y, width = (np.array([float(bar.get(key)) for bar in bars]).reshape(3, 2) for key in ("x", "y", "width"))
    scale = width[0, 0] / 3
    assert np.allclose(width / scale, SMALL.durations, atol=0.01)
    assert np.allclose((x - x.min()) / scale, starts, atol=0.01)
    assert ((y > y.min()) == SMALL.machines).all()
