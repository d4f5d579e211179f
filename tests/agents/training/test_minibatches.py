import numpy as np
import pytest

from blendsmith.agents.training.minibatches import thinned
from blendsmith.agents.training.returns import Rollout
from blendsmith.agents.training.settings import Settings

STEPS, GAMES = 16, 32


@pytest.fixture
def rollout():
    """The network plays the first four games, and the rules try something unlikely in the fifth."""
    rollout = Rollout.empty(STEPS, GAMES)
    rollout.probabilities[:] = 1
    rollout.betas[:, :4], rollout.probabilities[:, 4] = 0.9, 0.1
    return rollout


def draw(rollout, **changes):
    return thinned(rollout, Settings(num_minibatches=2, **changes), np.random.default_rng(0))


def test_an_epoch_is_smaller_but_has_every_state_that_tells_something(rollout):
    epoch = draw(rollout, update_epochs=1).numbers
    assert epoch.size < STEPS * GAMES / 3
    assert set(np.arange(STEPS * GAMES).reshape(STEPS, GAMES)[:, :5].flat) <= set(epoch.flat)


def test_over_many_epochs_every_state_counts_alike(rollout):
    numbers, weights = draw(rollout, update_epochs=4000)
    shares = np.bincount(numbers.ravel()) * weights.ravel() / numbers.size
    assert shares == pytest.approx(np.full(STEPS * GAMES, 1 / (STEPS * GAMES)), rel=0.17)
    assert shares.sum() == pytest.approx(1, abs=0.001)


@pytest.mark.parametrize(("beta", "changes"), [(0, {"quiet_share": 1}), (1, {}), (np.nan, {})])
def test_with_nothing_to_spare_an_epoch_has_each_state_once(rollout, beta, changes):
    rollout.betas[:] = beta
    numbers, weights = draw(rollout, update_epochs=1, **changes)
    assert sorted(numbers.flat) == list(range(STEPS * GAMES))
    assert (weights == 1).all()
