"""A metric over training, averaged over the seeds of a group."""

from collections.abc import Iterator, Sequence
from math import isfinite
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ...agents.training.progress import RECENT_GAMES
from ..figures import interval
from .entries import Entry, Group

METRICS = ("game_score", "validation_score", "neural_share")
AXES = ("steps", "seconds")
_POINTS = 120
_FULL_LENGTH = 0.8
"""Of the longest run. Seeds end at slightly different times, and that should not leave a tail of fewer runs."""


class CurvePoint(NamedTuple):
    game: str
    agent: str
    metric: str
    against: str
    x: float
    mean: float
    low: float | None
    high: float | None
    runs: int


def estimate(values: Sequence[float]) -> tuple[float | None, float | None, float | None]:
    """The mean and its 95% interval, as far as there are values for them."""
    low, high = interval(values) or (None, None)
    return fmean(values) if values else None, low, high


def series(entry: Entry, metric: str, against: str = "steps") -> tuple[np.ndarray, np.ndarray]:
    """A game score is the mean of the latest games, since a rollout sees only a few of them end."""
    rows = [(row.get(against), row.get(metric), row.get("games", 1)) for row in entry.metrics]
    sound = [row for row in rows if all(isinstance(each, int | float) and isfinite(each) for each in row)]
    x, y, games = np.array(sound, float).reshape(-1, 3).T
    if metric != "game_score":
        return x, y
    played, points = np.cumsum([0, *games]), np.cumsum([0, *(games * y)])
    since = (np.searchsorted(played, played[1:] - RECENT_GAMES, "right") - 1).clip(0)
    return x, (points[1:] - points[since]) / (played[1:] - played[since])


def curve(group: Group, metric: str, against: str) -> Iterator[CurvePoint]:
    """Runs are interpolated to common points. One that stopped early counts for as long as it lasted."""
    if not (lines := [(x, y) for x, y in (series(entry, metric, against) for entry in group.entries) if len(x)]):
        return
    enough = _FULL_LENGTH * max(x[-1] for x, _ in lines)
    whole = [x for x, _ in lines if x[-1] >= enough]
    last = min(x[-1] for x in whole)
    first = min(max(x[0] for x in whole), last)
    grid = np.unique(np.concatenate(whole).clip(first, last))
    for at in (grid if len(grid) <= _POINTS else np.linspace(first, last, _POINTS)).tolist():
        values = [float(np.interp(at, x, y)) for x, y in lines if x[-1] >= enough or x[0] <= at <= x[-1]]
        low, high = interval(values) or (None, None)
        yield CurvePoint(str(group.setup), group.label, metric, against, at, fmean(values), low, high, len(values))
