import numpy as np
import pytest
from support.toy import SPEC, one_state, random_states

from blendsmith.agents.policy.program import NO_RULE, Program
from blendsmith.eval.explain.logic import reasons
from blendsmith.eval.explain.proofs import THE_SCENE, Atom

VALUATIONS = """
def near(a: Player | Enemy | Coin, b: Player | Enemy | Coin):
    return abs(a.x - b.x) < 2
def above(p: Player, e: Enemy):
    return sigmoid(p.y - e.y)
def climbs(p: Player):
    return p.climbing
def rich(c: Coin):
    return c.value > 0
def late(scene: Scene):
    return scene.step > 1
"""
RULES = """
linked(A, B) :- linked(B, A).
linked(A, C) :- linked(A, B), near(B, C).
0.9 linked(A, B) :- near(A, B), A != B.
twin(A, A) :- rich(A).
0.7 threat(X) :- above(P, E), not climbs(P).
threat(X) :- late(X), near(P, E), above(P, E).
0.9 up(X) :- climbs(P), linked(P, C), rich(C).
0.8 left(X) :- A != B, above(P, A), above(P, B), not near(A, B).
0.6 right(X) :- not above(P, E), not rich(C), not twin(C, D).
0.5 fire(X) :- threat(X), not linked(P, _), climbs(P).
0.5 fire_late(X) :- late(X), not threat(X).
neural(X) :- threat(X).
"""
PROGRAM = Program(SPEC, RULES, VALUATIONS)
STATES = random_states(1, 150)


def explained(program, states):
    return list(reasons(program, program.weights, states, program.decide(states)[0]))


@pytest.fixture(scope="module")
def found():
    return explained(PROGRAM, STATES)


def test_every_proof_has_the_value_that_the_reasoner_gives_its_rule(found):
    expected = PROGRAM.evaluate([PROGRAM.bodies], STATES)[0].T * PROGRAM.weights[PROGRAM.deciding]
    proofs = [sorted(proof for proofs in each.proofs.values() for proof in proofs) for each in found]
    np.testing.assert_allclose([[proof.value for proof in each] for each in proofs], expected, atol=1e-12)
    assert ((expected > 0).any(0) & (expected == 0).any(0)).all()


def test_the_decisive_rule_is_the_one_that_the_policy_plays(found):
    expected = [None if row == NO_RULE else PROGRAM.deciding[row] for row in PROGRAM.decide(STATES)[1]]
    assert [each.decisive and each.decisive.rule for each in found] == expected


def test_a_derived_atom_is_worth_what_its_best_proof_is(found):
    checked = 0
    for each in found:
        for proof in (proof for proofs in [*each.proofs.values(), *each.derived.values()] for proof in proofs):
            assert proof.value == pytest.approx(
                PROGRAM.weights[proof.rule] * np.prod([c.value for c in proof.conditions])
            )
            for literal, (_, value, atom) in zip(PROGRAM.rules[proof.rule].body, proof.conditions, strict=False):
                if atom:
                    best = max((deeper.value for deeper in each.derived[atom]), default=0)
                    assert best == pytest.approx(1 - value if literal.negated else value)
                    checked += 1
    assert checked > 500


def test_a_recursive_proof_never_rests_on_itself(found):
    def depth(atom, derived, path=()):
        assert atom not in path
        below = [condition.derived for condition in derived[atom][0].conditions if condition.derived]
        return 1 + max((depth(each, derived, (*path, atom)) for each in below), default=0)

    true = [
        (atom, each.derived) for each in found for atom, proofs in each.derived.items() if proofs and proofs[0].value
    ]
    assert max(depth(*each) for each in true) >= 2


def test_a_failed_rule_shows_the_binding_that_got_furthest():
    program = Program(SPEC, "up(X) :- near(P, C), rich(C), climbs(P).\n", VALUATIONS)
    state = one_state(("Player", {}), ("Coin", {"x": 0.5}), ("Coin", {"x": 1, "value": 1}))
    (proof,) = explained(program, state)[0].proofs["up"]
    assert [(each.objects, each.value) for each in proof.conditions] == [((0, 5), 1), ((5,), 1), ((0,), 0)]
    assert proof.weakest == 2


def test_gradients_are_those_of_the_lead_over_the_best_rival():
    program = Program(SPEC, "0.9 up(X) :- above(P, E), climbs(P).\n0.3 left(X) :- late(X).\n", VALUATIONS)
    state = one_state(("Player", {"y": 2, "climbing": 1}), ("Enemy", {"y": 9}), ("Enemy", {"y": 1}), step=3)
    (each,) = explained(program, state)
    above = 1 / (1 + np.exp(-1))
    expected = {Atom("above", (0, 2)): 0.9, Atom("climbs", (0,)): 0.9 * above, Atom("late", (THE_SCENE,)): -0.3}
    assert {atom: gradient for atom, _, gradient in each.atoms} == pytest.approx(expected)
    slope = 0.9 * above * (1 - above)
    assert each.fields[:3, SPEC.columns.index("y")] == pytest.approx([slope, 0, -slope], abs=1e-6)


def test_rules_without_conditions_have_proofs_and_no_gradients():
    (each,) = explained(Program(SPEC, "up(X).\n", ""), one_state(("Player", {})))
    assert (each.decisive, each.atoms, each.fields.any()) == ((0, 1, ()), [], False)
