"""Spreading games over the cores."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from ..errors import InputError
from ..workers import cores
from .episodes import Episode, Match
from .pools import Pool, Processes, RayCluster, ThisProcess

MAX_BATCH = 32

Workers = int | str | None
"""A number of processes on this machine, by default one per core, or the address of a Ray cluster."""


def _pool(workers: Workers) -> Pool:
    if isinstance(workers, str):
        return RayCluster(workers)
    if (size := cores() if workers is None else workers) < 1:
        raise InputError(f"At least one worker is needed, not {size}.")
    return Processes(size) if size > 1 else ThisProcess()


class Arena:
    """It plays games. The episodes do not depend on where, or on how many play at once."""

    def __init__(self, workers: Workers = None) -> None:
        self._pool = _pool(workers)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        self._pool.close(at_once=error_type is not None)

    def play(self, matches: Sequence[Match]) -> list[list[Episode]]:
        """The episodes of each match, in the order of its seeds."""
        # Large batches make deciding cheap, so a match is split only as far as it takes to use every worker.
        parts = [
            (number, replace(match, seeds=match.seeds[first::count]))
            for number, match in enumerate(matches)
            for count in [max(-(-self._pool.size // len(matches)), -(-len(match.seeds) // MAX_BATCH))]
            for first in range(min(count, len(match.seeds)))
        ]
        played = self._pool.play([part for _, part in parts])
        found = {(number, game.seed): game for (number, _), games in zip(parts, played, strict=True) for game in games}
        return [[found[number, seed] for seed in match.seeds] for number, match in enumerate(matches)]
