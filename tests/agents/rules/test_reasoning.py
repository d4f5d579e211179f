import itertools
from collections import Counter, defaultdict
from functools import cache

import clingo
import numpy as np
import pytest
import torch
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support.toy import SPEC, one_state, problems_of, python_scene, random_states

from blendsmith.agents.policy.program import NO_RULE, Program
from blendsmith.agents.policy.reasoner import Reasoner

EVERYTHING = {"Player", "Enemy", "Coin"}
FACTS = {
    "high": ([EVERYTHING], "a.y"),
    "rich": ([{"Coin", "Enemy"}], "a.value"),
    "before": ([EVERYTHING, EVERYTHING], "b.x - a.x - 0.2"),
    "chases": ([{"Enemy"}, {"Player", "Enemy"}], "a.dx + b.dy"),
}
DERIVED = [{"p": 1}, {"q": 2, "r": 1}, {"s": 2}]
"""Arities, by stratum."""
ACTIONS = ["up", "left", "fire"]


def valuations(graded):
    return "".join(
        f"def {name}({', '.join(f'''{v}: {" | ".join(sorted(t))}''' for v, t in zip('ab', types, strict=False))}):\n"
        f"    return {f'sigmoid({margin})' if graded else f'{margin} > 0'}\n"
        for name, (types, margin) in FACTS.items()
    )


def random_rules(rng, weighted):
    """Rules as (weight, head, arguments, literals); a literal is (negated, predicate, arguments)."""
    rules, lower = [], {name: len(types) for name, (types, _) in FACTS.items()}

    def add(head, arity, positive):
        def literal(negated, choices, names):
            name = rng.choice(sorted(choices))
            return negated, name, tuple(rng.choice(names) for _ in range(choices[name]))

        body = [literal(False, positive, "ABC") for _ in range(rng.randint(1, 3))]
        bound = sorted({name for _, _, names in body for name in names})
        body += [literal(True, lower, [*bound, local]) for local in "LM" if rng.random() < 0.4]
        if len(bound) > 1 and rng.random() < 0.4:
            body.append((False, "!=", tuple(rng.sample(bound, 2))))
        weight = round(rng.uniform(0.1, 1), 3) if weighted and rng.random() < 0.8 else None
        rules.append((weight, head, tuple(rng.choice(bound) for _ in range(arity)) or ("X",), body))

    for stratum in DERIVED:
        for name, arity in stratum.items():
            add(name, arity, lower)
            for _ in range(rng.randint(0, 2)):
                add(name, arity, stratum if rng.random() < 0.3 else lower | stratum)
        lower |= stratum
    for name in (name for stratum in DERIVED for name in stratum):
        add(rng.choice(ACTIONS), 0, {name: lower[name]})
    return rules


def as_text(rules):
    def literal(negated, name, names):
        return " != ".join(names) if name == "!=" else f"{'not ' * negated}{name}({', '.join(names)})"

    return "\n".join(
        f"{weight or ''} {head}({', '.join(names)}) :- {', '.join(literal(*each) for each in body)}."
        for weight, head, names, body in rules
    )


@cache
def margin_code(name):
    return compile(FACTS[name][1], name, "eval")


def ground_facts(scene, graded):
    atoms = {}
    for name, (types, _) in FACTS.items():
        for things in itertools.product(*map(scene.all, types)):
            margin = eval(margin_code(name), dict(zip("ab", things, strict=False)))
            atoms[name, tuple(thing.slot for thing in things)] = 1 / (1 + np.exp(-margin)) if graded else margin > 0
    return defaultdict(float, atoms)


def domains(body, scene):
    """For each variable, the present objects that fit every signature that it appears in."""
    fits = defaultdict(lambda: EVERYTHING)
    for _, name, names in body:
        for variable, type_ in zip(names, FACTS[name][0] if name in FACTS else [EVERYTHING] * 2, strict=False):
            fits[variable] = fits[variable] & type_
    return {variable: [thing.slot for thing in scene.all(type_)] for variable, type_ in fits.items()}


def split_locals(head_names, body):
    mentions = Counter(name for _, _, names in [(0, 0, head_names), *body] for name in set(names))
    return {name for negated, _, names in body for name in names if negated and mentions[name] == 1}


def by_slow_loop(rules, scene):
    atoms = ground_facts(scene, graded=True)
    for stratum in [*DERIVED, ACTIONS]:
        before = None
        while before != (before := {key: value for key, value in atoms.items() if value}):
            for weight, head, head_names, body in (rule for rule in rules if rule[1] in stratum):
                ranges, local = domains(body, scene), split_locals(head_names, body)
                outer = [name for name in ranges if name not in local]
                for slots in itertools.product(*(ranges[name] for name in outer)):
                    binding, value = dict(zip(outer, slots, strict=True)), weight or 1
                    for negated, name, names in body:
                        if name == "!=":
                            value *= binding[names[0]] != binding[names[1]]
                            continue
                        inner = sorted(set(names) & local)
                        fuller = (
                            binding | dict(zip(inner, more, strict=True))
                            for more in itertools.product(*map(ranges.get, inner))
                        )
                        best = max((atoms[name, tuple(map(each.get, names))] for each in fuller), default=0)
                        value *= 1 - best if negated else best
                    key = head, tuple(map(binding.get, head_names))
                    atoms[key] = max(atoms[key], value)
    return [atoms[action, (None,)] for action in ACTIONS]


def by_clingo(rules, scene):
    lines = [
        f"{name}({','.join(map(str, slots))})." for (name, slots), true in ground_facts(scene, False).items() if true
    ]
    for number, (_, head, head_names, body) in enumerate(rules):
        ranges, local = domains(body, scene), split_locals(head_names, body)
        lines += [f"fits({number},{name.lower()},{slot})." for name, slots in ranges.items() for slot in slots]
        guards = {name: f"fits({number},{name.lower()},{name})" for name in ranges}
        parts = [guard for name, guard in guards.items() if name not in local]
        for negated, name, names in body:
            atom = " != ".join(names) if name == "!=" else f"{name}({','.join(names)})"
            inner = ", ".join(guards[each] for each in set(names) & local)
            parts.append(f"not {atom}{f' : {inner}' * bool(inner)}" if negated else atom)
        lines.append(f"{head}{'' if head in ACTIONS else '(' + ','.join(head_names) + ')'} :- {'; '.join(parts)}.")
    control = clingo.Control(["--warn=none"])
    control.add("\n".join(lines))
    control.ground()
    with control.solve(yield_=True) as models:
        answer = {str(symbol) for symbol in next(iter(models)).symbols(atoms=True)}
    return [float(action in answer) for action in ACTIONS]


def compiled(rules, graded):
    # Random rules may give a variable types that exclude each other.
    problems = problems_of(as_text(rules), valuations(graded))
    assert all("cannot be" in each.message or "never be derived" in each.message for each in problems), problems
    assume(not problems)
    return Program(SPEC, as_text(rules), valuations(graded))


def action_values(program, states):
    values = program.evaluate([program.bodies], states)[0] * program.weights[program.deciding, None]
    return np.array([values[program.targets == SPEC.actions.index(name)].max(0, initial=0) for name in ACTIONS]).T


RANDOM = st.randoms(use_true_random=True), st.integers(0, 1000)


@settings(max_examples=120)
@given(*RANDOM)
def test_crisp_programs_agree_with_clingo(rng, seed):
    rules, states = random_rules(rng, weighted=False), random_states(seed, 5)
    values = action_values(compiled(rules, graded=False), states)
    assert values.tolist() == [by_clingo(rules, python_scene(states, index)) for index in range(5)], as_text(rules)


@settings(max_examples=60)
@given(*RANDOM)
def test_graded_programs_agree_with_a_loop_over_every_binding(rng, seed):
    rules, states = random_rules(rng, weighted=True), random_states(seed, 3, whole_numbers=False)
    program = compiled(rules, graded=True)
    expected = np.array([by_slow_loop(rules, python_scene(states, index)) for index in range(3)])
    assert action_values(program, states) == pytest.approx(expected), as_text(rules)
    reasoner, columns = Reasoner(program), [SPEC.actions.index(name) for name in ACTIONS]
    trained_on = reasoner.head_values(reasoner(torch.tensor(program.facts(states))))[:, columns]
    assert trained_on.detach().numpy() == pytest.approx(expected, abs=1e-5)


@settings(max_examples=40)
@given(*RANDOM)
def test_a_state_gives_the_same_alone_as_in_a_batch(rng, seed):
    program, states = compiled(random_rules(rng, weighted=True), graded=True), random_states(seed, 9)
    alone = [action_values(program, {key: array[[index]] for key, array in states.items()}) for index in range(9)]
    assert np.concatenate(alone) == pytest.approx(action_values(program, states), rel=1e-12)


@settings(max_examples=25)
@given(*RANDOM)
def test_gradients_agree_with_finite_differences(rng, seed):
    program = compiled(random_rules(rng, weighted=True), graded=True)
    reasoner = Reasoner(program).double()
    objects, scene = map(torch.tensor, random_states(seed, 4, whole_numbers=False).values())
    generator = torch.Generator().manual_seed(seed)
    directions = [
        torch.randn(each.shape, generator=generator, dtype=torch.double) for each in (reasoner.weights, objects)
    ]
    directions[1][..., 0] = 0

    def total():
        return reasoner.head_values(reasoner.from_objects(objects, scene)).sum()

    with pytest.MonkeyPatch.context() as patch:
        # The soft-or's gradient tends to the maximum's as gamma shrinks.
        patch.setattr("blendsmith.agents.compute.torch_ops.GAMMA", 1e-9)
        variables = [reasoner.weights, objects.requires_grad_()]
        gradients = torch.autograd.grad(total(), variables, materialize_grads=True)
    for variable, direction, gradient in zip(variables, directions, gradients, strict=True):
        with torch.no_grad():
            variable += 1e-6 * direction
            above = total()
            variable -= 2e-6 * direction
            below = total()
            variable += 1e-6 * direction
        assert float((gradient * direction).sum()) == pytest.approx(float(above - below) / 2e-6, abs=1e-4)


def test_a_head_is_the_exact_maximum_with_the_soft_ors_gradient():
    program = Program(SPEC, "0.5 up_a(X). 0.49 up_b(X).\n" + "0.45 left(X).\n" * 6, "")
    reasoner = Reasoner(program).double()
    values = reasoner.head_values(reasoner(torch.tensor(program.facts(one_state())).double()))[0]
    values[2].backward()
    assert values.tolist() == pytest.approx([0, 0, 0.5, 0, 0.45, 0, 0, 0])
    assert reasoner.weights.grad[:2].tolist() == pytest.approx(torch.tensor([50.0, 49]).softmax(0).tolist(), abs=1e-5)


NEAR = "def near(a: Player | Enemy, b: Enemy | Coin):\n    return 0 < b.x - a.x <= 1\n"
NEAR += "def coin(c: Coin):\n    return True\n"


def decision(rules, *things):
    action, rule = Program(SPEC, rules, NEAR).decide(one_state(*things))
    return SPEC.actions[action[0]], rule[0]


def test_ties_go_to_the_earlier_rule_and_weak_rules_do_not_fire():
    assert decision("0.5 left(X). 0.5 up(X). 1 neural(X).") == ("left", 0)
    assert decision("0.5 left(X). 0.6: up(X).") == ("up", 1)
    assert decision("0.009 left(X). logic_agent(X).") == ("noop", NO_RULE)


def test_recursion_runs_until_nothing_changes():
    rules = "reach(B) :- near(P, B), player(P). reach(C) :- reach(B), near(B, C). up(X) :- reach(C), coin(C)."
    program = Program(SPEC, rules, NEAR + "def player(p: Player):\n    return True")
    chain = [("Player", {"x": 0}), ("Enemy", {"x": 3}), ("Enemy", {"x": 2}), ("Enemy", {"x": 1}), ("Coin", {"x": 4})]
    assert program.decide(one_state(*chain))[0] == [2]
    assert program.decide(one_state(*chain[:2], *chain[3:]))[0] == [0]


def test_a_variable_under_one_not_is_local_and_under_two_is_shared():
    assert decision(r"up(X) :- \+ coin(C).") == ("up", 0)
    assert decision("up(X) :- not(coin(_)).", ("Coin", {})) == ("noop", NO_RULE)
    assert decision("up(X) :- not near(A, C), not near(B, C).") == ("noop", NO_RULE)
    assert decision("up(X) :- not near(A, C), not near(B, C).", ("Coin", {})) == ("up", 0)
