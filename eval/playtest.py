"""A policy's playtest report."""

from ..agents.games.registry import Setup
from ..agents.play.arena import Arena, Workers
from ..agents.policy.model import Policy
from .evidence.report import report
from .selection.playtester import Playtester


def playtest(policy: Policy, setup: Setup | None = None, episodes: int = 10, workers: Workers = None) -> str:
    with Arena(workers) as arena:
        (games,) = Playtester(arena, setup or Setup(game=policy.meta.game)).play([policy], episodes)
    return report(policy.program, games)
