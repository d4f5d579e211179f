import numpy as np
import pytest

from blendsmith.agents.training.returns import Rollout, estimate_advantages
from blendsmith.agents.training.rewards import RewardScale
from blendsmith.agents.training.settings import Settings


def returns(events, **changes):
    """Of three steps with the rewards 1, 2 and 4, through states of the values 10, 20, 40 and 80."""
    rollout = Rollout.empty(3, 1)
    rollout.values[:, 0] = 10, 20, 40, 80
    for name, values in events.items():
        getattr(rollout, name)[:, 0] = values
    settings = Settings(**{"gamma": 0.5, "gae_lambda": 1} | changes)
    return (estimate_advantages(rollout, np.array([[1.0], [2], [4]]), settings) + rollout.values[:-1])[:, 0].tolist()


def test_a_rollout_ends_on_the_value_of_its_last_state():
    assert returns({}) == [1 + 12, 2 + 22, 4 + 40]


def test_lambda_mixes_each_return_with_the_value():
    assert returns({}, gae_lambda=0) == [1 + 10, 2 + 20, 44]
    assert returns({}, gae_lambda=0.5) == [1 + (20 + 23) / 4, 2 + (40 + 44) / 4, 44]


def test_an_ended_game_has_no_future():
    assert returns({"terminated": [0, 1, 0]}) == [1 + 1, 2, 44]


def test_a_truncated_game_has_its_own_future_and_not_the_next_games():
    assert returns({"truncated": [0, 1, 0], "final_values": [0, 100, 0]}) == [1 + 26, 2 + 50, 44]


def test_a_lost_life_ends_the_return_unless_that_is_turned_off():
    assert returns({"life_lost": [0, 1, 0]}) == [1 + 1, 2, 44]
    assert returns({"life_lost": [0, 1, 0]}, episodic_life=False) == returns({})


def test_the_life_lost_after_a_pause_is_laid_in_full_on_the_step_before_it():
    mishap = {"in_play": [1, 0, 0, 1], "life_lost": [0, 0, 1]}
    assert returns(mishap, gae_lambda=0) == [1 + (2 + 4) / 2, 2 + 4, 4]
    assert returns(mishap, gae_lambda=0, skip_pauses=False) == [11, 22, 4]


def test_scaled_rewards_do_not_depend_on_a_games_units():
    def scaled(unit):
        scale, rewards = RewardScale(1), unit * np.array([[1.0], [0], [3], [0]])
        scale.moments += scale.measure(rewards, np.array([[1], [0], [1], [1]]))
        return scale(rewards)[:, 0].tolist()

    assert scaled(1) == pytest.approx([1, 0, 3, 0]) == scaled(100)
