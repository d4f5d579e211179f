"""Selection that a lucky game cannot win.

Challengers play the same seeds, and clear losers drop out. The one left has been picked for its luck as well as its
skill, so those games do not count for the title: it must beat the holder on fresh seeds.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot
from statistics import fmean

from ...agents.games.spec import Score
from ...agents.play.episodes import Episode
from ...agents.policy.model import Policy
from ..figures import standard_error
from .playtester import Playtester

HEAT_GAMES = 5
SURVIVORS = 3
FINAL_GAMES = 10
CLEAR_LOSS = 2.0
FINAL_MARGINS = (1.5, 0.7)
"""The lead, in standard errors, that wins after each block of final games."""
_USUAL_STEPS = 2_000
_MAX_SCALE = 4
"""Games shorter than usual are played in greater number, up to this many times."""


@dataclass(frozen=True)
class Result:
    games: list[list[Episode]]
    """All of each challenger's."""
    leader: int
    leader_final: list[Episode]
    holder_final: list[Episode]
    won: bool


def scores(episodes: Sequence[Episode]) -> list[Score]:
    return [episode.score for episode in episodes]


def clearly_worse(a: Sequence[float], b: Sequence[float]) -> bool:
    return fmean(b) - fmean(a) > CLEAR_LOSS * hypot(standard_error(a), standard_error(b))


def _merit(episodes: Sequence[Episode]) -> tuple[float, int]:
    """Between equal scores, as when none has scored yet, the policy that gets around more is the better."""
    return fmean(scores(episodes)), sum(visit.places for episode in episodes for visit in episode.findings.visits)


def contest(tester: Playtester, challengers: Sequence[Policy], holder: Policy, record: Sequence[float]) -> Result:
    """`record` holds the holder's scores so far."""
    games, field = tester.play(challengers, HEAT_GAMES), list(range(len(challengers)))
    longest = max(fmean(episode.steps for episode in episodes) for episodes in games)
    scale = min(max(int(_USUAL_STEPS / longest), 1), _MAX_SCALE)

    def thinned() -> list[int]:
        ranked = sorted(field, key=lambda index: _merit(games[index]), reverse=True)
        return [index for index in ranked if not clearly_worse(scores(games[index]), scores(games[ranked[0]]))]

    # Where games are short, all who are not clearly worse play on before any is cut for its rank.
    for count, places in ((HEAT_GAMES * (scale - 1), len(field)), (HEAT_GAMES * scale, SURVIVORS)):
        if len(field := thinned()[:places]) > 1 and count:
            for index, more in zip(field, tester.play([challengers[index] for index in field], count), strict=True):
                games[index] += more
    leader, ours, theirs, won = thinned()[0], [], [], False
    for margin in () if clearly_worse(scores(games[leader]), record) else FINAL_MARGINS:
        more_ours, more_theirs = tester.play([challengers[leader], holder], FINAL_GAMES * scale)
        ours, theirs = ours + more_ours, theirs + more_theirs
        leads = [a - b for a, b in zip(scores(ours), scores(theirs), strict=True)]
        won = fmean(leads) > margin * standard_error(leads)
        if won or fmean(leads) <= 0:
            break
    games[leader] += ours
    return Result(games, leader, ours, theirs, won)
