"""The depth to mate of every position, by retrograde analysis.

A position is the file and rank, from 0, of the White king, the rook and the Black king. A set of positions is a
Boolean array [White king, rook, Black king] over squares, so that one move of a piece is one matrix product.
"""

from functools import cache
from itertools import count

import numpy as np

DRAW, ILLEGAL = 17, 18
"""Worse than the longest mate, which takes 16 moves."""


@cache
def _depths() -> np.ndarray:
    file, rank = np.divmod(np.arange(64), 8)
    apart = np.maximum(abs(file - file[:, None]), abs(rank - rank[:, None]))
    king, rook, square = np.ogrid[:64, :64, :64]
    straight = (file[rook] == file[square]) | (rank[rook] == rank[square])
    paces = abs(file - file[:, None]) + abs(rank - rank[:, None])
    blocked = paces[rook, king] + paces[king, square] == paces[rook, square]
    # The Black king casts no shadow: it cannot step back along the line that checks it.
    attacked = straight & ~blocked & (rook != square)
    legal = (apart[king, square] > 1) & (rook != square) & (rook != king)
    refuge = (apart[king, square] > 1) & ~attacked
    step, slide = (apart == 1).astype(np.float32), attacked.astype(np.float32)
    can_lose = legal & (attacked | (refuge @ step > 0))

    depths, won = np.where(legal, DRAW, ILLEGAL), np.zeros_like(legal)
    for depth in count():
        lost = can_lose & ((refuge & ~won) @ step == 0)
        if not (fresh := lost & (depths == DRAW)).any():
            break
        depths[fresh] = depth
        won = legal & ((np.tensordot(step, lost, 1) > 0) | (slide @ lost > 0))
    return depths.reshape((8,) * 6)


def depth(positions: np.ndarray) -> np.ndarray:
    """For positions [count, 6]: White's moves to mate under best play, or DRAW, or ILLEGAL."""
    return _depths()[tuple(positions.T)]
