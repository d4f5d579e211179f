"""A user's Gymnasium environment, seen through the objects that they declared."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import isfinite
from typing import Any

import gymnasium as gym
import numpy as np
from PIL import Image

from ..errors import InputError, suggestion
from .motion import Box, Tracker
from .observations import LARGEST, FrameStack, observation_space
from .schematic import schematic
from .spec import SCENE, Category, GameSpec, Observation, as_score

GIVEN_FIELDS = ("x", "y", "w", "h", "facing", "value")
"""The common fields that a user may give. The others follow from them."""

See = Callable[[Any, Any], Mapping[str, Any]]
"""From an observation and the unwrapped environment to the fields of the objects, by category."""


@dataclass(frozen=True, eq=False)
class Declaration:
    spec: GameSpec
    make: Callable[[bool], gym.Env]
    """It is told whether frames are wanted."""
    see: See
    max_steps: int


class DeclaredEnv(gym.Env[Any, Any]):
    """Observations and `info` are those of every game. `info` also has `terminated`, and the environment's own keys."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 15}  # noqa: RUF012
    render_mode = "rgb_array"
    noops = 0

    def __init__(self, declaration: Declaration, pixels: bool = False) -> None:
        self._declaration, self._spec = declaration, declaration.spec
        spec, self.rom = declaration.spec, declaration.spec.name
        self.inner = declaration.make(pixels)
        self._first_action = _first_action(spec, self.inner)
        if pixels and self.inner.render_mode != "rgb_array":
            raise InputError(
                f"{spec.name} has no pixels, since its environment does not render with render_mode='rgb_array'. "
                "Let the network see objects (`--neural objects`), or declare an environment that renders."
            )
        # One step on a small grid is a long way, so only a jump over half the world makes an object a new one.
        self._tracker = Tracker(spec, teleport=max(spec.size) * spec.unit / 2)
        self._stack = FrameStack() if pixels else None
        self._categories = {category.name: (category, spec.slots([category.name])) for category in spec.categories}
        self._added = spec.added_columns
        self.observation_space = observation_space(spec, pixels)
        self.action_space = gym.spaces.Discrete(len(spec.actions))

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, dict]:
        super().reset(seed=seed)
        raw, info = self.inner.reset(seed=seed, options=options)
        self._tracker.forget()
        self._steps, self._score, self._lives = 0, 0.0, 0.0
        return self._observe(raw, info, 0, terminated=False)

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict]:
        if not 0 <= action < len(self._spec.actions):
            raise ValueError(f"An action is a number from 0 to {len(self._spec.actions) - 1}, not {action}.")
        raw, reward, terminated, truncated, info = self.inner.step(self._first_action + int(action))
        points, terminated = self._number(reward, "the reward"), bool(terminated)
        self._steps += 1
        self._score += points
        observation, info = self._observe(raw, info, int(action), terminated)
        out_of_time = bool(truncated) or self._steps >= self._declaration.max_steps
        return observation, points, terminated, out_of_time and not terminated, info

    def render(self) -> np.ndarray:
        """The environment's own frame where it renders, and else a drawing of the objects."""
        if self.inner.render_mode != "rgb_array":
            return schematic(self._spec, self._tracker.objects)
        return np.asarray(self.inner.render(), np.uint8)

    def close(self) -> None:
        self.inner.close()

    def _observe(self, raw: Any, info: dict, action: int, terminated: bool) -> tuple[Observation, dict]:
        seen = self._declaration.see(raw, self.inner.unwrapped)
        if not isinstance(seen, Mapping):
            example = f"{{{self._spec.controlled!r}: {{'x': 0, 'y': 0}}}}"
            raise self._fault(f"`see` must return a dictionary such as {example}, not a {type(seen).__name__}.")
        scene = self._fields(SCENE, seen.get(SCENE, {}), ("lives",), self._spec.scene_fields)
        lives = scene.get("lives", 0.0)
        life_lost, self._lives = lives < self._lives, lives
        if life_lost:
            self._tracker.forget()
        self._tracker.update(self._boxes(seen))
        observation: Observation = {
            "objects": self._tracker.objects.copy(),
            "scene": np.array((action, self._steps, lives, *map(scene.get, self._spec.scene_fields)), np.float32),
        }
        if self._stack:
            observation["pixels"] = self._stack.push(Image.fromarray(self.render()).convert("L"), not self._steps)
        ours = {"score": as_score(self._score), "life_lost": life_lost, "level_cleared": False, "in_play": True}
        return observation, {**info, **ours, "action": action, "terminated": terminated}

    def _boxes(self, seen: Mapping[str, Any]) -> dict[int, Box]:
        boxes = {}
        for name, given in seen.items():
            if name == SCENE:
                continue
            if name not in self._categories:
                raise self._fault(
                    f"`see` gave {name!r}, which is no category. {suggestion(str(name), self._categories)}"
                )
            category, slots = self._categories[name]
            things = given if isinstance(given, list | tuple) else [given]
            if len(things) > len(slots):
                raise self._fault(f"`see` gave {len(things)} of {name}, which has slots={len(slots)}. Declare more.")
            pairs = zip(slots, things, strict=False)
            boxes |= {slot: self._box(category, thing) for slot, thing in pairs if thing is not None}
        return boxes

    def _box(self, category: Category, thing: Any) -> Box:
        fields = self._fields(category.name, thing, GIVEN_FIELDS, category.fields)
        x, y, w, h, *others = (fields.get(name, 0.0) for name in (*GIVEN_FIELDS, *self._added))
        return x - w / 2, y - h / 2, w, h, *others

    def _fields(self, owner: str, given: Any, optional: Sequence[str], own: Mapping[str, str]) -> dict[str, float]:
        if not isinstance(given, Mapping):
            raise self._fault(f"`see` must give a dictionary of fields for each {owner}, not {given!r:.60}.")
        for name in given:
            if name not in own and name not in optional:
                known = suggestion(str(name), [*optional, *own])
                raise self._fault(f"`see` gave {owner} the field {name!r}, which is not declared. {known}")
        if missing := [name for name in own if name not in given]:
            raise self._fault(f"`see` gave {owner} no {missing[0]!r}, which is declared.")
        return {name: self._number(value, f"{owner}.{name}") for name, value in given.items()}

    def _number(self, value: Any, what: str) -> float:
        try:
            if isfinite(value) and abs(number := float(value)) <= LARGEST:
                return number
        except (TypeError, OverflowError):
            pass
        raise self._fault(f"{what} must be a finite number, not {value!r:.60}.")

    def _fault(self, message: str) -> InputError:
        return InputError(f"In the game {self._spec.name}: {message}")


def _first_action(spec: GameSpec, env: object) -> int:
    if not isinstance(env, gym.Env):
        raise InputError(f"The environment of {spec.name} must be a gymnasium.Env, not a {type(env).__name__}.")
    if not isinstance(space := getattr(env, "action_space", None), gym.spaces.Discrete):
        raise InputError(f"The action space of {spec.name} is {space}, and only a Discrete one can be played.")
    if space.n != len(spec.actions):
        raise InputError(f"The environment of {spec.name} has {space.n} actions, but {len(spec.actions)} are named.")
    return int(space.start)
