"""A policy's playtest report."""

from ...agents.api import PolicyLike, as_policy
from ...agents.errors import InputError
from ...agents.games.registry import Setup
from ...agents.play.arena import Arena, Workers
from ...agents.seeds import MAX_GAMES
from ..selection.playtester import Playtester
from .report import report


def playtest(policy: PolicyLike, setup: Setup | None = None, episodes: int = 10, workers: Workers = None) -> str:
    if not 1 <= episodes <= MAX_GAMES:
        raise InputError(f"Play from 1 to {MAX_GAMES:,} games, not {episodes:,}.")
    policy = as_policy(policy)
    with Arena(workers) as arena:
        (games,) = Playtester(arena, policy.on(setup)).play([policy], episodes)
    return report(policy.program, games)
