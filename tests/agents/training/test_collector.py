from contextlib import ExitStack, closing
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from support.toy import SPEC, one_state

from blendsmith.agents.games.vector import VectorGames, WorkerError
from blendsmith.agents.networks.agent import Agent
from blendsmith.agents.policy.program import Program
from blendsmith.agents.training.collector import Collector
from blendsmith.agents.training.hardware import Hardware
from blendsmith.agents.training.player import Player
from blendsmith.agents.training.settings import Settings
from blendsmith.agents.training.stopwatch import Stopwatch
from blendsmith.agents.training.storage import States
from blendsmith.agents.training.validation import Trial

CPU = Hardware(torch.device("cpu"), torch.float32, 1)


@pytest.fixture(scope="module")
def scripted():
    """Worker processes must be able to import it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parent)
        yield import_module("scripted_game").ScriptedGame()


@pytest.fixture(scope="module")
def games(scripted):
    with closing(VectorGames(scripted, 2, pixels=True, workers=1, copy=False)) as games:
        yield games


@pytest.fixture(scope="module")
def played(games):
    """Two rollouts of five steps, of a game that ends and of one that is cut off."""
    agent, watch, transitions = Agent.seeded(Program(SPEC, "up(X).", ""), Settings(), 0), Stopwatch(), []
    player = Player(agent, CPU, watch)
    collector = Collector([games], 0, 5, player, lambda step: transitions.append(step) or step.points, CPU, watch)
    rollouts, inputs = [], []
    for _ in range(2):
        rollouts.append(collector.collect(np.random.default_rng(0), lambda: None))
        inputs.append(collector.states.take(torch.arange(12)))
    return SimpleNamespace(agent=agent, player=player, rollouts=rollouts, inputs=inputs, transitions=transitions)


def test_each_event_is_recorded_at_the_step_that_caused_it(played):
    first, second = played.rollouts
    assert first.rewards.T.tolist() == [[1, 2, 3, 4, 1], [1, 2, 3, 1, 2]]
    assert first.life_lost.T.tolist() == [[0, 1, 0, 1, 0], [0, 0, 0, 0, 0]]
    assert first.terminated.T.tolist() == [[0, 0, 0, 1, 0], [0, 0, 0, 0, 0]]
    assert first.truncated.T.tolist() == [[0, 0, 0, 0, 0], [0, 0, 1, 0, 0]]
    assert second.rewards.T.tolist() == [[2, 3, 4, 1, 2], [3, 1, 2, 3, 1]]


def test_scores_are_of_whole_games_and_do_not_add_up_across_them(played):
    assert [rollout.scores for rollout in played.rollouts] == [[6, 10], [6, 10, 6]]


def test_a_truncated_game_is_valued_in_its_last_state_and_not_in_the_next_games_first(played):
    frames = np.tile(np.array([101, 102, 103, 104], np.uint8)[None, :, None, None], (84, 84))
    (value,) = played.player.values(one_state(("Player", {"x": 3}), step=3) | {"pixels": frames})
    assert played.rollouts[0].final_values[2, 1] == pytest.approx(value, abs=1e-5)
    assert played.rollouts[0].values[3, 1] != pytest.approx(value, abs=1e-3)


def test_a_reward_function_sees_both_ends_of_a_step_within_one_game(played):
    steps = [(each.before["scene"][1, 1], each.after["scene"][1, 1]) for each in played.transitions[:4]]
    assert steps == [(0, 1), (1, 2), (2, 3), (0, 1)]


def test_stacks_are_rebuilt_from_single_frames_across_games_and_rollouts(played):
    first, second = (inputs["pixels"][::2, :, 0, 0].tolist() for inputs in played.inputs)
    assert first == [[1, 1, 1, 1], [1, 1, 1, 2], [1, 1, 2, 3], [1, 2, 3, 4], [6, 6, 6, 6], [6, 6, 6, 7]]
    assert second[:4] == [[6, 6, 6, 7], [6, 6, 7, 8], [6, 7, 8, 9], [11, 11, 11, 11]]


def test_the_learner_finds_the_probabilities_and_values_that_were_acted_on(played):
    rollout, verdict = played.rollouts[1], played.agent(**played.inputs[1])
    taken = verdict.policy[np.arange(10), rollout.actions.ravel()]
    np.testing.assert_allclose(taken.detach(), rollout.probabilities.ravel(), atol=1e-5)
    np.testing.assert_allclose(verdict.value.detach(), rollout.values.ravel(), atol=1e-5)


@pytest.mark.parametrize(
    ("horizon", "expected"),
    [
        (9, {"scores": (10, 6), "steps": 7, "lives_lost": 2, "cut_short": 0}),
        (3, {"scores": (6, 6), "steps": 6, "lives_lost": 1, "cut_short": 1}),
    ],
)
def test_validation_plays_each_game_once_up_to_the_horizon(games, played, horizon, expected):
    outcome = Trial(2, horizon).play(games, range(2), lambda _, chance: np.zeros(len(chance), int), lambda: None)
    assert dict(outcome) == expected


def test_groups_that_take_turns_play_as_one_group_does(scripted, played):
    with ExitStack() as stack:
        groups = [stack.enter_context(closing(VectorGames(scripted, 1, pixels=True, copy=False))) for _ in range(2)]
        collector = Collector(groups, 0, 5, played.player, lambda step: step.points, CPU, Stopwatch())
        rollout = collector.collect(np.random.default_rng(0), lambda: None)
    for name, array in vars(played.rollouts[0]).items():
        np.testing.assert_allclose(getattr(rollout, name), array, atol=1e-5)
    assert torch.equal(collector.states.take(torch.arange(12))["pixels"], played.inputs[0]["pixels"])


def test_an_error_in_a_game_comes_with_its_cause(scripted):
    with closing(VectorGames(scripted, 1)) as games:
        games.reset(seed=0)
        with pytest.raises(WorkerError, match="the joystick broke"):
            games.step(np.array([SPEC.actions.index("upright")]))


def test_the_papers_rollout_takes_under_a_gigabyte():
    example = {
        "pixels": np.zeros((1, 4, 84, 84), np.uint8),
        "features": np.zeros((1, 400), np.float32),
        "facts": np.zeros((1, 200), np.float32),
    }
    assert States(example, 128, 512, Hardware(torch.device("meta"), torch.float32, 1)).nbytes < 0.7e9
