from functools import partial

import pytest

from blendsmith.agents.errors import InputError
from blendsmith.agents.training.settings import Settings


def test_the_paper_preset_has_the_papers_hyperparameters():
    expected = {
        **{"steps": 20_000_000, "num_envs": 512, "num_steps": 128, "update_epochs": 10, "num_minibatches": 4},
        **{"learning_rate": 2.5e-4, "rule_learning_rate": 2.5e-4, "gamma": 0.99, "gae_lambda": 0.95},
        **{"clip_coef": 0.1, "ent_coef": 0.01, "blend_ent_coef": 0.01, "max_grad_norm": 0.5},
    }
    for neural in ("pixels", "objects"):
        assert Settings.choose("paper", neural=neural).model_dump(include=set(expected)) == expected
    assert Settings.choose("paper", num_envs=8).num_envs == 8


def test_a_run_ends_at_the_first_of_its_budgets():
    assert Settings().fraction_done(250_000, 1e9) == 0.25
    assert Settings(minutes=2).fraction_done(10**9, 30) == 0.25
    assert Settings(minutes=2, steps=100).fraction_done(50, 30) == 0.5
    assert [Settings(minutes=2, steps=100).seconds_left(50, 30, speed) for speed in (10, 0.1)] == [5, 90]


def test_advantages_are_phased_in_within_a_tenth_of_a_run_that_has_rules_to_lose():
    assert [Settings().trust_in_critic(steps, 0) for steps in (0, 30_000, 45_000, 60_000)] == [0, 0, 0.5, 1]
    assert Settings(steps=1000).trust_in_critic(100, 0) == Settings(minutes=1).trust_in_critic(100, 6) == 1
    assert Settings(agent="neural").trust_in_critic(0, 0) == Settings.choose("paper").trust_in_critic(0, 0) == 1


def test_only_a_blended_network_on_pixels_is_taught_and_for_at_most_half_a_run():
    taught = partial(Settings.choose, advise_pixels=False)
    assert [taught(steps=10**7).teaching(steps, 0) for steps in (0, 1_500_000, 3_000_000)] == [1, 0.25, 0]
    assert taught(steps=1000).teaching(250, 0) == taught(minutes=1).teaching(100, 15) == 0.5
    untaught = [{"neural": "objects", "teaching_steps": 5}, {"agent": "neural"}, {"advice": 0}, {"preset": "paper"}]
    assert [taught(**changes).teaching(0, 0) for changes in untaught] == [0] * 4
    assert (Settings().advised, Settings().teaching(0, 0)) == (True, 0)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"learnig_rate": 1}, "Did you mean learning_rate"),
        ({"preset": "papre"}, "Did you mean paper"),
        ({"agent": "both"}, "'blend', 'neural' or 'logic'"),
        ({"steps": 0}, "steps"),
        ({"minutes": float("nan")}, "minutes"),
        ({"num_envs": 1, "num_steps": 2}, "num_minibatches is 8"),
    ],
)
def test_bad_settings_are_named(changes, message):
    with pytest.raises(InputError, match=message):
        Settings.choose(**changes)
