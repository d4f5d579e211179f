"""Playing subsets of a pool. All meet the same games, and only contenders play many."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean

from ....agents import seeds
from ....agents.errors import InputError
from ....agents.games.registry import Setup
from ....agents.play.arena import Arena
from ....agents.policy.program import NO_RULE
from ....eval.selection.contest import clearly_worse, contest, scores
from ....eval.selection.playtester import Playtester
from .pool import Pool

MAX_GAMES = 500
FIRST_GAMES = 2
FINALISTS = 3
RULE_PRICE = 0.01
"""The share of the score that a rule must earn."""
_SEEDS_PER_RUN = 2 * MAX_GAMES

Subset = tuple[int, ...]


@dataclass
class Trial:
    subset: Subset
    scores: list[float] = field(default_factory=list)
    deciding: set[int] = field(default_factory=set)
    """The rules that chose an action in those games. Without the others, the games would have been just the same."""

    @property
    def cost(self) -> float:
        mean = fmean(self.scores)
        # The 1 makes fewer rules better also among subsets that score nothing.
        return -mean + (abs(mean) + 1) * (1 - (1 - RULE_PRICE) ** len(self.subset))

    def pruned(self) -> "Trial":
        return Trial(tuple(sorted(self.deciding)) or self.subset[:1], self.scores, self.deciding)


class Judge:
    def __init__(self, pool: Pool, arena: Arena, setup: Setup, games: int, seed: int) -> None:
        if not 1 <= games <= MAX_GAMES:
            raise InputError(f"Play from 1 to {MAX_GAMES} games for each subset, not {games}.")
        self._pool, self._arena, self._setup, self._games = pool, arena, setup, games
        self._first_seed = seeds.PLAYTEST + seed * _SEEDS_PER_RUN % (seeds.VALIDATION - seeds.PLAYTEST)
        self._trials: list[Trial] = []
        self.steps = 0

    def trials(self, subsets: Sequence[Subset]) -> list[Trial]:
        trials = [self._recalled(subset) for subset in subsets]
        self._play([trial for trial in trials if not trial.scores], range(min(FIRST_GAMES, self._games)))
        self._trials += trials
        leader = min(self._trials, key=lambda trial: trial.cost)
        unfinished = [trial for trial in trials if len(trial.scores) < self._games]
        contenders = [trial for trial in unfinished if not clearly_worse(trial.scores, leader.scores)]
        self._play(contenders, range(FIRST_GAMES, self._games))
        return trials

    def winner(self) -> tuple[Trial, list[float]]:
        """The best subset, and its scores on seeds that did not make it a finalist, if there was a final.

        The lowest cost is partly luck. So the finalist with the fewest rules wins, unless another beats it afresh.
        """
        ranked = sorted((trial.pruned() for trial in self._trials), key=lambda trial: trial.cost)
        distinct = {}
        for trial in ranked:
            if not clearly_worse(trial.scores, ranked[0].scores):
                distinct.setdefault(trial.subset, trial)
        holder, *challengers = sorted(list(distinct.values())[:FINALISTS], key=lambda trial: len(trial.subset))
        if not challengers:
            return holder, []
        tester = self._tester(self._games)
        policies = [self._pool.policy(trial.subset) for trial in challengers]
        result = contest(tester, policies, self._pool.policy(holder.subset), holder.scores)
        self.steps += tester.steps
        if result.won:
            return challengers[result.leader], scores(result.leader_final)
        return holder, scores(result.holder_final)

    def _recalled(self, subset: Subset) -> Trial:
        """With the games of an earlier subset, if this one only lacks rules that never decided in them."""
        for old in self._trials:
            if old.deciding <= set(subset) <= set(old.subset):
                return Trial(subset, list(old.scores), set(old.deciding))
        return Trial(subset)

    def _tester(self, first_game: int) -> Playtester:
        return Playtester(self._arena, self._setup, first_seed=self._first_seed + first_game)

    def _play(self, trials: Sequence[Trial], games: range) -> None:
        if not (trials and games):
            return
        tester = self._tester(games.start)
        played = tester.play([self._pool.policy(trial.subset) for trial in trials], len(games))
        self.steps += tester.steps
        for trial, episodes in zip(trials, played, strict=True):
            trial.scores += scores(episodes)
            rows = {int(row) for episode in episodes for row in episode.notes} - {NO_RULE}
            trial.deciding |= {trial.subset[row] for row in rows}
