import itertools
import math

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from support.random_valuations import HEAD, RULE, random_file
from support.toy import SPEC, one_state, problems_of, python_scene, random_states

from blendsmith.agents.policy.program import Program
from blendsmith.agents.policy.reasoner import Reasoner


def table(program, states, name="f"):
    """[slots of the last parameter, ..., slots of the first, states]"""
    return program.evaluate([program.tables[name].node], states)[0]


@settings(max_examples=150)
@given(st.randoms(use_true_random=True), st.integers(0, 1000))
def test_crisp_valuations_equal_plain_python(rng, seed):
    source, states = random_file(rng), random_states(seed, 6)
    # Only this test's own random text is ever executed, as the oracle.
    python = {name: frozenset([name]) for name in ("Scene", "Player", "Enemy", "Coin", "Arrow")}
    python |= {"hypot": math.hypot, "sqrt": math.sqrt, "clamp": lambda x, low, high: min(max(x, low), high)}
    exec(source, python)
    program = Program(SPEC, RULE, source)
    values = table(program, states)
    slots_a, slots_b = SPEC.slots(["Player", "Enemy"]), SPEC.slots(["Coin", "Enemy"])
    expected = np.zeros_like(values)
    for index in range(6):
        scene = python_scene(states, index)
        for a, b in itertools.product(scene.all({"Player", "Enemy"}), scene.all({"Coin", "Enemy"})):
            expected[slots_b.index(b.slot), slots_a.index(a.slot), index] = python["f"](scene, a, b)
    assert (values == expected).all(), source
    in_torch = Reasoner(program).double().from_objects(*map(torch.tensor, states.values()))
    assert in_torch[:, 0].tolist() == expected.max((0, 1)).tolist(), source


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("G and H", 0.5 * 0.75),
        ("G or H", 0.75),
        ("not H", 0.25),
        ("not (1 - G * H)", 0.375),
        ("0.1 if H else 0.2", 0.1),
        ("0.1 if G else 0.2", 0.2),
        ("all(H for e in scene.all(Enemy))", 0.75**2),
        ("any(H for e in scene.all(Enemy))", 0.75),
        ("all(H for c in scene.all(Coin))", 1),
        ("any(H for c in scene.all(Coin))", 0),
        ("7", 1),
        ("-7", 0),
        ("1 / p.x == 0 and 1 % p.x == 0 and 1 // p.x == 0", 1),
        ("sqrt(p.x - 4) == 0 and p.x ** -1 == 0 and (p.x - 1) ** 0.5 == 0", 1),
        ("1e300 * (1e300 + p.x) - 1e300 * (1e300 + p.y)", 0),
        ("1e300 * (1e300 + p.x) > 1e300 and (10 + p.x) ** 400 == 0 and 9 ** 9 ** 9 == 0", 1),
        ("sqrt(math.inf * p.x) == 0 or math.inf * p.x >= 0 or math.inf * p.x < 0", 0),
        ("sigmoid(-math.exp(1000 + p.x))", 0),
        ("p.climbing and p.floor == 3", 1),
    ],
)
def test_graded_truths_and_undefined_results(expression, expected):
    source = f"G = sigmoid(0)\nH = sigmoid({math.log(3)})\ndef f(scene: Scene, p: Player):\n    return {expression}"
    program = Program(SPEC, "up(X) :- f(X, P).", source)
    state = one_state(("Player", {"climbing": 1, "floor": 3}), ("Enemy", {}), ("Enemy", {}))
    assert table(program, state).item() == pytest.approx(expected)
    assert Reasoner(program).double().from_objects(*map(torch.tensor, state.values())).item() == pytest.approx(expected)


def test_undefined_results_put_no_nan_into_the_gradient():
    source = "def f(p: Player):\n    return sigmoid(1 / p.x + sqrt(p.x) + hypot(p.x, p.y) + p.y ** 0.5 + 2 % p.x)"
    objects, scene = map(torch.tensor, one_state(("Player", {})).values())
    Reasoner(Program(SPEC, "up(X) :- f(P).", source)).double().from_objects(objects.requires_grad_(), scene).backward()
    assert objects.grad.isfinite().all()


def test_a_comparison_is_crisp_and_passes_a_gradient_to_positions():
    program = Program(SPEC, "up(X) :- f(P, E).", "def f(p: Player, e: Enemy):\n    return p.x < e.x")
    objects, scene = map(torch.tensor, one_state(("Player", {"x": 1}), ("Enemy", {"x": 3})).values())
    value = Reasoner(program).double().from_objects(objects.requires_grad_(), scene)
    value.backward()
    assert value.item() == 1
    assert objects.grad[0, 0, 1] < 0 < objects.grad[0, 1, 1]


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        ("return not a.dx", "plain number"),
        ("return a.dx and True", "plain number"),
        ("return 1 if LIMIT else 0", "plain number"),
        ("return a.xx < 1", "Did you mean x"),
        ("return a.climbing", "Enemy has no field climbing"),
        ("return a.__class__", "has no field"),
        ("return LIMT > 1", "Did you mean LIMIT"),
        ("return hypott(1, 2) > 1", "Did you mean hypot"),
        ("return scene.last_action == 'fier'", "Did you mean fire"),
        ("return any(e.x > 0 for e in scene.all(Enemey))", "Did you mean Enemy"),
        ("return min(e.x for e in scene.all(Enemy)) > 0", "default="),
        ("return min(scene.all(Enemy), key=1)", "key="),
        ("return f(scene, a, b)", "calls itself"),
        ("return a < b", "use one of its fields"),
        ("return math.sin(a.x) > 0", "math.sin cannot be called"),
        ("return math.pie > 0", "Did you mean pi"),
        ("return [1, 2][0] > 0", "outside the Python"),
        ("return (lambda: 1)()", "cannot be called"),
        ("return __import__('os').system('true')", "cannot be called"),
        ("while True: pass\n    return True", "Loops are not allowed"),
        ("import os\n    return True", "Only assignments"),
        ("a.x = 3\n    return True", "Only plain names"),
    ],
)
def test_what_is_outside_the_subset_is_an_error_with_its_line(body, advice):
    problems = problems_of(RULE, f"LIMIT = 1\n{HEAD}    {body}")
    assert any(advice in problem.message for problem in problems), problems
    assert {(problem.file, problem.line) for problem in problems} == {("valuations.py", 3)}


def test_a_path_without_a_return_or_a_value_is_an_error():
    assert "without a value" in problems_of(RULE, f"{HEAD}    if a.x > 0:\n        return True")[0].message
    assert "only one side" in problems_of(RULE, f"{HEAD}    if a.x > 0:\n        n = 1\n    return n > 0")[0].message


def test_every_problem_is_reported_at_once_even_in_unused_helpers():
    source = f"import os\nlow = 1\ndef _unused(z):\n    return z[0]\n{HEAD}    n = a.q\n    return n > b.r\n"
    source += "def g(a):\n    return True"
    assert [problem.line for problem in problems_of(RULE, source)] == [1, 2, 4, 6, 7, 8]


def test_the_file_is_never_executed(tmp_path):
    marker = tmp_path / "marker"
    touch = f"open({str(marker)!r}, 'w')"
    assert problems_of(RULE, f"{touch}\nX = {touch}\n@{touch}\ndef f(a: {touch} = {touch}):\n    return {touch}")
    assert not marker.exists()


def test_a_helper_can_choose_among_tuples():
    helper = "def _pair(x):\n    return (1, 2) if x < 0 else (3, 4) if x < 1 else (x, 5)\n"
    assert not problems_of(RULE, f"{helper}{HEAD}    low, high = _pair(a.x)\n    return low < b.x < high")


def test_a_name_that_an_inner_if_may_leave_unset_is_reported():
    source = (
        f"{HEAD}    if a.x > 0:\n        if a.y > 0:\n            n = 1\n    else:\n        n = 2\n    return n > 0"
    )
    assert "only one side" in problems_of(RULE, source)[0].message


@pytest.mark.parametrize(
    ("top", "expression"),
    [
        ('"""Notes."""\nimport math', "float(math.hypot(p.x, 2) * math.pi) + math.pow(p.x, 2) - math.fabs(p.x)"),
        ("import math as m\nN: float = 2 * m.tau", "m.floor(p.x) + 10 * m.ceil(p.x) + m.copysign(N, p.x)"),
        ("from math import *", "exp(p.x) + sqrt(e) + 1 / (1 + exp(-200 * p.x))"),
        ("from math import sin, pi as PI, inf", "min(PI * p.x, inf, float('inf')) + max(p.x, float('-inf'))"),
        ("from typing import Union\nLOW, HIGH = 10, 100", "round(p.x) + LOW * int(p.x) + HIGH * bool(p.x)"),
        ("from math import e\ndef _own(e):\n    import math\n    x: float\n    return e * math.e", "_own(p.x)"),
    ],
)
def test_harmless_habits_mean_what_they_do_in_python(top, expression):
    source = (
        f"from __future__ import annotations\n{top}\n"
        f"def f(p: Union['Player', Arrow]) -> float:\n    return {expression}"
    )
    program, python = Program(SPEC, "up(X) :- f(P).", source), {}
    exec(source, python)
    for x in (-2.5, -1.5, -0.7, 0, 0.5, 1.5, 2.2, 3):
        (values,) = program.evaluate([program.valuations["f"].unclamped], state := one_state(("Player", {"x": x})))
        assert values[0, 0] == pytest.approx(python["f"](*python_scene(state, 0).things))


def test_an_omitted_skill_has_no_actions_objects_or_fields():
    source = "def f(p: Player, s: Scene):\n    return p.climbing or s.last_action == 'fire'\n"
    source += "def g(a: Arrow):\n    return True"
    assert not problems_of("fire(X) :- f(P, X).", source)
    problems = problems_of("fire(X) :- f(P, X).", source, SPEC.without(["archery"]))
    assert [(each.file[0], each.line) for each in problems] == [("r", 1), ("v", 2), ("v", 2), ("v", 3)]
