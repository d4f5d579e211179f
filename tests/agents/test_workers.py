from contextlib import closing

from blendsmith.agents.games.registry import Setup
from blendsmith.agents.games.vector import VectorGames


def test_workers_start_without_the_calls_that_windows_lacks(monkeypatch):
    for name in ("signal.pthread_sigmask", "os.sched_getaffinity"):
        monkeypatch.delattr(name, raising=False)
    monkeypatch.setattr("multiprocessing.resource_tracker._HAVE_SIGMASK", False)
    with closing(VectorGames(Setup(game="freeway"), 1)) as games:
        assert games.reset(seed=0)[0]["objects"].any()
