"""One Atari game under the scoring protocol, as a Gymnasium environment."""

from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from ale_py import ALEInterface, LoggerMode, roms
from PIL import Image

from ...seeds import LIMIT
from ..motion import Tracker
from ..observations import FrameStack, observation_space
from ..spec import Observation
from .adapter import ACTIONS, Adapter

STICKY_ACTIONS = 0.25
FRAME_SKIP = 4
MAX_NOOPS = 30
MAX_FRAMES = 108_000
SCORE_ROLLOVER = 1_000_000
"""A six-digit score starts again from 0 here, which the emulator reports as a loss."""
FIRE = ACTIONS.index("fire")


class AtariEnv(gym.Env[Any, Any]):
    """An episode is a whole game with all its lives, and the reward is the game's own points.

    `info` holds `score` (so far), `life_lost` and `level_cleared` (in this step), `in_play` (see `Adapter.in_play`)
    and `action` (what the emulator was given, which is FIRE where the game waits for it).
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 60 // FRAME_SKIP}  # noqa: RUF012
    render_mode = "rgb_array"

    def __init__(self, adapter: type[Adapter], modifications: Sequence[str] = (), pixels: bool = False) -> None:
        spec = adapter.spec
        self.rom = adapter.rom
        self._adapter_type = adapter
        self._modifications = modifications
        self._tracker = Tracker(spec)
        self._stack = FrameStack() if pixels else None
        self._loaded = False
        ALEInterface.setLoggerMode(LoggerMode.Error)
        self._ale = ALEInterface()
        self._ale.setFloat("repeat_action_probability", STICKY_ACTIONS)
        self.observation_space = observation_space(spec, pixels)
        self.action_space = gym.spaces.Discrete(len(ACTIONS))

    def get_ram(self) -> list[int]:
        # Python integers, because sums of NumPy bytes wrap.
        return self._ale.getRAM().tolist()

    def set_ram(self, address: int, value: int) -> None:
        self._ale.setRAM(address, value)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, dict]:
        super().reset(seed=seed)
        if seed is not None or not self._loaded:
            # The emulator takes a seed only when it loads a ROM.
            self._ale.setInt("random_seed", int(self.np_random.integers(LIMIT)) if seed is None else seed % LIMIT)
            self._ale.loadROM(str(roms.get_rom_path(self.rom)))
            self._loaded = True
        self._ale.reset_game()
        self._adapter = self._adapter_type(self, self.np_random)
        self._hooks = [self._adapter.modification(name) for name in self._modifications]
        self._tracker.forget()
        self._frames = self._steps = self._score = 0
        self._lives, self._cleared, self._death_counted = self._ale.lives(), False, False
        self.noops = int(self.np_random.integers(MAX_NOOPS + 1))
        self._advance(0, self.noops)
        return self._observe(0, 0)

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict]:
        if not 0 <= action < len(ACTIONS):
            raise ValueError(f"An action is a number from 0 to {len(ACTIONS) - 1}, not {action}.")
        # The button is released every other step, because a game may only notice a new press.
        given = FIRE * (self._steps % 2) if self._adapter.waits_for_fire(self._ram) else int(action)
        points = self._advance(given, min(FRAME_SKIP, MAX_FRAMES - self._frames))
        self._steps += 1
        observation, info = self._observe(int(action), given)
        terminated = self._ale.game_over(with_truncation=False)
        # A counter of spare lives does not drop with the last one.
        info["life_lost"] |= terminated and not (info["in_play"] or self._cleared or self._death_counted)
        return observation, float(points), terminated, not terminated and self._frames >= MAX_FRAMES, info

    def render(self) -> np.ndarray:
        return self._ale.getScreenRGB()

    def _advance(self, action: int, frames: int) -> int:
        points = 0
        for _ in range(frames):
            for hook in self._hooks:
                hook()
            points += self._ale.act(action)
        if points < -SCORE_ROLLOVER // 2:
            points += SCORE_ROLLOVER
        self._frames += frames
        self._score += points
        return points

    def _observe(self, chosen: int, given: int) -> tuple[Observation, dict]:
        adapter, ram = self._adapter, self.get_ram()
        lives = self._ale.lives()
        life_lost, self._lives, self._ram = lives < self._lives, lives, ram
        if life_lost:
            self._tracker.forget()
        boxes = adapter.boxes(ram)
        self._tracker.update(boxes, adapter.replaced)
        observation: Observation = {
            "objects": self._tracker.objects.copy(),
            "scene": np.array((chosen, self._steps, lives, *adapter.scene(ram)), np.float32),
        }
        if self._stack:
            observation["pixels"] = self._stack.push(Image.fromarray(self._ale.getScreenGrayscale()), not self._steps)
        was_cleared, self._cleared, in_play = self._cleared, adapter.level_cleared(ram), adapter.in_play(ram)
        self._death_counted = (life_lost or self._death_counted) and not in_play
        info = {
            "score": self._score,
            "life_lost": life_lost,
            "level_cleared": self._cleared and not was_cleared,
            "in_play": in_play,
            "action": given,
        }
        return observation, info
