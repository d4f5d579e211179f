from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from support.corridor import policy

from blendsmith.agents import seeds
from blendsmith.agents.play.arena import Arena
from blendsmith.eval.selection.contest import HEAT_GAMES, contest
from blendsmith.eval.selection.playtester import OutOfSteps, Playtester


class Dice:
    """A playtester whose policies are their mean scores."""

    def __init__(self, seed, steps=5_000):
        self.rng, self.steps = np.random.default_rng(seed), steps

    def play(self, means, games):
        game = partial(SimpleNamespace, steps=self.steps, findings=SimpleNamespace(visits=[]))
        return [[game(score=score) for score in self.rng.normal(mean, 1, games)] for mean in means]


def wins(challengers, holder):
    results = [contest(Dice(seed), challengers, holder, [holder - 1, holder + 1] * 5) for seed in range(200)]
    return [challengers[result.leader] for result in results if result.won]


def test_the_luckiest_of_eight_worse_challengers_rarely_wins():
    assert len(wins([-0.5] * 8, 0)) <= 6


def test_a_real_gain_is_found_among_equals():
    assert wins([0] * 7 + [1.5], 0).count(1.5) >= 180


def test_clear_losers_stop_after_the_first_heat():
    result = contest(Dice(0), [-10, 5, -10], 0, [-1, 1])
    assert [len(games) for games in result.games] == [HEAT_GAMES, HEAT_GAMES + 10, HEAT_GAMES]


def test_short_games_are_played_in_greater_number():
    assert [len(contest(Dice(0, steps), [5], 0, [-1, 1]).leader_final) for steps in (9_000, 1_000, 10)] == [10, 20, 40]


def test_policies_share_their_seeds_which_are_never_reused_nor_reported(corridor):
    tester = Playtester(Arena(1), corridor)
    played = [[game.seed for game in games] for _ in range(2) for games in tester.play([policy(), policy()], 2)]
    assert (np.array(played) - seeds.PLAYTEST).tolist() == [[0, 1], [0, 1], [2, 3], [2, 3]]


def test_the_budget_of_steps_is_never_passed(corridor):
    tester = Playtester(Arena(1), corridor, max_steps=100)
    with pytest.raises(OutOfSteps):
        tester.play([policy()], 5)
    assert 0 < tester.steps <= 100
