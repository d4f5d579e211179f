"""What a run tells its caller."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

RECENT_GAMES = 30
"""A score in training is the mean of this many of the latest games."""


@dataclass(frozen=True)
class Progress:
    steps: int
    """In the whole run, as are all the figures here."""
    seconds: float
    fraction: float
    """Of the run's budget."""
    seconds_left: float
    """An estimate, without the last validation."""
    steps_per_second: float
    """Of rollout and update together."""
    parts: Mapping[str, float]
    """Seconds for each of `stopwatch.PARTS`."""
    score: float | None
    """The mean game score of the latest games that ended in training."""
    neural_share: float | None
    """Mean beta in the latest rollout."""
    best_steps: int | None
    """Of the checkpoint that did best in validation games; 0 is the untrained policy."""
    best_score: float | None
    validating: bool = False


@dataclass(frozen=True, kw_only=True)
class Result(Progress):
    folder: Path
    device: str
    stopped_by: int | None
    """The signal that ended the run before its budget."""
    weights_digest: str
    """Equal for equal agents."""
    leader: bool
    """False in all but one of the processes under `torchrun`."""
