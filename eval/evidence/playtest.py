"""A policy's playtest report."""

from ...agents.games.registry import Setup
from ...agents.play.arena import Arena, Workers
from ...agents.policy.model import Policy
from ..selection.playtester import Playtester
from .report import report


def playtest(policy: Policy, setup: Setup | None = None, episodes: int = 10, workers: Workers = None) -> str:
    with Arena(workers) as arena:
        (games,) = Playtester(arena, policy.on(setup)).play([policy], episodes)
    return report(policy.program, games)
