import pytest
from support.corridor import COIN_LEFT, DUCK, SEEK, policy

from blendsmith.agents.errors import InputError
from blendsmith.agents.play.arena import Arena
from blendsmith.agents.policy.model import Policy, PolicyMeta
from blendsmith.authoring.optimize import choose_rules
from blendsmith.authoring.optimize.benchmark import freeway
from blendsmith.authoring.optimize.rules.judge import Judge, Trial
from blendsmith.authoring.optimize.rules.pool import Pool
from blendsmith.authoring.optimize.rules.problem import RuleSubsets
from blendsmith.eval.samples import sample_states
from blendsmith.eval.scores import evaluate

HARMFUL = "0.95 left_flee(X) :- close(P, R).\n0.7 noop_dawdle(X) :- coin_left(P, C).\n"
USELESS = "0.001 right_faint(X).\n"
DERIVED = "% Mind the rock.\ndanger(X) :- close(P, R).\n0.9 down(X) :- danger(X).\nneural(X) :- danger(X).\n"


@pytest.fixture
def judge(corridor):
    with Arena(1) as arena:
        yield lambda pool, games=6: Judge(pool, arena, corridor, games, seed=1000)


def test_every_given_policy_is_a_subset_that_acts_just_as_it_did(corridor, judge):
    mirrored = COIN_LEFT.replace("<", ">") + "def x(player: Player):\n    return player.x > 40\n"
    given = [
        policy(DERIVED + SEEK),
        policy(DERIVED + SEEK, reach=40),
        policy("".join(reversed(SEEK.splitlines(True))) + "0.5 noop(X).\n"),
        policy("0.5 noop(X).\n" + SEEK),
        Policy(meta=policy().meta, rules="x(P) :- coin_left(P, C).\nleft(X) :- x(P).\n", valuations=COIN_LEFT),
        Policy(meta=policy().meta, rules=SEEK + "down(X) :- x(P).\n", valuations=mirrored),
    ]
    pool, states = Pool(given), sample_states(corridor)
    for original, bits in zip(given, RuleSubsets(pool, judge(pool)).known(), strict=True):
        rebuilt = pool.policy(bits.nonzero()[0])
        assert (rebuilt.program.decide(states)[0] == original.program.decide(states)[0]).all()


def test_shared_rules_stand_once_and_clashing_names_are_numbered(corridor):
    pool = Pool([policy(DERIVED + SEEK), policy(DERIVED + SEEK, reach=40)])
    assert pool.names == ["down#1", "down#2", "left", "right"]
    second = pool.policy([1])
    assert "danger_2(X) :- close_2(P, R)." in second.rules
    assert "REACH_2 = 40" in second.valuations


def test_a_subset_keeps_comments_and_blending_rules_and_sheds_unused_definitions(corridor):
    subset = Pool([policy(DERIVED + SEEK)]).policy([0])
    assert subset.rules.replace("\n\n", "\n") == DERIVED
    assert "coin_left" not in subset.valuations


def test_a_skill_from_a_brief_stays_omitted_only_if_all_policies_mean_the_same_by_it(corridor):
    def omitting(action, rules):
        meta = PolicyMeta(format_version=1, game="corridor", omitted=("own",), skills={"own": (action,)})
        return Policy(meta=meta, rules=rules, valuations="")

    left, right = omitting("right", "left(X)."), omitting("left", "right(X).")
    assert Pool([left, left]).policy([0]).meta == left.meta
    assert Pool([left, right]).policy([0, 1]).program.actions == ["left", "right"]


def test_policies_of_different_games_or_with_too_many_rules_are_refused(corridor):
    with pytest.raises(InputError, match="corridor and freeway"):
        Pool([policy(), freeway.policies()[0]])
    with pytest.raises(InputError, match="more than 200"):
        Pool([policy("".join(f"left_{number}(X).\n" for number in range(201)))])


def test_the_background_speaks_of_rules_actions_and_predicates(corridor, judge):
    pool = Pool([policy(DERIVED), policy()])
    problem = RuleSubsets(pool, judge(pool))
    facts = {name: values[0] for name, values in problem.background(problem.known()).items() if values[0]}
    expected = ("has_rule(down)", "has_action(down)", "uses_predicate(danger)", "uses_predicate(close)", "rule_count")
    assert facts == dict.fromkeys(expected, 1)


@pytest.mark.parametrize("score", [-20, 0, 300])
def test_fewer_rules_and_more_points_both_cost_less(score):
    assert Trial((0,), [score + 1]).cost < Trial((0,), [score]).cost < Trial((0, 1), [score]).cost


def test_clear_losers_play_few_games_and_idle_rules_are_not_played_again(corridor, judge):
    referee = judge(Pool([policy(DUCK + SEEK + USELESS)]))
    whole, ducker = referee.trials([(0, 1, 2, 3), (0,)])
    assert (len(whole.scores), len(ducker.scores)) == (6, 2)
    steps = referee.steps
    [lean] = referee.trials([(0, 1, 2)])
    assert (lean.scores, referee.steps) == (whole.scores, steps)


def test_a_lucky_subset_loses_the_final(corridor, judge):
    referee = judge(Pool([policy(DUCK + SEEK)]), games=1)
    good, lucky = referee.trials([(0, 1, 2), (1,)])
    lucky.scores[0] = 2 * good.scores[0]
    assert referee.winner()[0].subset == (0, 1, 2)


def test_a_good_policy_is_recovered_from_a_mixture(corridor):
    good = policy(DUCK + SEEK)
    chosen = choose_rules([policy(HARMFUL + DUCK + SEEK + USELESS)], budget=30, games=2, seed=1000, workers=1)
    ours, theirs = (evaluate(each, episodes=10, workers=1).mean for each in (chosen.policy, good))
    assert len(chosen.rules) <= 3
    assert ours >= 0.9 * theirs
