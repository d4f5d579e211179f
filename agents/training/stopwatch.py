"""Where a run's time goes."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from time import perf_counter

LEARNING = ("emulators", "logic", "acting", "update")
"""The parts that make up rollout and update. `emulators` is the time spent waiting for them."""
PARTS = (*LEARNING, "validation", "saving")


class Stopwatch:
    """Each moment counts for the innermost part only."""

    def __init__(self, seconds: Mapping[str, float] | None = None) -> None:
        self.seconds = dict.fromkeys(PARTS, 0.0) | dict(seconds or {})
        self._current: str | None = None
        self._since = 0.0

    @contextmanager
    def __call__(self, part: str) -> Iterator[None]:
        outer = self._switch(part)
        try:
            yield
        finally:
            self._switch(outer)

    def _switch(self, part: str | None) -> str | None:
        now, ending = perf_counter(), self._current
        if ending:
            self.seconds[ending] += now - self._since
        self._current, self._since = part, now
        return ending
