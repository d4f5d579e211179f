"""What the search needs to know of a problem."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...agents.errors import InputError

MAX_VALUES = 256

Facts = dict[str, np.ndarray]
"""By the name of a ground predicate, its truth or its number for each instance: [instances]."""


@dataclass(frozen=True)
class Encoding:
    """An instance is a row of `variables` whole numbers, each from 0 to `values` - 1."""

    variables: int
    values: int = 2

    def __post_init__(self) -> None:
        if self.variables < 1 or not 2 <= self.values <= MAX_VALUES:
            raise InputError(f"An encoding needs a variable, and from 2 to {MAX_VALUES} values, unlike {self}.")


@dataclass(frozen=True)
class Settings:
    thresholds: tuple[float, ...] = ()
    """One round for each. Without any, a round's threshold is the cost of the `elite`-th best instance so far."""
    population: int = 200
    """Evaluations in a round, unless `thresholds` fixes the number of rounds."""
    elite: int = 60
    memory: int = 300
    """The most good examples, and the most bad ones, that a round learns from."""
    clause_length: int = 4
    search_nodes: int = 5_000
    clauses: int = 6
    trials: int = 16
    """Samples that try each subset of the clauses."""
    screen: bool = False
    """Evaluate only samples that a clause covers. The paper does not, and a background that reveals the cost cannot."""
    hidden: tuple[int, ...] = (64, 64)
    """Hidden units of each RBM, from the bottom."""
    updates: int = 100
    """Of each RBM in a round."""
    learning_rate: float = 0.1

    def __post_init__(self) -> None:
        if any(later > earlier for earlier, later in pairwise(self.thresholds)):
            raise InputError(f"Thresholds must fall, and {self.thresholds} do not.")
        if len(self.hidden) < 2 or min(self.hidden) < 1:
            raise InputError(f"A stack needs at least two layers of hidden units, not {self.hidden}.")
        for name, value in vars(self).items():
            if not isinstance(value, tuple | list | bool) and not value > 0:
                raise InputError(f"The setting {name} must be above 0, not {value}.")


class Problem(ABC):
    """Instances always come in batches, as uint8 [instances, variables]."""

    encoding: Encoding
    settings = Settings()
    background_reveals_cost = False
    """If so, `background` is only asked about instances that have been charged to the budget."""

    @abstractmethod
    def cost(self, instances: np.ndarray) -> np.ndarray:
        """[instances], finite; lower is better. No instance is asked about twice."""

    @abstractmethod
    def background(self, instances: np.ndarray) -> Facts:
        """The predicates that clauses may use."""

    def uniform(self, rng: np.random.Generator, count: int) -> np.ndarray:
        return rng.integers(self.encoding.values, size=(count, self.encoding.variables), dtype=np.uint8)

    def known(self) -> np.ndarray:
        """Instances to evaluate before any other."""
        return np.empty((0, self.encoding.variables), np.uint8)

    def canonical(self, instances: np.ndarray) -> np.ndarray:
        """One form for all that are the same by symmetry. It is free, so it must not work out the cost."""
        return instances

    def settled(self, instances: np.ndarray) -> np.ndarray:
        """For instances just evaluated: forms of the same cost that are better to learn from."""
        return instances
