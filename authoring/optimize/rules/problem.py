"""Subsets of rules as instances: one bit for each action rule."""

import numpy as np

from ..problem import Encoding, Facts, Problem, Settings
from .judge import Judge
from .pool import Pool


class RuleSubsets(Problem):
    settings = Settings(population=10, elite=6, clauses=3, screen=True, hidden=(16, 16), updates=10)

    def __init__(self, pool: Pool, judge: Judge) -> None:
        self.pool, self.judge = pool, judge
        self.encoding = Encoding(len(pool.choices))
        # Each predicate holds of a subset that has any of some rules. Of equal ones a clause takes the first.
        self._rules_of: dict[str, list[int]] = {f"has_rule({name})": [index] for index, name in enumerate(pool.names)}
        for index, choice in enumerate(pool.choices):
            used = (f"uses_predicate({name})" for name in sorted(pool.predicates([choice])))
            for predicate in (f"has_action({choice.target})", *used):
                self._rules_of.setdefault(predicate, []).append(index)

    def cost(self, instances: np.ndarray) -> np.ndarray:
        trials = self.judge.trials([tuple(np.flatnonzero(bits).tolist()) for bits in instances])
        return np.array([trial.cost for trial in trials])

    def background(self, instances: np.ndarray) -> Facts:
        facts = {predicate: instances[:, rules].any(1) for predicate, rules in self._rules_of.items()}
        return facts | {"rule_count": instances.sum(1)}

    def known(self) -> np.ndarray:
        """The given policies."""
        held = [[owner in choice.owners for choice in self.pool.choices] for owner in range(self.pool.sources)]
        return np.array(held, np.uint8)

    def canonical(self, instances: np.ndarray) -> np.ndarray:
        """A policy needs an action rule, so the empty subset stands for the first rule alone."""
        filled = instances.copy()
        filled[~instances.any(1), 0] = 1
        return filled
