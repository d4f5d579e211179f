import numpy as np
import pytest
from support import corridor as toy

from blendsmith.agents.networks.agent import Agent
from blendsmith.agents.policy.model import Policy, PolicyMeta
from blendsmith.agents.training.checkpoint import Checkpoint, Standing
from blendsmith.agents.training.hardware import using_threads
from blendsmith.agents.training.run import Run, RunMeta
from blendsmith.agents.training.settings import Settings


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    with using_threads(1):
        yield


@pytest.fixture(autouse=True)
def drawn_corridor(corridor, monkeypatch):
    def render(game):
        frame = np.zeros((20, 100, 3), np.uint8)
        frame[8:12, game.x] = 255
        return frame

    monkeypatch.setattr(toy.Corridor, "render", render, raising=False)


@pytest.fixture
def ducker():
    """It ducks through a derived predicate, and hands over to the network while a rock is close."""
    rules = "danger(X) :- close(P, R).\n0.9 down(X) :- danger(X).\n"
    return toy.policy(rules + toy.SEEK + "neural(X) :- danger(X).\nlogic(X) :- not danger(X).\n")


@pytest.fixture
def crosser():
    """For Freeway, which has pixels and many objects."""
    rules = "0.5 up(X).\n0.8 noop(X) :- ahead(P, C).\n"
    valuations = "def ahead(hen: Chicken, car: Car):\n    return hen.x < 80 and 0 < hen.y - car.y < 24 "
    valuations += "and abs(hen.x - car.x) < 40\n"
    return Policy(meta=PolicyMeta(format_version=1, game="freeway"), rules=rules, valuations=valuations)


@pytest.fixture
def make_run(tmp_path):
    """A run whose network has random but decided opinions. `weights` may change them in place."""

    def make(policy, name="run", weights=lambda _: None, **changes):
        settings = Settings.choose(**{"neural": "objects"} | changes)
        arrays = Agent.seeded(policy.program, settings, 0).weights()
        if settings.has_network:
            arrays["network.policy.weight"] *= 300
        if settings.pixels:
            # Blind to flat backgrounds, which would otherwise drown out the sprites.
            kernels = arrays["network.trunk.first.weight"]
            kernels[:] = 5 * (kernels - kernels.mean(-1, keepdims=True))
        weights(arrays)
        meta = RunMeta(
            format_version=1, setup=policy.on(None), settings=settings, policy_digest=policy.digest, versions={}
        )
        Run(tmp_path / name, meta, policy).create(Checkpoint(Standing(), arrays))
        return Run.open(tmp_path / name)

    return make
