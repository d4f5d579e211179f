"""A game without an emulator, for tests that play hundreds of games, and a scripted model to write policies for it.

The player walks a corridor and takes coins, for a point each. A rock comes from the right now and then, and costs a
life unless the player is ducking. The game has two lives and 120 steps.
"""

import numpy as np

from blendsmith.agents.games.motion import Tracker
from blendsmith.agents.games.spec import Category, GameSpec, Skill
from blendsmith.agents.policy.model import Policy, PolicyMeta
from blendsmith.authoring.llm.source import Reply

SPEC = GameSpec(
    name="corridor",
    actions=("noop", "left", "right", "down"),
    size=(100, 20),
    controlled="Player",
    categories=(
        Category("Player", 1, "You."),
        Category("Coin", 1, "A point."),
        Category("Rock", 1, "It rolls left.", harmful=True),
    ),
    skills={"ducking": Skill(("down",), ("duck",))},
    modifications={"no_rocks": "There are no rocks."},
)
BRIEF = "Take coins.\nRocks cost a life.\n[ducking] `down` ducks under a rock.\n"
STEPS, PAUSE = 120, 5


class Corridor:
    spec, rom, noops = SPEC, "corridor", 0

    def __init__(self, modifications):
        self.rocks = "no_rocks" not in modifications

    def reset(self, seed=None):
        self.rng = self.rng if seed is None else np.random.default_rng(seed)
        self.tracker, self.x, self.coin, self.rock = Tracker(SPEC), 50, self.place(), 160
        self.steps = self.score = self.pause = 0
        self.lives = 2
        return self.observe(0), {}

    def close(self):
        pass

    def place(self):
        return 2 * int(self.rng.integers(15, 36))

    def observe(self, action):
        boxes = {0: (self.x - 2, 8, 4, 4, 0, 0), 1: (self.coin - 1, 9, 2, 2, 0, 0)}
        self.tracker.update(boxes | ({2: (self.rock - 2, 8, 4, 4, 0, 0)} if self.rock < 100 else {}))
        return {"objects": self.tracker.objects.copy(), "scene": np.array([action, self.steps, self.lives], np.float32)}

    def step(self, action):
        self.steps += 1
        points, life_lost = 0, self.pause == 1
        if self.pause:
            # As on Atari, the life counter drops well after the hit.
            self.pause -= 1
            self.lives, self.rock = (self.lives - 1, 160) if life_lost else (self.lives, self.rock)
        else:
            self.x = min(max(self.x + 2 * ((action == 2) - (action == 1)), 0), 98)
            self.rock = 160 if self.rock < 0 else self.rock - 4 * self.rocks
            if points := int(self.x == self.coin):
                self.coin = self.place()
            self.pause = PAUSE * (abs(self.rock - self.x) <= 3 and action != 3)
        self.score += points
        info = {"score": self.score, "life_lost": life_lost, "level_cleared": False, "in_play": not self.pause}
        return self.observe(action), points, not self.lives, self.steps >= STEPS, info | {"action": action}


SEEK = "0.5 left(X) :- coin_left(P, C).\n0.5 right(X) :- not coin_left(P, C).\n"
DUCK = "0.9 down(X) :- close(P, R).\n"
COIN_LEFT = 'def coin_left(player: Player, coin: Coin):\n    "It is to the left."\n    return coin.x < player.x\n'
CLOSE = (
    'REACH = {}\ndef close(player: Player, rock: Rock):\n    "It is near."\n    return -4 < rock.x - player.x < REACH\n'
)


def policy(rules=SEEK, reach=10):
    meta = PolicyMeta(format_version=1, game="corridor")
    return Policy(meta=meta, rules=rules, valuations=CLOSE.format(reach) + COIN_LEFT)


def blocks(rules="", valuations=""):
    return f"```prolog\n{rules}```\n" * bool(rules) + f"```python\n{valuations}```\n" * bool(valuations)


FIRST_DRAFT = [f"Walk to the coin.\n{blocks(valuations=COIN_LEFT)}", blocks(SEEK), blocks(valuations=COIN_LEFT)]


def candidate(title, rules="", valuations="", options=""):
    return f"## Candidate: {title}\n{options}\n{blocks(rules, valuations)}\n"


DUCKING = candidate("duck", DUCK + SEEK, CLOSE.format(10))
WALKING_AWAY = candidate("walk away", "left(X).\n")


class Script:
    """A `Source` that gives its replies in turn, and keeps the prompts."""

    def __init__(self):
        self.replies, self.prompts = [], []

    def answer(self, prompt):
        if not self.replies:
            raise KeyboardInterrupt
        self.prompts.append(prompt)
        return Reply(text=self.replies.pop(0), model="script", obtained="scripted", prompt_tokens=100, reply_tokens=10)
