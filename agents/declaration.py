"""Declaring a Gymnasium environment as a game."""

import keyword
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import closing
from math import isfinite
from pathlib import Path

import gymnasium as gym

from .errors import InputError, suggestion
from .files import read_text
from .games.declared import Declaration, DeclaredEnv, See
from .games.makers import maker
from .games.plugins import describe_failure
from .games.registry import Setup, packed, register
from .games.spec import COMMON_COLUMNS, COMMON_SCENE_COLUMNS, SCENE, Category, GameSpec, Skill
from .rules.analysis import BLENDING
from .valuations.values import OBJECT_FIELDS

MAX_STEPS = 10_000
_LONG_SIDE, _SHORTEST_SIDE = 160, 40
"""Of the screen that a game's world is mapped to, in pixels."""
_LOWER = (r"[a-z][a-z0-9_]*", "lower-case letters, digits and _, with a letter first")
_UPPER = (r"[A-Z][A-Za-z0-9_]*", "letters, digits and _, with a capital first")
_GAME = (r"[A-Za-z][A-Za-z0-9_-]*", "letters, digits, - and _, with a letter first")


def declare(
    name: str,
    env: str | gym.Env | Callable[[], gym.Env],
    *,
    actions: Sequence[str],
    objects: Sequence[str | Category],
    see: See,
    x_range: tuple[float, float],
    y_range: tuple[float, float] | None = None,
    scene: Mapping[str, str] | None = None,
    truths: Collection[str] = (),
    brief: str | Path | None = None,
    skills: Mapping[str, Sequence[str] | Skill] | None = None,
    max_steps: int | None = None,
) -> Setup:
    """Make an environment with discrete actions a game called `name`. Declaring a name again replaces its game.

    `env` is a Gymnasium id, a function that makes the environment, or an environment to copy. `actions` names its
    actions in order, and the first is played when no rule fires. The first of `objects` is the one that they control.
    `see(observation, env)` returns each category's object, or list of objects, as dictionaries of fields, and the
    scene's fields under "Scene". The ranges are those in which objects usually are, in their own units.
    """
    try:
        _check_names("game", [name], _GAME)
        categories = tuple(Category(each) if isinstance(each, str) else each for each in _listed("objects", objects))
        _check_categories(categories)
        x_range = _range("x_range", x_range)
        reach = (x_range[1] - x_range[0]) / 8
        bounds = (x_range, (-reach, reach) if y_range is None else _range("y_range", y_range))
        extents = [high - low for low, high in bounds]
        width, height = (max(round(_LONG_SIDE * extent / max(extents)), _SHORTEST_SIDE) for extent in extents)
        spec = GameSpec(
            name=name,
            actions=_listed("actions", actions),
            categories=categories,
            controlled=categories[0].name,
            size=(width, height),
            bounds=bounds,
            scene_fields=_fields("scene", scene or {}, (*COMMON_SCENE_COLUMNS, "all")),
            truths=frozenset([truths] if isinstance(truths, str) else truths),
            skills={skill: _skill(skill, given) for skill, given in (skills or {}).items()},
            brief=read_text(brief) if isinstance(brief, Path) else brief,
        )
        _check_spec(spec)
        if max_steps is not None and max_steps < 1:
            raise InputError(f"max_steps is at least 1, not {max_steps}.")
        make = maker(env)
        with closing(DeclaredEnv(Declaration(spec, make, see, MAX_STEPS))) as trial:
            _try_out(trial, len(spec.actions))
            own_limit = trial.inner.spec and trial.inner.spec.max_episode_steps
        declaration = Declaration(spec, make, see, max_steps or own_limit or MAX_STEPS)
        packed(declaration)
        register(declaration)
    except Exception as error:
        cause = describe_failure(error).removeprefix(f"In the game {name}: ")
        raise InputError(f"Cannot declare {name}: {cause}") from (None if isinstance(error, InputError) else error)
    return Setup(game=name)


def _listed(what: str, values: Iterable) -> tuple:
    if isinstance(values, str | Mapping) or not (listed := tuple(values)):
        raise InputError(f"{what} must be a list with at least one entry, not {values!r:.60}.")
    return listed


def _check_names(kind: str, names: Iterable[str], form: tuple[str, str], taken: Collection[str] = ()) -> None:
    for name, times in Counter(names).items():
        if not isinstance(name, str) or not re.fullmatch(form[0], name):
            raise InputError(f"The {kind} name {name!r} must consist of {form[1]}.")
        if name in taken:
            raise InputError(f"The {kind} name {name!r} already means something else. Choose another.")
        if times > 1:
            raise InputError(f"The {kind} name {name!r} is given {times} times.")


def _fields(owner: str, fields: Mapping[str, str], taken: Collection[str]) -> dict[str, str]:
    if not isinstance(fields, Mapping) or not all(isinstance(meaning, str) for meaning in fields.values()):
        raise InputError(f"The fields of {owner} must be a dictionary of names and meanings, not {fields!r:.60}.")
    _check_names(f"{owner} field", list(fields), _LOWER, [*taken, *keyword.kwlist])
    return dict(fields)


def _check_categories(categories: Sequence[Category]) -> None:
    for category in categories:
        if not isinstance(category, Category):
            raise InputError(f"Each of the objects must be a name or a Category, not {category!r:.60}.")
        if not isinstance(category.slots, int) or category.slots < 1:
            raise InputError(f"slots of {category.name} must be a whole number from 1, not {category.slots!r:.60}.")
        _fields(category.name, category.fields, (*COMMON_COLUMNS, *OBJECT_FIELDS))
    _check_names("category", [category.name for category in categories], _UPPER, [SCENE, *keyword.kwlist])


def _range(what: str, given: tuple[float, float]) -> tuple[float, float]:
    try:
        low, high = map(float, given)
        if low < high and isfinite(high - low):
            return low, high
    except (TypeError, ValueError):
        pass
    raise InputError(f"{what} must be two finite numbers, the lower one first, not {given!r:.60}.")


def _skill(name: str, given: Sequence[str] | Skill) -> Skill:
    return given if isinstance(given, Skill) else Skill(_listed(f"The actions of {name}", given), words=(name,))


def _check_spec(spec: GameSpec) -> None:
    _check_names("action", spec.actions, _LOWER, ["not", *BLENDING, *(f"{side}_agent" for side in BLENDING)])
    _check_names("skill", list(spec.skills), _LOWER)
    own = spec.added_columns
    _check_known("truths", spec.truths, own)
    for name, skill in spec.skills.items():
        if spec.actions[0] in skill.actions:
            raise InputError(f"The skill {name} cannot hold {spec.actions[0]}, which is played when no rule fires.")
        _check_known(f"the actions of {name}", skill.actions, spec.actions)
        _check_known(f"the categories of {name}", skill.categories, [each.name for each in spec.categories[1:]])
        _check_known(f"the fields of {name}", skill.fields, [*own, *spec.scene_fields])


def _check_known(where: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise InputError(f"{name!r} in {where} is not declared. {suggestion(name, known)}")


def _try_out(env: DeclaredEnv, actions: int) -> None:
    """Most mistakes in `see` then show at once, and not in a worker."""
    env.reset(seed=0)
    for action in range(actions):
        if any(env.step(action)[2:4]):
            env.reset()
