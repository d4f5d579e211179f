"""Means with their intervals, and how they are written."""

from collections.abc import Iterable, Sequence
from math import inf, sqrt
from statistics import fmean, stdev


def standard_error(values: Sequence[float]) -> float:
    return stdev(values) / sqrt(len(values)) if len(values) > 1 else inf


def interval(scores: Sequence[float]) -> tuple[float, float] | None:
    """Student's 95% interval of the mean. One game has none."""
    from scipy.special import stdtrit

    if len(scores) < 2:
        return None
    margin = float(stdtrit(len(scores) - 1, 0.975)) * standard_error(scores)
    return fmean(scores) - margin, fmean(scores) + margin


def number(value: float, among: Iterable[float] = ()) -> str:
    """It gets three digits if it stands for numbers that are not whole, since those may be of any size."""
    if abs(value) >= 100:
        return f"{value:,.0f}"
    return f"{value:.3g}" if any(each % 1 for each in among) else f"{round(value, 1):g}"


def one_score(value: float) -> str:
    return number(value, [value])


def summary(scores: Sequence[float]) -> str:
    if (bounds := interval(scores)) is None:
        return f"{number(scores[0], scores)} in 1 game"
    mean, low, high = (number(value, scores) for value in (fmean(scores), *bounds))
    return f"{mean} (95% interval {low} to {high}, {len(scores)} games)"
