import numpy as np
import pytest

from blendsmith.agents.training.hardware import using_threads
from blendsmith.authoring.optimize import Encoding, Settings
from blendsmith.authoring.optimize.network import Network


@pytest.fixture(autouse=True)
def one_thread():
    with using_threads(1):
        yield


def runs(values, length=12):
    """Instances that each repeat one value."""
    return np.repeat(np.array(values, np.uint8)[:, None], length, axis=1)


def no_features(instances):
    return np.empty((len(instances), 0), bool)


@pytest.mark.parametrize("hidden", [(16, 8), (16, 12, 8)])
def test_samples_keep_what_good_examples_share_and_avoid_the_bad(hidden):
    instances = runs([0, 1, 2, 2])
    network = Network(Encoding(12, 3), Settings(hidden=hidden, updates=200, learning_rate=0.5), seed=0)
    network.fit(instances, instances[:, 0] < 2, no_features(instances))
    shares = [(network.sample(200) == value).all(1).mean() for value in range(3)]
    assert min(shares[:2]) > 0.25 > 0.05 > shares[2]


def test_a_clamped_feature_draws_samples_toward_its_examples():
    instances = np.random.default_rng(0).integers(2, size=(400, 4), dtype=np.uint8)
    network = Network(Encoding(4), Settings(hidden=(8, 16), updates=600), seed=0)
    network.fit(instances, np.ones(400, bool), instances[:, :1] == 1)
    assert network.sample(1_000, [0])[:, 0].mean() > network.sample(1_000)[:, 0].mean() + 0.2


def test_training_goes_on_from_the_last_weights():
    instances, shares = runs([1]), []
    network = Network(Encoding(12), Settings(hidden=(4, 4), updates=5), seed=0)
    for _ in range(8):
        network.fit(instances, np.ones(1, bool), no_features(instances))
        shares.append(network.sample(200).mean())
    assert shares[0] < 0.7 < 0.8 < shares[-1]
