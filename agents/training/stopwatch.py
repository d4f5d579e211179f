"""Where a run's time goes."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from time import perf_counter
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from torch import Tensor

    from ..networks.agent import Agent

LEARNING = ("emulators", "logic", "acting", "update")
"""The parts that make up rollout and update.

`emulators` is time spent waiting for them. `logic` is valuations, reasoner and blending rules, forward and backward.
"""
PARTS = (*LEARNING, "validation", "saving")


class Stopwatch:
    """Each moment counts for the innermost part only."""

    def __init__(self, seconds: Mapping[str, float] | None = None) -> None:
        self.seconds = dict.fromkeys(PARTS, 0.0) | dict(seconds or {})
        self.current: str | None = None
        self._since = 0.0

    @contextmanager
    def __call__(self, part: str) -> Iterator[None]:
        outer = self._switch(part)
        try:
            yield
        finally:
            self._switch(outer)

    def watch_logic(self, agent: "Agent") -> None:
        """Count the reasoner's share of `acting` and `update` as `logic`.

        An agent reasons first, so that is the last work of a backward pass; give each such pass a block of its own.
        """
        outer: str | None = None

        def enter(*_: object) -> None:
            nonlocal outer
            outer = self._switch("logic" if self.current in LEARNING else self.current)

        def leave(_module: object, _inputs: object, outputs: "tuple[Tensor, ...]") -> None:
            self._switch(outer)
            for output in outputs:
                if output.requires_grad:
                    output.register_hook(enter)

        if agent.architecture.has_rules:
            agent.logic.register_forward_pre_hook(enter)
            agent.logic.register_forward_hook(leave)

    def _switch(self, part: str | None) -> str | None:
        now, ending = perf_counter(), self.current
        if ending:
            self.seconds[ending] += now - self._since
        self.current, self._since = part, now
        return ending
