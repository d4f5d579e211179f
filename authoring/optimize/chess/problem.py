"""Finding the mates."""

import numpy as np

from ..problem import Encoding, Facts, Problem, Settings
from . import board, endgame


class KingRookKing(Problem):
    encoding = Encoding(variables=6, values=8)
    settings = Settings(thresholds=(8, 4, 2, 0), memory=5_000, trials=100, screen=True, updates=600)

    def cost(self, instances: np.ndarray) -> np.ndarray:
        return endgame.depth(instances)

    def background(self, instances: np.ndarray) -> Facts:
        return board.geometry(instances)

    def uniform(self, rng: np.random.Generator, count: int) -> np.ndarray:
        return rng.choice(board.legal_positions(), count)

    def canonical(self, instances: np.ndarray) -> np.ndarray:
        return board.canonical(instances)
