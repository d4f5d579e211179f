"""Playing whole games under the protocol."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from ..agents import seeds
from ..agents.api import AgentLike, actor_of, load, policy_of
from ..agents.errors import InputError
from ..agents.games.registry import Setup
from ..agents.games.spec import GameSpec, Observation, Score
from ..agents.play.arena import Arena, Workers
from ..agents.play.episodes import Actor, Episode, Match
from .figures import summary


@dataclass(frozen=True)
class Evaluation:
    episodes: Sequence[Episode]

    def __repr__(self) -> str:
        return f"<Evaluation: {summary(self.scores)}>"

    @property
    def scores(self) -> list[Score]:
        return [episode.score for episode in self.episodes]

    @property
    def mean(self) -> float:
        return fmean(self.scores)

    @property
    def neural_share(self) -> float:
        """Of a trained agent: the mean of beta over all steps."""
        return fmean(note for episode in self.episodes for note in episode.notes)

    def omitted_action_share(self, spec: GameSpec) -> float:
        """Of the steps in which the player had control: those with an action that `spec` hides."""
        chosen = sum((episode.choices for episode in self.episodes), Counter())
        return sum(uses for action, uses in chosen.items() if spec.actions[action] in spec.hidden) / (
            chosen.total() or 1
        )

    def trace(self) -> str:
        """One JSON line per game, enough to replay it on a bare emulator."""
        keys = ("rom", "seed", "noops", "actions", "score")
        return "".join(json.dumps({key: getattr(episode, key) for key in keys}) + "\n" for episode in self.episodes)


def evaluate(
    agent: AgentLike, setup: Setup | None = None, episodes: int = 30, seed: int = 0, workers: Workers = None
) -> Evaluation:
    """Play whole games, by default unmodified ones. Game `i` has the seed `seed + i`."""
    agent = load(agent)
    return play_games(actor_of(agent), policy_of(agent).on(setup), episodes, seed, workers)


def evaluate_random(game: str | Setup, episodes: int = 30, seed: int = 0, workers: Workers = None) -> Evaluation:
    """The baseline: the same games as `evaluate`, with every step's action drawn uniformly."""
    setup = Setup.choose(game) if isinstance(game, str) else game
    return play_games(_RandomActor(len(setup.spec.actions)), setup, episodes, seed, workers)


@dataclass(frozen=True)
class _RandomActor:
    actions: int
    pixels: bool = False

    def act(self, observation: Observation, chance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return (chance * self.actions).astype(int), np.zeros_like(chance)


def play_games(actor: Actor, setup: Setup, episodes: int, seed: int, workers: Workers) -> Evaluation:
    if not 1 <= episodes <= seeds.MAX_GAMES or not 0 <= seed <= seeds.LIMIT - episodes:
        raise InputError(f"Play from 1 to {seeds.MAX_GAMES:,} games, with seeds from 0 to {seeds.LIMIT - 1:,}.")
    match = Match(actor, setup, range(seed, seed + episodes))
    with Arena(1 if episodes == 1 and workers is None else workers) as arena:
        return Evaluation(arena.play([match])[0])
