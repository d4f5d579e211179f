"""Playtests on ever fresh seeds, with an account of the emulator steps that they cost."""

from collections.abc import Sequence
from functools import partial

from ...agents import seeds
from ...agents.games.registry import Setup
from ...agents.play.arena import Arena
from ...agents.play.episodes import Episode, Match, RulesActor
from ...agents.policy.model import Policy
from ..evidence.findings import Observer


class OutOfSteps(Exception):
    pass


class Playtester:
    def __init__(self, arena: Arena, setup: Setup, max_steps: int = 10**12, first_seed: int = seeds.PLAYTEST) -> None:
        self._arena, self._setup, self._next_seed = arena, setup, first_seed
        self.max_steps = max_steps
        self.steps = 0

    def play(self, policies: Sequence[Policy], games: int) -> list[list[Episode]]:
        """Each policy's games, on the same new seeds. They never pass `max_steps`: a game cut short voids them all."""
        share = (self.max_steps - self.steps) // (len(policies) * games)
        if share < 1:
            raise OutOfSteps
        fresh, self._next_seed = range(self._next_seed, self._next_seed + games), self._next_seed + games
        matches = [
            Match(RulesActor(policy), self._setup, fresh, partial(Observer, policy, share)) for policy in policies
        ]
        played = self._arena.play(matches)
        self.steps += sum(episode.steps for episodes in played for episode in episodes)
        if any(episode.steps >= share and not episode.whole for episodes in played for episode in episodes):
            raise OutOfSteps
        return played
