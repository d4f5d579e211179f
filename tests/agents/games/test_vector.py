import os
import signal
from contextlib import closing

import numpy as np
import psutil
import pytest
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers.vector import RecordEpisodeStatistics

from blendsmith.agents.errors import BlendsmithError, InputError
from blendsmith.agents.games.registry import Setup
from blendsmith.agents.games.vector import VectorGames, WorkerError, of_the_step

SEAQUEST = Setup.choose("seaquest")
UP, DOWN = (SEAQUEST.spec.actions.index(name) for name in ("up", "down"))


@pytest.fixture(scope="module")
def games():
    with closing(VectorGames(SEAQUEST, 3, pixels=True, workers=2)) as games:
        yield games


def assert_same(ours, theirs):
    if isinstance(theirs, dict):
        assert ours.keys() == theirs.keys()
        for key in theirs:
            assert_same(ours[key], theirs[key])
    elif isinstance(theirs, tuple) or getattr(theirs, "dtype", None) == np.dtype(object):
        for one, other in zip(ours, theirs, strict=True):
            assert_same(one, other)
    else:
        np.testing.assert_array_equal(ours, theirs)


def test_it_does_what_gymnasiums_own_vector_environment_does(games):
    """Surfacing without a diver costs a life, so bobbing up and down soon ends a game."""
    reference = SyncVectorEnv([lambda: SEAQUEST.make(pixels=True)] * 3, autoreset_mode=AutoresetMode.SAME_STEP)
    assert games.metadata["autoreset_mode"] == reference.metadata["autoreset_mode"]
    assert (games.observation_space, games.action_space) == (reference.observation_space, reference.action_space)
    assert_same(games.reset(seed=100), reference.reset(seed=100))

    ended, lives_lost = np.zeros(3, bool), np.zeros(3, int)
    for t in range(1000):
        actions = np.array([DOWN if t % period < period // 2 else UP for period in (24, 28, 32)])
        step = observation, _, terminated, _, info = games.step(actions)
        assert_same(step, reference.step(actions))
        lives_lost += of_the_step(info, "life_lost") & ~ended
        ended |= terminated
        if ended.all():
            break
    assert lives_lost.tolist() == [4, 4, 4]
    assert observation in games.observation_space

    mask = np.array([False, True, False])
    assert_same(*(each.reset(seed=[1, 2, 3], options={"reset_mask": mask.copy()}) for each in (games, reference)))


def test_gymnasiums_wrappers_accept_it(games):
    wrapped = RecordEpisodeStatistics(games)
    wrapped.reset(seed=100)
    wrapped.step(np.zeros(3, int))
    assert wrapped.episode_lengths.tolist() == [1, 1, 1]


def test_games_that_are_not_active_stand_still(games):
    games.reset(seed=100)
    games.step_async(np.zeros(3, int), np.array([True, False, True]))
    assert games.step_wait()[0]["scene"][:, 1].tolist() == [1, 0, 1]


@pytest.mark.parametrize("actions", [[0, 0], [0, 0, 18], [0, -1, 0], [0.5, 0, 0]])
def test_bad_actions_are_refused_and_the_games_go_on(games, actions):
    games.reset(seed=100)
    with pytest.raises(InputError, match="3 actions from 0 to 17"):
        games.step(np.array(actions))
    assert games.step(np.zeros(3, int))[0]["scene"][:, 1].tolist() == [1, 1, 1]


@pytest.mark.parametrize("seed", [-1, 2**31, [1, 2]])
def test_bad_seeds_are_refused(games, seed):
    with pytest.raises(InputError, match="Expected 3 seeds"):
        games.reset(seed=seed)


@pytest.mark.parametrize(("fate", "message"), [(signal.SIGKILL, "died of signal 9"), (signal.SIGSTOP, "has hung")])
def test_a_dead_or_hung_worker_is_an_error_that_ends_all_workers(fate, message):
    with closing(VectorGames(SEAQUEST, 2, workers=2)) as games:
        with pytest.raises(BlendsmithError, match="Call reset"):
            games.step(np.zeros(2, int))
        games.reset(seed=100)
        games.patience, pids = 1, games.pids
        os.kill(pids[0], fate)
        with pytest.raises(WorkerError, match=rf"pid {pids[0]}\) {message}"):
            games.step(np.zeros(2, int))
        assert not any(map(psutil.pid_exists, pids))
