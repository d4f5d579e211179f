"""Stable-Baselines3's plain CNN PPO, with its own vector environment and frame stack."""

from time import perf_counter

import ale_py
import gymnasium as gym
import numpy as np
from PIL import Image
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecFrameStack

from ...agents.games.spec import PIXELS_SHAPE
from ...agents.training.hardware import using_threads
from ...agents.training.settings import Settings
from ...agents.workers import cores


def _game(rom: str) -> gym.Env:
    """The peer's own Atari wrappers are slower than this, and need OpenCV."""
    ale_py.ALEInterface.setLoggerMode(ale_py.LoggerMode.Error)
    env, size = ale_py.AtariEnv(rom, obs_type="grayscale", full_action_space=True), PIXELS_SHAPE[1:]
    return gym.wrappers.TransformObservation(
        env,
        lambda screen: np.asarray(Image.fromarray(screen).resize(size, Image.Resampling.BOX))[..., None],
        gym.spaces.Box(0, 255, (*size, 1), np.uint8),
    )


def peer_speed(rom: str, settings: Settings, rollouts: int, device: str) -> float:
    """Steps a second of rollout and update together, after one rollout to warm up."""
    games = VecFrameStack(DummyVecEnv([lambda: _game(rom)] * settings.num_envs), PIXELS_SHAPE[0])
    with using_threads(cores()):
        minibatch = settings.batch_size // settings.num_minibatches
        ppo = PPO(
            "CnnPolicy",
            games,
            n_steps=settings.num_steps,
            batch_size=minibatch,
            n_epochs=settings.update_epochs,
            device=device,
        )
        ppo.learn(settings.batch_size)
        started = perf_counter()
        ppo.learn(rollouts * settings.batch_size, reset_num_timesteps=False)
        return rollouts * settings.batch_size / (perf_counter() - started)
