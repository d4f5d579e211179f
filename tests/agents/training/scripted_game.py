"""A game whose course is fixed by its first seed, so that all that is computed from it can be checked by hand.

Step t gives t points. With an even seed, steps 2 and 4 each cost a life, and the second ends the game. With an odd
seed, time runs out after step 3. Every frame has a grey level of its own.
"""

import numpy as np
from gymnasium import spaces
from support.toy import SPEC, one_state

UNEVENTFUL = {"level_cleared": False, "in_play": True, "action": 0}


class ScriptedGame:
    """It is its own `Setup`."""

    spec = SPEC
    action_space = spaces.Discrete(len(SPEC.actions))

    def __init__(self, pixels=False):
        self.pixels, self.frame, self.t, self.stack = pixels, 0, 0, [0] * 4
        self.observation_space = spaces.Dict(
            {name: spaces.Box(0, 255, array.shape, array.dtype) for name, array in self.observe()[0].items()}
        )

    def make(self, pixels):
        return ScriptedGame(pixels)

    def reset(self, seed=None):
        if seed is not None:
            self.mortal, self.frame = seed % 2 == 0, 100 * (seed % 2)
        self.t, self.frame = 0, self.frame + 1
        self.stack = [self.frame] * 4
        return self.observe()

    def step(self, action):
        if SPEC.actions[action] == "upright" and self.t == 0 and not self.pixels:
            raise RuntimeError("the joystick broke")
        self.t, self.frame = self.t + 1, self.frame + 1
        self.stack = [*self.stack[1:], self.frame]
        observation, info = self.observe(life_lost=self.mortal and self.t % 2 == 0)
        return observation, self.t, self.mortal and self.t == 4, not self.mortal and self.t == 3, info

    def observe(self, life_lost=False):
        state = one_state(("Player", {"x": self.t}), step=self.t)
        observation = {name: array[0].astype(np.float32) for name, array in state.items()}
        if self.pixels:
            observation["pixels"] = np.tile(np.array(self.stack, np.uint8)[:, None, None], (84, 84))
        score = self.t * (self.t + 1) // 2
        return observation, {"score": score, "life_lost": life_lost} | UNEVENTFUL
