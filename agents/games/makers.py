"""Making a user's environment anew, in any process."""

from collections.abc import Callable
from contextlib import closing
from copy import deepcopy
from dataclasses import replace
from functools import partial

import gymnasium as gym
from gymnasium.envs.registration import EnvSpec, load_env_creator


def maker(env: str | gym.Env | Callable[[], gym.Env]) -> Callable[[bool], gym.Env]:
    """From an id, an environment to copy or a function. The result is told whether frames are wanted."""
    if isinstance(env, gym.Env):
        original = deepcopy(env)
        return lambda _: deepcopy(original)
    if not isinstance(env, str):
        return lambda _: env()
    with closing(gym.make(env, disable_env_checker=True)) as made:
        entry, renders = made.spec, "rgb_array" in made.metadata.get("render_modes", ())
    assert entry is not None
    # A worker knows nothing of what was registered here, so it is handed the class itself.
    creator = load_env_creator(entry.entry_point) if isinstance(entry.entry_point, str) else entry.entry_point
    return partial(_make_registered, replace(entry, entry_point=creator), renders)


def _make_registered(entry: EnvSpec, renders: bool, frames: bool) -> gym.Env:
    return gym.make(entry, render_mode="rgb_array") if frames and renders else gym.make(entry)
