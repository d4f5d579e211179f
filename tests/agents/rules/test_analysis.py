import pytest
from support.toy import SPEC, problems_of

from blendsmith.agents.policy.program import Program

VALUATIONS = "def close(p: Player, e: Enemy):\n    return p.x < e.x\ndef shiny(c: Coin):\n    return True\n"


@pytest.mark.parametrize(
    ("rule", "advice"),
    [
        ("rigth_go(X) :- shiny(C).", "Did you mean right"),
        ("up_right(X) :- shiny(C).", "Write upright"),
        ("left :- shiny(C).", "left(X)"),
        ("left(X) :- clsoe(P, E).", "Did you mean close"),
        ("left(X) :- close(P).", "takes 2"),
        ("left(X) :- close(P, E), shiny(E).", "Enemy for close and Coin for shiny"),
        ("left(P) :- close(P, E).", "Scene for the head"),
        ("left(X) :- shiny(C), C != D.", "Both sides"),
        ("left(X) :- up(X).", "is read as a rule for up"),
        ("a(X) :- not b(X). b(X) :- a(X). left(X) :- a(X).", "its own negation"),
        ("a(C) :- a(C). left(X) :- a(C).", "never be derived"),
        ("a(C) :- shiny(C). a(X) :- shiny(C). left(X) :- a(C).", "scene in one rule"),
        ("a(C) :- shiny(C). a(C) :- a(C).", "no other rule uses it"),
        ("shiny(C) :- close(P, E).", "also a function"),
        ("1.5 left(X).", "between 0 and 1"),
        ("left(X) :- shiny(coin).", "start with a capital"),
        ("left(X) :- shiny(C); close(P, E).", "second rule"),
        ("left(X) :- shiny(C), C < 3.", "valuations.py"),
        ("left(X) :- shiny(C) right(X).", "full stop"),
        ("left(X) :- shiny(C)", "full stop"),
        ("# a comment", "start with %"),
    ],
)
def test_a_faulty_rule_is_reported_with_its_line_and_the_likely_fix(rule, advice):
    problems = problems_of(f"% Go up. Or don't.\nup(X).\n{rule}", VALUATIONS)
    assert any(advice in problem.message for problem in problems), problems
    assert {(problem.file, problem.line) for problem in problems} == {("rules.pl", 3)}


def test_problems_of_both_files_are_reported_together():
    problems = problems_of("up(X) :- shiny(C.\nleft(X) :-\n  close(P, 3).\nup_right(X).", VALUATIONS + "import os")
    assert [(each.file[0], each.line) for each in problems] == [("r", 1), ("r", 3), ("r", 4), ("v", 5)]


def test_valuations_that_do_not_parse_cast_no_blame_on_the_rules():
    assert [each.file for each in problems_of("a(C) :- shiny(C). up(X) :- a(C).", "def (")] == ["valuations.py"]


def test_a_policy_needs_an_action_rule():
    assert "No rule chooses an action" in problems_of("neural(X) :- shiny(C).", VALUATIONS)[0].message


def test_a_head_of_two_arguments_is_derived_whatever_its_name():
    assert Program(SPEC, "left_of(P, E) :- close(P, E). upright_a(X) :- left_of(P, E).", VALUATIONS).actions == [
        "upright"
    ]
