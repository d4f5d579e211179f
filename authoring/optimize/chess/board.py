"""Positions [count, 6]: their symmetries, their notation and their geometry."""

from functools import cache
from itertools import combinations

import numpy as np

from ..problem import Facts

PIECES: tuple[str, ...] = ("white_king", "rook", "black_king")


def canonical(positions: np.ndarray) -> np.ndarray:
    """The White king goes into the triangle a1-d1-d4; on the diagonal, the Black king and then the rook decide."""
    pieces = positions.reshape(-1, 3, 2).astype(int)
    pieces = np.where(pieces[:, :1] > 3, 7 - pieces, pieces)
    above = np.sign(pieces[..., 1] - pieces[..., 0]) @ [4, 1, 2] > 0
    return np.where(above[:, None, None], pieces[..., ::-1], pieces).reshape(-1, 6).astype(np.uint8)


@cache
def legal_positions() -> np.ndarray:
    """All, up to symmetry."""
    every = np.indices((4, 4, 8, 8, 8, 8), np.uint8).reshape(6, -1).T
    king, rook, black = every.reshape(-1, 3, 2).astype(int).swapaxes(0, 1)
    legal = (abs(king - black).max(1) > 1) & (rook != king).any(1) & (rook != black).any(1)
    return every[legal & (canonical(every) == every).all(1)]


def notation(position: np.ndarray) -> str:
    """As in the UCI data set: c,1,a,3,a,1."""
    return ",".join(f"{'abcdefgh'[file]},{rank + 1}" for file, rank in position.reshape(3, 2))


def geometry(positions: np.ndarray) -> Facts:
    """Distances are in king's moves."""
    at, facts = dict(zip(PIECES, positions.reshape(-1, 3, 2).astype(int).swapaxes(0, 1), strict=True)), {}
    for a, b in combinations(PIECES, 2):
        files, ranks = abs(at[a] - at[b]).T
        pair, other = f"{a}, {b}", next(piece for piece in PIECES if piece not in (a, b))
        facts[f"adjacent({pair})"] = np.maximum(files, ranks) == 1
        facts[f"aligned({pair})"] = aligned = np.minimum(files, ranks) == 0
        facts[f"between({a}, {other}, {b})"] = aligned & (
            (abs(at[a] - at[other]) + abs(at[other] - at[b])).sum(1) == files + ranks
        )
        facts[f"distance({pair})"] = np.maximum(files, ranks)
        facts[f"file_distance({pair})"], facts[f"rank_distance({pair})"] = files, ranks
    king, rook, black = at.values()
    kings, margins = np.sort(abs(king - black)), np.minimum(black, 7 - black)
    facts["opposition"] = opposition = (kings == (0, 2)).all(1)
    facts["near_opposition"] = (kings == (1, 2)).all(1)
    # The kings face each other, and the rook checks along the line at right angles to theirs.
    facts["l_shape"] = opposition & (((rook - black) * (king - black)).sum(1) == 0)
    facts["edge_distance(black_king)"], facts["corner_distance(black_king)"] = margins.min(1), margins.max(1)
    facts["centre_distance(white_king)"] = 3 - np.minimum(king, 7 - king).min(1)
    return facts
