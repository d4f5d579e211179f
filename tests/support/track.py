"""An environment unlike Atari: tiny units, rewards that are not whole, actions from 1, no idle action, no time limit.

A runner on a track of nine places gets 0.5 for reaching the flag, which ends the game, and pays 0.01 for other steps.
"""

import gymnasium as gym
import numpy as np

from blendsmith.agents import declare
from blendsmith.agents.policy.model import Policy, PolicyMeta

TOWARD = "left(X) :- behind(R, F).\nright(X) :- not behind(R, F).\n"
BEHIND = 'def behind(runner: Runner, flag: Flag):\n    "It is to the left."\n    return flag.x < runner.x + SHIFT\n'


class Track(gym.Env):
    action_space, observation_space = gym.spaces.Discrete(2, start=1), gym.spaces.Discrete(9)

    def __init__(self, render_mode=None):
        self.render_mode = render_mode

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.place, self.flag = self.np_random.choice(9, 2, replace=False)
        return self.place, {}

    def step(self, action):
        self.place = np.clip(self.place + {1: -1, 2: 1}[action], 0, 8)
        return self.place, 0.5 if self.place == self.flag else -0.01, self.place == self.flag, False, {"own": 1}

    def render(self):
        return np.tile(255 * (np.arange(9) == self.place).astype(np.uint8)[None, :, None], (3, 1, 3))


def track(step=0.001, start=5.0, name="track", **changes):
    """Declares it, with places that are `step` apart."""
    arguments = {
        "env": Track,
        "actions": ["left", "right"],
        "objects": ["Runner", "Flag"],
        "see": lambda place, env: {"Runner": {"x": start + step * place}, "Flag": {"x": start + step * env.flag}},
        "x_range": (start, start + 8 * step),
        "brief": "Reach the flag.",
        "max_steps": 30,
    }
    return declare(name, **arguments | changes)


def policy(rules=TOWARD, shift=0.0):
    meta = PolicyMeta(format_version=1, game="track")
    return Policy(meta=meta, rules=rules, valuations=f"SHIFT = {shift}\n{BEHIND}")
