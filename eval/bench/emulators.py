"""The ceiling: emulators that do nothing else."""

from concurrent.futures import ProcessPoolExecutor
from time import perf_counter

import numpy as np
from ale_py import ALEInterface, LoggerMode, roms

from ...agents.games.atari.adapter import ACTIONS
from ...agents.games.atari.env import FRAME_SKIP, STICKY_ACTIONS
from ...agents.workers import SPAWN, start_as_worker


def bare_speed(rom: str, workers: int, seconds: float) -> float:
    """Steps a second of random play, with an emulator in each of `workers` processes."""
    with ProcessPoolExecutor(workers, SPAWN, start_as_worker) as pool:
        return sum(pool.map(_one_emulator, [rom] * workers, [seconds] * workers))


def _one_emulator(rom: str, seconds: float) -> float:
    ALEInterface.setLoggerMode(LoggerMode.Error)
    ale = ALEInterface()
    ale.setInt("frame_skip", FRAME_SKIP)
    ale.setFloat("repeat_action_probability", STICKY_ACTIONS)
    ale.loadROM(str(roms.get_rom_path(rom)))
    actions = np.random.default_rng(0).integers(len(ACTIONS), size=1000).tolist()
    started, steps = perf_counter(), 0
    while (elapsed := perf_counter() - started) < seconds:
        ale.act(actions[steps % len(actions)])
        steps += 1
        if ale.game_over():
            ale.reset_game()
    return steps / elapsed
