import pytest
from support.corridor import policy

from blendsmith.agents.policy.model import Policy
from blendsmith.agents.training.run import RULE_WEIGHTS
from blendsmith.eval import explain_game
from blendsmith.eval.explain.words import Wording

NOOP, LEFT, RIGHT, DOWN = range(4)
VALUATIONS = "def yes(p: Player):\n    return True\ndef no(p: Player):\n    return False\n"
VALUATIONS += "def partly(c: Coin):\n    return 0.25\ndef seen(r: Rock):\n    return True\n"


def with_rules(rules):
    return Policy(meta=policy().meta, rules=f"0.5 left(X) :- yes(P).\n{rules}", valuations=VALUATIONS)


@pytest.mark.parametrize(
    ("rules", "verdict"),
    [
        ("", "no rule chooses it"),
        ("down(X) :- yes(P), no(P).", "no(Player) is false"),
        ("down(X) :- not yes(P).", "yes(Player) is true"),
        ("down(X) :- seen(R).", "seen finds no Rock"),
        ("down(X) :- partly(C).", "partly(Coin) is only 0.25"),
        ("down(X) :- yes(P), yes(Q), P != Q.", "Player != Player is false"),
        ("down(X) :- a(X). a(X) :- b(P). b(P) :- no(P). b(P) :- yes(P), seen(R).", "seen finds no Rock, so a fails"),
        ("down(X) :- a(P). a(P) :- yes(P), a(P). a(P) :- no(P).", "a(Player) is false, so a fails"),
        ("0.4 down_low(X) :- yes(P).", "down_low holds, but left outranks it"),
        ("0.5 down(X).", "down holds, but left comes first"),
    ],
)
def test_an_action_not_taken_has_its_reason(rules, verdict):
    wording = Wording(explain_game(with_rules(rules), steps=1))
    assert (wording.verdict(0, DOWN), wording.verdict(0, LEFT)) == (verdict, "left holds")


def test_trained_weights_decide_once_they_lead_by_the_margin(make_run):
    def verdicts(weight):
        def train(arrays):
            arrays[RULE_WEIGHTS][1] = weight

        run = make_run(with_rules("0.4 down(X)."), str(weight), train, agent="logic", temperature=0.001)
        wording = Wording(explain_game(run, steps=1))
        return wording.headline(0), wording.verdict(0, DOWN)

    assert verdicts(0.55) == ("The rule left chose it.", "down holds, but does not lead left by the margin")
    assert verdicts(0.7) == ("The rule down chose it.", "down holds")


def test_the_headline_says_when_the_network_overrules_the_rules(make_run):
    def insist(arrays):
        arrays["network.policy.bias"][RIGHT] = 50

    wording = Wording(explain_game(make_run(with_rules("neural(X)."), weights=insist), steps=1))
    assert wording.headline(0) == "The network chose it; the rule left wanted left."
    assert wording.verdict(0, LEFT) == "left holds, but the draw went otherwise"


def test_without_a_firing_rule_it_is_noop():
    wording = Wording(explain_game(policy("down(X) :- close(P, R)."), steps=1))
    assert (wording.headline(0), wording.verdict(0, NOOP)) == ("No rule fires.", "no rule fires")
