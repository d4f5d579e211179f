import itertools
import math

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from support.toy import SPEC, one_state, problems_of, python_scene, random_states

from blendsmith.agents.policy.program import Program
from blendsmith.agents.policy.reasoner import Reasoner

RULE = "up(X) :- f(X, A, B)."
HEAD = "def f(scene: Scene, a: Player | Enemy, b: Coin | Enemy):\n"
FIELDS = ["x", "y", "left", "right", "top", "bottom", "w", "dx", "vy", "facing", "value"]
TYPES = ["Player", "Enemy", "Coin | Enemy", "Arrow | Player"]


def random_number(rng, things, depth):
    if depth <= 0:
        field = f"{rng.choice(things)}.{rng.choice(FIELDS)}"
        return rng.choice([field, field, field, "0", "1", "-2", "1.5", "LIMIT", "n", "scene.level"])
    number, truth = (lambda: random_number(rng, things, depth - 1)), (lambda: random_truth(rng, things, depth - 1))
    return rng.choice(
        [
            lambda: f"({number()} {rng.choice('+-*')} {number()})",
            lambda: f"({number()} {rng.choice(['/', '//', '%'])} {rng.choice([2, -4, 0.5])})",
            lambda: f"({number()} / (abs({number()}) + 1) > 0.25)",
            lambda: f"(-{number()} ** 2)",
            lambda: f"{rng.choice(['min', 'max'])}({number()}, {number()}, {number()})",
            lambda: f"clamp({number()}, -1, 2)",
            lambda: f"({number()} if {truth()} else {number()})",
            lambda: f"({truth()} + {truth()})",
            lambda: f"_spread(scene, {rng.choice(things)}, {number()})",
            lambda: f"len(scene.all({rng.choice(TYPES)}))",
            lambda: f"sum({random_generator(rng, things, depth, random_number)})",
            lambda: f"{rng.choice(['min', 'max'])}(({random_generator(rng, things, depth, random_number)}), default=n)",
        ]
    )()


def random_generator(rng, things, depth, element):
    names = [f"o{len(things) + more}" for more in range(rng.choice([1, 1, 2]))]
    loops = " ".join(f"for {name} in scene.all({rng.choice(TYPES)})" for name in names)
    loops += " for n in (1, -3)" * (rng.random() < 0.2)
    loops += f" if {random_truth(rng, things + names, 0)}" * rng.choice([0, 1])
    return f"{element(rng, things + names, depth - 1)} {loops}"


def random_truth(rng, things, depth):
    number, truth = (lambda: random_number(rng, things, depth - 1)), (lambda: random_truth(rng, things, depth - 1))
    simple = [
        lambda: f"({number()} {rng.choice(['<', '<=', '>', '>=', '==', '!='])} {number()})",
        lambda: f"({number()} < {number()} <= {number()})",
        lambda: f"(hypot({number()}, {number()}) < 2.3 + sqrt(abs({number()})))",
        lambda: f"({rng.choice(things)} is not {rng.choice(things)})",
        lambda: rng.choice(
            ["True", "False", "(scene.last_action == 'fire')", "(scene.last_action not in ('up', 'noop'))"]
        ),
    ]
    compound = [
        lambda: f"({truth()} {rng.choice(['and', 'or'])} {truth()})",
        lambda: f"(not {truth()})",
        lambda: f"({truth()} if {truth()} else {truth()})",
        lambda: f"{rng.choice(['any', 'all'])}({random_generator(rng, things, depth, random_truth)})",
    ]
    return rng.choice(simple + compound * (depth > 0))()


def random_file(rng):
    number, truth = (lambda: random_number(rng, ["a", "b"], 2)), (lambda: random_truth(rng, ["a", "b"], 2))
    return f"""
LIMIT = 2.5
def _spread(scene, thing, offset):
    return sum(abs(other.x - thing.x) + offset for other in scene.all(Coin | Enemy))
{HEAD}
    n = a.h
    if {truth()}:
        n += {number()}
        if {truth()}:
            return {truth()}
    elif {truth()}:
        return {truth()}
    else:
        m, n = n, {number()}
    return {truth()}
"""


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


def test_harmless_habits_are_accepted():
    source = '"""Notes."""\nimport math\nfrom math import sqrt\nN: float = 2\ndef f(p: "Player") -> float:\n'
    assert not problems_of("up(X) :- f(P).", source + "    return float(math.hypot(p.x, p.y) < sqrt(N))")


def test_an_omitted_skill_has_no_actions_objects_or_fields():
    source = "def f(p: Player, s: Scene):\n    return p.climbing or s.last_action == 'fire'\n"
    source += "def g(a: Arrow):\n    return True"
    assert not problems_of("fire(X) :- f(P, X).", source)
    problems = problems_of("fire(X) :- f(P, X).", source, SPEC.without(["archery"]))
    assert [(each.file[0], each.line) for each in problems] == [("r", 1), ("v", 2), ("v", 2), ("v", 3)]


@pytest.mark.parametrize(
    "source",
    [
        "def _h0(x):\n    return x\n"
        + "".join(f"def _h{n + 1}(x):\n    return _h{n}(x + 1) + _h{n}(x * 2)\n" for n in range(40))
        + "def f(p: Player):\n    return _h40(p.x) > 0",
        "def f(p: Player):\n    return " + "p.x + " * 3000 + "1 > 0",
        "def f(p: Player, s: Scene):\n    return any(True " + "for e in s.all(Enemy | Coin) " * 14 + ")",
    ],
    ids=["calls", "nesting", "bindings"],
)
def test_a_file_that_expands_past_the_limits_is_refused(source):
    assert any("too large" in each.message or "too deeply" in each.message for each in problems_of("up(X).", source))


@settings(max_examples=300)
@given(st.randoms(use_true_random=True))
def test_a_damaged_file_gives_a_program_or_located_problems(rng):
    words = random_file(rng).replace("(", " ( ").replace(")", " ) ").split(" ")
    for _ in range(2):
        words[rng.randrange(len(words))] = rng.choice(
            [*words, "a", "scene", "()", "'up'", "None", "*a", "1j", "_spread"]
        )
    source = " ".join(words)
    assert all(1 <= problem.line <= source.count("\n") + 1 for problem in problems_of(RULE, source))
