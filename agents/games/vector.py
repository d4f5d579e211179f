"""Many games in worker processes, as one Gymnasium vector environment."""

import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, cast

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from .. import seeds
from ..errors import BlendsmithError, InputError
from ..workers import SPAWN, cores, lean_children
from .registry import Setup
from .spec import Observation
from .vector_worker import INFO, NO_SEED, RESET, STEP, Board, serve

START_UP_PATIENCE = 120.0
_POLL = 0.25
_SIGKILL = 9
"""Windows has no such name."""

Step = tuple[Observation, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]


class WorkerError(BlendsmithError):
    """A process that runs games died, hung or failed."""


class VectorGames(VectorEnv):
    """`num_envs` games of one setup. What they do depends on their seeds and actions, and never on `workers`.

    A game that ends starts anew within the same step; `final_obs` and `final_info` in the info tell how it ended.
    With `copy=False`, observations are views of the shared memory, good until the next step begins.
    """

    metadata = {"autoreset_mode": AutoresetMode.SAME_STEP}  # noqa: RUF012
    patience = 8.0
    """Seconds that a worker may go without finishing a step of any of its games."""

    def __init__(
        self,
        setup: Setup,
        num_envs: int,
        pixels: bool = False,
        workers: int | None = None,
        copy: bool = True,
    ) -> None:
        self._workers: list[_Worker] = []
        if num_envs < 1 or (workers is not None and workers < 1):
            raise InputError(f"At least one game and one worker are needed, not {num_envs} and {workers}.")
        single = setup.make(pixels)
        self.num_envs, self._copy = num_envs, copy
        self.single_observation_space, self.single_action_space = single.observation_space, single.action_space
        self.observation_space = batch_space(single.observation_space, num_envs)
        self.action_space = batch_space(single.action_space, num_envs)
        self._action_count = len(setup.spec.actions)
        self._started = self._waiting = False

        parts = cast(spaces.Dict, single.observation_space).spaces
        board = Board(num_envs, {name: (part.shape or (), part.dtype) for name, part in parts.items()})
        self._arrays, self._parts = board.arrays(), tuple(parts)
        count = min(workers or cores(), num_envs)
        with lean_children():
            for number in range(count):
                rows = range(number * num_envs // count, (number + 1) * num_envs // count)
                self._workers.append(_Worker(board, setup, pixels, rows))

    @property
    def pids(self) -> list[int | None]:
        return [worker.process.pid for worker in self._workers]

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Game `i` gets `seed + i`, or `seed[i]`. `options["reset_mask"]` chooses the games to start anew."""
        self.reset_async(seed, (options or {}).get("reset_mask"))
        return self.reset_wait()

    def step(self, actions: np.ndarray) -> Step:
        self.step_async(actions)
        return self.step_wait()

    def reset_async(self, seed: int | Sequence[int | None] | None = None, active: np.ndarray | None = None) -> None:
        if seed is None:
            each = [None] * self.num_envs
        else:
            each = list(seed) if isinstance(seed, Sequence) else [seed + row for row in range(self.num_envs)]
        if len(each) != self.num_envs or not all(one is None or 0 <= one < seeds.LIMIT for one in each):
            raise InputError(f"Expected {self.num_envs} seeds from 0 to {seeds.LIMIT - 1:,}, not {seed}.")
        self._command(RESET, active if self._started else None, seeds=[NO_SEED if s is None else s for s in each])
        self._started = True

    def reset_wait(self) -> tuple[Observation, dict[str, Any]]:
        self._wait()
        return self._observation(), self._info("", self._arrays["active"].copy())

    def step_async(self, actions: np.ndarray, active: np.ndarray | None = None) -> None:
        """Let the workers begin a step. Games that are not `active` [num_envs] stand still."""
        if not self._started:
            raise BlendsmithError("Call reset before the first step.")
        actions = np.asarray(actions)
        whole = actions.shape == (self.num_envs,) and actions.dtype.kind in "iu"
        if not whole or actions.min() < 0 or actions.max() >= self._action_count:
            raise InputError(f"Expected {self.num_envs} actions from 0 to {self._action_count - 1}, not {actions}.")
        self._command(STEP, active, actions=actions, points=0, terminated=False, truncated=False)

    def step_wait(self) -> Step:
        self._wait()
        arrays = self._arrays
        info = self._info("", arrays["active"].copy())
        if (ended := arrays["terminated"] | arrays["truncated"]).any():
            final = np.full(self.num_envs, None, object)
            for row in np.flatnonzero(ended):
                final[row] = {name: arrays[f"final_{name}"][row].copy() for name in self._parts}
            info |= {"final_obs": final, "_final_obs": ended}
            info |= {"final_info": self._info("final_", ended), "_final_info": ended}
        points, terminated, truncated = (arrays[name].copy() for name in ("points", "terminated", "truncated"))
        return self._observation(), points, terminated, truncated, info

    def check_alive(self) -> None:
        """Raise now, and not at the next step, if a worker has died."""
        with self._closing_on_failure():
            for worker in self._workers:
                if not worker.process.is_alive():
                    raise worker.death()

    def close_extras(self, **_: Any) -> None:
        # Workers hold nothing worth saving, and a hung one would not answer a polite request.
        while self._workers:
            self._workers.pop().end()

    def _command(self, command: bytes, active: np.ndarray | None, **values: Any) -> None:
        if self.closed:
            raise BlendsmithError("These games have been closed.")
        if self._waiting:
            self._wait()
        for name, value in {"active": True if active is None else active, **values}.items():
            self._arrays[name][:] = value
        self._waiting = True
        for worker in self._workers:
            with suppress(ConnectionError):  # Waiting for the answer finds out why.
                worker.connection.send_bytes(command)

    def _wait(self) -> None:
        if not self._waiting:
            raise BlendsmithError("There is no step or reset to wait for.")
        with self._closing_on_failure():
            for worker in self._workers:
                worker.wait(self.patience)
        self._waiting = False

    @contextmanager
    def _closing_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.close()
            raise

    def _observation(self) -> Observation:
        return {name: self._arrays[name].copy() if self._copy else self._arrays[name] for name in self._parts}

    def _info(self, prefix: str, mask: np.ndarray) -> dict[str, Any]:
        return {name: self._arrays[prefix + name] * mask for name in INFO} | {f"_{name}": mask for name in INFO}


def of_the_step(info: dict[str, Any], name: str) -> np.ndarray:
    """`info[name]` [num_envs], but of the game that has just ended where there is one, and not of the next."""
    return np.where(info["_final_info"], info["final_info"][name], info[name]) if "final_info" in info else info[name]


class _Worker:
    def __init__(self, board: Board, setup: Setup, pixels: bool, rows: range) -> None:
        self.connection, theirs = SPAWN.Pipe()
        self._heartbeat = board.arrays()["heartbeat"][rows.start : rows.stop]
        self.process = SPAWN.Process(target=serve, args=(theirs, board, setup, pixels, rows), daemon=True)
        self.process.start()
        theirs.close()

    def wait(self, patience: float) -> None:
        # Polls are counted in place of reading a clock, so that time spent suspended is not held against the worker.
        beats, silence = 0, 0.0
        try:
            while not self.connection.poll(_POLL):
                before, beats = beats, int(self._heartbeat.sum())
                silence = silence + _POLL if beats == before else 0.0
                if silence >= (patience if beats else START_UP_PATIENCE):
                    raise self._error(f"has hung: it did nothing for {silence:g} seconds.")
            failure = self.connection.recv_bytes()
        except (EOFError, ConnectionError):
            raise self.death() from None
        if failure:
            raise self._error(f"failed:\n{failure.decode()}")

    def death(self) -> WorkerError:
        self.process.join(1)
        code = self.process.exitcode or 0
        cause = f"of signal {-code} ({signal.strsignal(-code)})" if code < 0 else f"with exit status {code}"
        return self._error(f"died {cause}{', perhaps for lack of memory' if code == -_SIGKILL else ''}.")

    def end(self) -> None:
        self.process.kill()
        self.process.join()
        self.connection.close()

    def _error(self, what: str) -> WorkerError:
        return WorkerError(f"A process that runs the games (pid {self.process.pid}) {what}")
