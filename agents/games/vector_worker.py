"""The process that runs some of a vector environment's games, and the memory that it shares with its parent."""

import traceback
from collections.abc import Mapping
from math import prod
from multiprocessing.connection import Connection
from typing import Any

import numpy as np

from ..workers import SPAWN, start_as_worker
from .registry import Setup
from .spec import Observation

RESET, STEP = b"reset", b"step"
NO_SEED = -1
INFO = {"score": np.float64, "life_lost": np.bool_, "level_cleared": np.bool_, "in_play": np.bool_, "action": np.int64}
Layout = Mapping[str, tuple[tuple[int, ...], Any]]
"""The shape and type of one game's entry in each array."""

_CONTROL: Layout = {
    "active": ((), np.bool_),
    "seeds": ((), np.int64),
    "actions": ((), np.int64),
    "points": ((), np.float64),
    "terminated": ((), np.bool_),
    "truncated": ((), np.bool_),
    "heartbeat": ((), np.int64),
}


class Board:
    """Arrays with a row for each game, in memory that has no name and so cannot outlive the processes that map it.

    Each part of an observation and of its info is there twice: as it is now, and as `final_NAME` from a game's end.
    """

    def __init__(self, games: int, observation: Layout) -> None:
        seen = {**observation, **{name: ((), dtype) for name, dtype in INFO.items()}}
        layout = {**_CONTROL, **seen, **{f"final_{name}": entry for name, entry in seen.items()}}
        self._blocks = {
            name: (SPAWN.RawArray("B", games * prod(shape) * np.dtype(dtype).itemsize), (games, *shape), dtype)
            for name, (shape, dtype) in layout.items()
        }

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: np.ndarray(shape, dtype, block) for name, (block, shape, dtype) in self._blocks.items()}


def serve(connection: Connection, board: Board, setup: Setup, pixels: bool, rows: range) -> None:
    """Answer each command with nothing, or with the traceback of what went wrong."""
    start_as_worker()
    try:
        games = _Games(board, setup, pixels, rows)
        while True:
            games.obey(connection.recv_bytes())
            connection.send_bytes(b"")
    except (EOFError, ConnectionError):
        pass
    except Exception:
        connection.send_bytes(traceback.format_exc().encode())


class _Games:
    def __init__(self, board: Board, setup: Setup, pixels: bool, rows: range) -> None:
        self.arrays = board.arrays()
        self.envs = {row: setup.make(pixels) for row in rows}

    def obey(self, command: bytes) -> None:
        do = self._step if command == STEP else self._reset
        for row in self.envs:
            if self.arrays["active"][row]:
                do(row)
                self.arrays["heartbeat"][row] += 1

    def _reset(self, row: int) -> None:
        seed = int(self.arrays["seeds"][row])
        self._write(row, *self.envs[row].reset(seed=None if seed == NO_SEED else seed))

    def _step(self, row: int) -> None:
        arrays, env = self.arrays, self.envs[row]
        observation, points, terminated, truncated, info = env.step(int(arrays["actions"][row]))
        arrays["points"][row], arrays["terminated"][row], arrays["truncated"][row] = points, terminated, truncated
        if terminated or truncated:
            self._write(row, observation, info, "final_")
            observation, info = env.reset()
        self._write(row, observation, info)

    def _write(self, row: int, observation: Observation, info: dict[str, Any], prefix: str = "") -> None:
        for name, value in observation.items():
            self.arrays[prefix + name][row] = value
        for name in INFO:
            self.arrays[prefix + name][row] = info[name]
