"""Whatever the text, the outcome is a policy that gives truths, or problems with their places."""

import ast
import os
import re

import numpy as np
from hypothesis import event, given, settings
from hypothesis import strategies as st
from support.corridor import COIN_LEFT, DUCKING, FIRST_DRAFT, SEEK, candidate
from support.corridor import SPEC as CORRIDOR
from support.random_valuations import RULE, random_file
from support.toy import SPEC, random_states

from blendsmith.agents.games.registry import Setup
from blendsmith.agents.policy.library import SHIPPED
from blendsmith.agents.policy.numbers import read_numbers, write_numbers
from blendsmith.agents.policy.program import Program
from blendsmith.agents.problems import PolicyError
from blendsmith.authoring.prompting.drafts import Draft
from blendsmith.authoring.prompting.replies import UnusableReply, read_files, read_predicates, read_revision
from blendsmith.eval.explain.gradients import Differentiator

SCALE = int(os.environ.get("FUZZ_SCALE", "1"))
"""For a longer run."""
STRAYS = [
    *"()[]{},.:;=*@\\'\"%#`\0\r\f\t\n\u00a0\u200b\u201c\u2028\u00e9\u0663",
    "```",
    "</think>",
    "1e999",
    "not ",
    "_",
]
EXTREMES = """0; -1; 0.5; 1e300; -1e300; 1e-300; math.inf; -math.inf; math.inf - math.inf; X / 0; 1 / X; X ** X; 0 ** X;
(-2) ** X; X * 1e300 * 1e300; X % X; X // X; sqrt(X); exp(X); round(X); int(X); hypot(X, X); clamp(X); sigmoid(X)"""
MISFITS = """a; scene; (); (X, X); 'up'; None; 1j; _spread; scene.all(Enemy); scene.last_action; math; X.x; X(); f'{a}';
[X for a in X]; (n := X); lambda: X; X in X; X is X; min(X); len(X); sum(X); any(X); max(X, default=X); bool(X); ~X;
_spread(X, X, X); _spread(*X); X if a.x > 0 else scene; float(X); math.pi(X); {X: X}; [X async for a in (1, 2)]"""
VALUATIONS = """def close(p: Player, e: Enemy):\n    return sigmoid(p.x - e.x)
def shiny(c: Coin | Enemy):\n    return c.x > 0\ndef late(s: Scene):\n    return s.step > 1"""


def fuzz(examples):
    return lambda test: settings(max_examples=examples * SCALE)(given(rng=st.randoms(use_true_random=True))(test))


def is_union(node):
    return isinstance(getattr(node, "op", None), ast.BitOr)


def mutated(rng, text):
    """With a few words or lines dropped, repeated, moved or replaced."""
    pieces = re.findall(rng.choice([r"\w+|\s+|.", r".*\n?"]), text)
    for _ in range(rng.choice([1, 1, 2, 5])):
        at = rng.randrange(len(pieces))
        pieces[at] = rng.choice(["", pieces[at] * 2, rng.choice(pieces), pieces[at] + rng.choice(STRAYS)])
    return "".join(pieces)


def grafted(rng, source, grafts, kinds):
    """Still Python, with the first operands of a few nodes replaced. X stands for what was there."""
    tree = ast.parse(source)
    for _ in range(rng.choice([1, 3, 9])):
        node = rng.choice([each for each in ast.walk(tree) if isinstance(each, kinds) and not is_union(each)])
        field = "left" if hasattr(node, "left") else "value"
        graft = rng.choice(grafts.split(";")).strip().replace("X", f"({ast.unparse(getattr(node, field))})")
        setattr(node, field, ast.parse(graft, mode="eval").body)
    return ast.unparse(tree)


def random_rules(rng):
    arguments = {"close": "PE", "shiny": "E", "late": "X", "a": "E", "b": "ED", "c": ""}

    def atom(name):
        variables = (each if rng.random() < 0.9 else rng.choice("PEDX_") for each in arguments.get(name, "X"))
        return f"{name}({', '.join(variables)})"

    def rule(head):
        body = [
            rng.choice(["", "", "", "not "]) + atom(name) for name in rng.sample(list(arguments), rng.randint(1, 2))
        ]
        return (
            f"{rng.choice(['', '0.5 ', '1: '])}{atom(head)} :- {', '.join(body + ['E != D'] * (rng.random() < 0.1))}.\n"
        )

    base = "a(E) :- shiny(E).\nb(E, D) :- shiny(E), shiny(D).\nc :- late(X).\nup(X) :- a(E), b(E, D), c.\n"
    return base + "".join(rule(rng.choice(["left", "neural", "a", "b", "c"])) for _ in range(rng.randint(1, 3)))


def compiled(spec, rules, valuations):
    try:
        program = Program(spec, rules, valuations)
    except PolicyError as error:
        event("problems")
        lines = {"rules.pl": rules.count("\n"), "valuations.py": len(re.findall(r"\r\n?|\n", valuations))}
        assert error.problems
        assert all(each.message and 1 <= each.line <= lines[each.file] + 1 for each in error.problems)
        return None
    event("a policy")
    numbers = read_numbers(rules, valuations)
    assert read_numbers(*write_numbers(rules, valuations, numbers)).keys() == numbers.keys()
    return program


def check_toy(rules, valuations):
    if program := compiled(SPEC, rules, valuations):
        facts, actions, _ = program.facts_and_decision(states := random_states(0, 4))
        gradients = Differentiator(program, program.weights)(states, actions)
        assert all(((each >= 0) & (each <= 1)).all() for each in (facts, *gradients.values.values()))
        assert all(np.isfinite(each).all() for each in (gradients.fields, *gradients.atoms.values()))
    return program


@fuzz(40)
def test_extreme_numbers_give_truths_and_finite_gradients(rng):
    source = random_file(rng).replace("\n    return (", "\n    return (n + a.x) * b.y + (")
    assert check_toy(RULE, grafted(rng, source, EXTREMES, ast.BinOp))


@fuzz(120)
def test_damaged_valuations_give_a_policy_or_located_problems(rng):
    source, kinds = random_file(rng), ast.BinOp | ast.Compare | ast.Return | ast.Assign
    check_toy(RULE, grafted(rng, source, MISFITS, kinds) if rng.random() < 0.6 else mutated(rng, source))


@fuzz(250)
def test_any_rules_give_a_policy_or_located_problems(rng):
    rules = random_rules(rng)
    check_toy(rules if rng.random() < 0.6 else mutated(rng, rules), VALUATIONS)


@fuzz(15)
def test_a_damaged_shipped_policy_gives_a_policy_or_located_problems(rng):
    game = rng.choice(["kangaroo", "donkeykong"])
    texts = [(SHIPPED / game / name).read_text() for name in ("rules.pl", "valuations.py")]
    texts[at] = mutated(rng, texts[at := rng.randrange(2)])
    compiled(Setup(game=game).spec, *texts)


@fuzz(300)
def test_any_reply_gives_a_policy_or_problems(rng):
    revision = (
        DUCKING + candidate("more", options="Base: v1\nSweep: REACH = 8, 12.5\n- **Tune:** REACH") + "## Notes\nNo."
    )
    reply = mutated(rng, rng.choice([*FIRST_DRAFT, revision, f"```md\n{revision}\n```", SEEK, COIN_LEFT]))
    for read in (read_predicates, read_files, read_revision):
        try:
            found = read(reply)
            for each in getattr(found, "candidates", ()):
                draft = Draft(rules=SEEK, valuations=COIN_LEFT).with_files(each.files)
                compiled(CORRIDOR, draft.rules, draft.valuations)
        except UnusableReply as error:
            assert error.problems
