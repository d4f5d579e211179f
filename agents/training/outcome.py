"""How a candidate did in its validation games, and when that shows it to be better than the rules alone."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean, variance
from typing import Self

from ..files import Record
from ..games.spec import Score


class Outcome(Record):
    scores: tuple[Score, ...] = ()
    steps: int = 0
    lives_lost: int = 0
    cut_short: int = 0
    """Games that were still going when they were scored."""

    @classmethod
    def together(cls, parts: Sequence[Self]) -> Self:
        return cls(
            scores=tuple(score for part in parts for score in part.scores),
            steps=sum(part.steps for part in parts),
            lives_lost=sum(part.lives_lost for part in parts),
            cut_short=sum(part.cut_short for part in parts),
        )

    @property
    def mean(self) -> float:
        return fmean(self.scores)

    def clearly_beats(self, other: Self) -> bool:
        """By more than the standard error of the difference.

        Games that were cut short hide what the lives left were worth, so then it must also earn as much for each life.
        """
        error = sqrt(sum(variance(each.scores) / len(each.scores) for each in (self, other)))
        wasteful = sum(self.scores) * other.lives_lost < sum(other.scores) * self.lives_lost
        return self.mean - other.mean > error and not (other.cut_short and wasteful)
