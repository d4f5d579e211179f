"""How much an authoring run may spend."""

from dataclasses import dataclass
from math import inf

DEFAULT_ROUNDS = 5


@dataclass(frozen=True)
class Budget:
    rounds: int | None = None
    """Unset, it is DEFAULT_ROUNDS, or in a replay all that were recorded."""
    steps: int = 5_000_000
    tokens: float = inf
    minutes: float = inf
