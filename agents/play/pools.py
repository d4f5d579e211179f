"""Where games are played: in this process, in others on this machine, or on a Ray cluster."""

import logging
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from importlib.util import find_spec
from typing import Protocol

from ..errors import BlendsmithError, InputError
from ..workers import SPAWN, lean_children, start_as_worker
from .episodes import Episode, Match, play


class Pool(Protocol):
    size: int
    """How many matches it plays at once."""

    def play(self, matches: Sequence[Match]) -> list[list[Episode]]: ...

    def close(self, at_once: bool) -> None: ...


class ThisProcess:
    size = 1

    def play(self, matches: Sequence[Match]) -> list[list[Episode]]:
        return [play(match) for match in matches]

    def close(self, at_once: bool) -> None:
        pass


class Processes:
    def __init__(self, size: int) -> None:
        self.size, self._executor = size, ProcessPoolExecutor(size, SPAWN, start_as_worker)

    def play(self, matches: Sequence[Match]) -> list[list[Episode]]:
        try:
            with lean_children():  # The executor starts its processes as it is handed work.
                played = self._executor.map(play, matches)
            return list(played)
        except BrokenProcessPool:
            raise BlendsmithError("A process that was playing games died, perhaps for lack of memory.") from None

    def close(self, at_once: bool) -> None:
        if at_once:
            # Shutting down would wait for the games in progress, and there is no public way before Python 3.14.
            for process in (self._executor._processes or {}).values():
                process.kill()
        self._executor.shutdown(cancel_futures=True)


class RayCluster:
    def __init__(self, address: str) -> None:
        if not find_spec("ray"):
            raise InputError("Playing on a cluster needs Ray. Install Blendsmith with its `ray` extra.")
        import ray

        # A caller who is connected already keeps that connection.
        self._ours = not ray.is_initialized()
        try:
            if self._ours:
                ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
        except (ConnectionError, RuntimeError, ValueError) as error:
            raise BlendsmithError(f"Cannot join the Ray cluster at {address}: {error}") from None
        self.size = max(1, int(ray.cluster_resources().get("CPU", 0)))

    def play(self, matches: Sequence[Match]) -> list[list[Episode]]:
        import ray
        from ray.exceptions import RayError

        remote = ray.remote(play)
        try:
            return ray.get([remote.remote(match) for match in matches])
        except RayError as error:
            raise BlendsmithError(f"A game failed on the cluster. Is Blendsmith on every node?\n{error}") from None

    def close(self, at_once: bool) -> None:
        import ray

        if self._ours:
            ray.shutdown()
