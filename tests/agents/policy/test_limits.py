import pytest
from support.toy import SPEC, one_state, problems_of

from blendsmith.agents.policy.program import Program
from blendsmith.agents.valuations import expressions

CLOSE = "def close(p: Player, e: Enemy):\n    return p.x < e.x\n"
HEAD = "def f(p: Player, s: Scene):\n"


def each(template, count):
    return "".join(template.format(n=n, next=n + 1) for n in range(count))


def calls(body, depth):
    helpers = each("def _h{next}(x):\n    return " + body + "\n", depth)
    return f"def _h0(x):\n    return x\n{helpers}{HEAD}    return _h{depth}(p.x) > 0"


def doubling(template):
    return f"{HEAD}    a0 = p.x\n{each(template, 60)}    return any(a60 == a59 for e in s.all(Enemy))"


VALUATIONS = {
    "size": ("#" * 1_000_001, "larger than the limit"),
    "calls": (calls("_h{n}(x + 1) + _h{n}(x * 2)", 40), "with calls expanded"),
    "depth of calls": (calls("_h{n}(x + 1)", 1000), "too deeply"),
    "chain": (f"{HEAD}    return {'p.x + ' * 3000} 1 > 0", "too deeply"),
    "brackets": (f"{HEAD}    return {'(' * 3000}True{')' * 3000}", "too many nested"),
    "generators": (f"{HEAD}    return any(True {'for e in s.all(Enemy | Coin) ' * 14})", "numbers per state"),
    "parameters": (f"def f({each('e{n}: Enemy, ', 40)}):\n    return True", "objects at once"),
    "tuples": (doubling("    a{next} = a{n}, a{n}\n"), "values"),
    "variables": (HEAD + each("    a{n} = 1\n", 3000), "values"),
    "literal": (f"{HEAD}    return [0x{'f' * 9000}][0]", "outside the Python"),
    "faults": (HEAD + each("    a = b{n}\n", 3000), "Reading stopped"),
}
WIDE = f"wide({each('V{n}, ', 15)}V15)"
RULES = {
    "count": ("up(X).\n" * 5001, "at most 5,000"),
    "length": (f"up(X) :- {'close(P, E), ' * 600} close(P, E).", "at most 1,000"),
    "ground bodies": (f"{WIDE} :- {each('close(P, V{n}), ', 15)} close(P, V15). up(X) :- {WIDE}.", "numbers per state"),
    "variables": (f"up(X) :- {each('close(P, V{n}), ', 40)} close(P, E).", "objects at once"),
}


@pytest.mark.parametrize("name", VALUATIONS)
def test_valuations_past_a_limit_are_refused(name, monkeypatch):
    monkeypatch.setattr(expressions, "MAX_EXPRESSIONS", 20_000)  # The real one takes seconds to reach.
    source, message = VALUATIONS[name]
    assert any(message in problem.message for problem in problems_of("up(X).", source))


@pytest.mark.parametrize("name", RULES)
def test_rules_past_a_limit_are_refused(name):
    rules, message = RULES[name]
    assert message in problems_of(rules, CLOSE)[0].message


@pytest.mark.parametrize("source", [calls("_h{n}(x + 1)", 100), f"{HEAD}    return {'p.x + ' * 100} 1 > 0"], ids="ab")
def test_a_hundred_levels_of_nesting_compile(source):
    assert not problems_of("up(X) :- f(P, X).", source)


def test_a_long_cycle_of_predicates_is_derived():
    rules = each("a{n}(E) :- a{next}(E).\n", 1000) + "a1000(E) :- a0(E). a1000(E) :- close(P, E). up(X) :- a0(E)."
    state = one_state(("Player", {}), ("Enemy", {"x": 1}))
    assert Program(SPEC, rules, CLOSE).decide(state)[0] == SPEC.actions.index("up")


@pytest.mark.parametrize("command", ["eval", "check --play", "report --out a.html"])
def test_an_absurd_number_of_games_is_refused(author, command):
    done = author(*command.split(), "kangaroo", "--episodes", 10**9)
    assert (done.exit_code, "1 to 100,000 games" in done.stderr) == (2, True)
