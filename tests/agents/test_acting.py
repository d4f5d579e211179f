from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support.track import policy, track

from blendsmith.agents import InputError, Setup, act, load, load_policy, train
from blendsmith.eval import evaluate


def test_a_loop_over_act_plays_the_game_that_evaluate_plays():
    env, agent, actions, over = track().make(), policy(), [], False
    observation, _ = env.reset(seed=1)
    while not over:
        actions.append(act(agent, observation))
        observation, _, over, *_ = env.step(actions[-1])
    assert actions == evaluate(agent, episodes=1, seed=1).episodes[0].actions
    assert (actions[0].rule.startswith(f"{actions[0].name}(X) :-"), actions[0].beta) == (True, 0)


def test_where_no_rule_fires_it_is_the_first_action():
    observation, _ = track().make().reset(seed=0)
    action = act(policy("right(X) :- behind(R, F).", shift=-1), observation)
    assert (action, action.name, action.rule, action.probabilities) == (0, "left", None, {"left": 1, "right": 0})


def test_a_shipped_policy_acts_by_its_name():
    observation, _ = Setup.choose("kangaroo").make().reset(seed=0)
    assert act("kangaroo", observation) == act(load_policy("kangaroo"), observation)


def test_a_run_from_any_thread_draws_from_the_probabilities_that_it_tells(tmp_path):
    observation, _ = track().make().reset(seed=0)
    with ThreadPoolExecutor() as other:
        other.submit(train, policy(), tmp_path, steps=32, num_envs=2, num_steps=16, advice=0, workers=1).result()
    run, rng = load(str(tmp_path)), np.random.default_rng(0)
    drawn, likeliest = [act(run, observation, rng=rng) for _ in range(200)], act(run, observation, greedy=True)
    assert np.mean(drawn) == pytest.approx(likeliest.probabilities["right"], abs=0.1)
    assert 0.5 < likeliest.probabilities[likeliest.name] < 0.9 and 0 < likeliest.beta < 1
    assert (run.settings.neural, run.settings.reward, run.settings.learning_rate) == ("objects", "points", 1e-3)
    assert any(score % 1 for score in run.last.standing.recent_scores) and len(repr(run)) < 200
    with pytest.raises(InputError, match="is a run, and a policy is needed"):
        train(run, tmp_path / "again")


@pytest.mark.parametrize(
    ("observation", "cause"),
    [(np.zeros(4), "is a dictionary"), ({}, "needs objects"), ({"objects": np.zeros((5, 2, 11))}, r"not \(5, 2, 11\)")],
)
def test_another_kind_of_observation_is_refused(observation, cause):
    track()
    with pytest.raises(InputError, match=cause):
        act(policy(), observation)
