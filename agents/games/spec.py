"""All that the product knows about a game.

An observation is a dict of arrays:

    objects   float32 [slots, len(spec.columns)]    the row of an empty slot is all zeros
    scene     float32 [len(spec.scene_columns)]
    pixels    uint8   [4, 84, 84]                   only when asked for; the newest frame is last
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..errors import unknown

Observation = dict[str, np.ndarray]

COMMON_COLUMNS = ("present", "x", "y", "w", "h", "dx", "dy", "vx", "vy", "facing", "value")
COMMON_SCENE_COLUMNS = ("last_action", "step", "lives")
PIXELS_SHAPE = (4, 84, 84)
SCENE = "Scene"
"""Stands where a category's name would."""

Score = int | float
OwnSkills = Mapping[str, tuple[str, ...]]
"""Skills that a user's brief defines: the names of the actions, categories and fields that belong to each."""


def stack(observations: Sequence[Observation]) -> Observation:
    return {key: np.array([observation[key] for observation in observations]) for key in observations[0]}


def as_score(points: float) -> Score:
    """A whole number is an int, and so is written without a fraction."""
    return int(points) if float(points).is_integer() else float(points)


@dataclass(frozen=True)
class Category:
    """A kind of object, of which up to `slots` are there at once."""

    name: str
    slots: int = 1
    description: str = ""
    fields: Mapping[str, str] = field(default_factory=dict)
    """Name and meaning of each field that this category has beyond the common ones."""
    fixed: bool = False
    """Scenery: it stays in one place throughout a level."""
    harmful: bool = False
    """Touching it can cost a life."""
    gauge: bool = False
    """A display rather than a thing in the world: only its `value` means anything."""


@dataclass(frozen=True)
class Skill:
    """What leaves a game's description when the skill is omitted."""

    actions: tuple[str, ...]
    words: tuple[str, ...]
    """Lower-case word stems that would give the skill away."""
    categories: tuple[str, ...] = ()
    fields: tuple[str, ...] = ()


@dataclass(frozen=True)
class GameSpec:
    name: str
    actions: tuple[str, ...]
    """The first one is played when no rule fires. On Atari it does nothing."""
    categories: tuple[Category, ...]
    controlled: str
    """The category whose first slot is the object that the actions move."""
    size: tuple[int, int]
    """Width and height of the screen."""
    scene_fields: Mapping[str, str] = field(default_factory=dict)
    """Name and meaning of each scene field beyond the common ones."""
    truths: frozenset[str] = frozenset()
    """The added fields that are 0 or 1, and so count as truths. The others are numbers."""
    skills: Mapping[str, Skill] = field(default_factory=dict)
    modifications: Mapping[str, str] = field(default_factory=dict)
    """Name and effect of each modification."""
    variants: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Named sets of modifications."""
    hidden: frozenset[str] = frozenset()
    """Actions, categories and fields of omitted skills. They keep their places in the arrays."""
    bounds: tuple[tuple[float, float], tuple[float, float]] | None = None
    """Of a declared game: the ranges of x and y, in its own units, that the screen stands for."""
    brief: str | None = None
    """Of a declared game: the text that came with it."""
    generic: bool = False
    """An Atari game of which only the objects are known: not its levels, nor what is harmful."""

    @property
    def declared(self) -> bool:
        """A user's own environment, of which nothing that goes for Atari may be assumed."""
        return self.bounds is not None

    @cached_property
    def unit(self) -> float:
        """The length, in the game's own units, that a pixel of the screen stands for."""
        return max(high - low for low, high in self.bounds) / max(self.size) if self.bounds else 1

    def on_screen(self, objects: np.ndarray) -> np.ndarray:
        """Objects [..., columns] with their places, sizes and motion in pixels of the screen."""
        if self.bounds is None:
            return objects
        (left, right), (top, bottom) = self.bounds
        scaled = objects.copy()
        scaled[..., 1:3] -= objects[..., :1] * (left, top)
        scaled[..., 1:9] *= (self.size[0] / (right - left), self.size[1] / (bottom - top)) * 4
        return scaled

    @cached_property
    def added_columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for category in self.categories for name in category.fields))

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return (*COMMON_COLUMNS, *self.added_columns)

    @cached_property
    def scene_columns(self) -> tuple[str, ...]:
        return (*COMMON_SCENE_COLUMNS, *self.scene_fields)

    @cached_property
    def slot_categories(self) -> tuple[Category, ...]:
        return tuple(category for category in self.categories for _ in range(category.slots))

    @cached_property
    def controlled_slot(self) -> int:
        return self.slots([self.controlled])[0]

    def slots(self, categories: Iterable[str]) -> tuple[int, ...]:
        wanted = set(categories)
        return tuple(slot for slot, category in enumerate(self.slot_categories) if category.name in wanted)

    def visible(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if name not in self.hidden]

    @cached_property
    def hideable(self) -> tuple[str, ...]:
        """What can belong to a skill: all but the first action and the controlled category."""
        categories = (category.name for category in self.categories if category.name != self.controlled)
        return (*self.actions[1:], *categories, *self.added_columns, *self.scene_fields)

    def with_skills(self, own: OwnSkills) -> "GameSpec":
        """The same game with these skills too. One takes the place of the game's skill of that name."""
        skills, categories = dict(self.skills), {category.name for category in self.categories}
        for skill, names in own.items():
            if strange := [name for name in names if name not in self.hideable]:
                raise unknown("action, object or field to hide", strange[0], self.hideable)
            actions = tuple(name for name in names if name in self.actions)
            objects = tuple(name for name in names if name in categories)
            fields = tuple(name for name in names if name not in (*actions, *objects))
            words = (skill, *(name.lower() for name in objects), *(f"`{name}`" for name in (*actions, *fields)))
            skills[skill] = Skill(actions, words, objects, fields)
        return replace(self, skills=skills)

    def without(self, skills: Iterable[str]) -> "GameSpec":
        """The same game, with all that belongs to `skills` hidden."""
        hidden = set(self.hidden)
        for name in skills:
            if name not in self.skills:
                raise unknown(f"{self.name} skill", name, self.skills)
            skill = self.skills[name]
            hidden.update(skill.actions, skill.categories, skill.fields)
        return replace(self, hidden=frozenset(hidden))
