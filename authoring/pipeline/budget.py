"""How much an authoring run may spend."""

from dataclasses import dataclass
from math import inf

from ...agents.errors import InputError

DEFAULT_ROUNDS = 5


@dataclass(frozen=True)
class Budget:
    rounds: int | None = None
    """Unset, it is DEFAULT_ROUNDS, or in a replay all that were recorded."""
    steps: int = 5_000_000
    tokens: float = inf
    minutes: float = inf

    def __post_init__(self) -> None:
        if self.rounds is not None and self.rounds < 0:
            raise InputError(f"rounds is at least 0, not {self.rounds}.")
