"""Spreading games over the cores."""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace
from typing import Self

from ..errors import BlendsmithError
from ..workers import SPAWN, cores, start_as_worker
from .episodes import Episode, Match, play

MAX_BATCH = 32


class Arena:
    """A pool of processes that play games. The episodes do not depend on its size; with one worker, none is started."""

    def __init__(self, workers: int | None = None) -> None:
        self._workers = workers or cores()
        self._pool = ProcessPoolExecutor(self._workers, SPAWN, start_as_worker) if self._workers > 1 else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if self._pool:
            if error_type:
                # Shutting down would wait for the games in progress, and there is no public way before Python 3.14.
                for process in (self._pool._processes or {}).values():
                    process.kill()
            self._pool.shutdown(cancel_futures=True)

    def play(self, matches: Sequence[Match]) -> list[list[Episode]]:
        """The episodes of each match, in the order of its seeds."""
        # Large batches make deciding cheap, so a match is split only as far as it takes to use every worker.
        parts = [
            (number, replace(match, seeds=match.seeds[first::count]))
            for number, match in enumerate(matches)
            for count in [max(-(-self._workers // len(matches)), -(-len(match.seeds) // MAX_BATCH))]
            for first in range(min(count, len(match.seeds)))
        ]
        try:
            played = list((self._pool.map if self._pool else map)(play, [part for _, part in parts]))
        except BrokenProcessPool:
            raise BlendsmithError("A process that was playing games died, perhaps for lack of memory.") from None
        found = {(number, game.seed): game for (number, _), games in zip(parts, played, strict=True) for game in games}
        return [[found[number, seed] for seed in match.seeds] for number, match in enumerate(matches)]
