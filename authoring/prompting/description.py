"""What the running game adds to its brief: objects, fields, ranges, layouts and real states."""

import numpy as np

from ...agents.files import Record
from ...agents.games.registry import Setup
from ...agents.games.spec import Category, GameSpec
from ...eval.evidence.narration import PRESENT, VX, VY, Narrator
from ...eval.samples import sample_states


class CategoryDescription(Record):
    name: str
    slots: int
    description: str
    fields: dict[str, str]
    ranges: str


class GameDescription(Record):
    name: str
    width: int
    height: int
    controlled: str
    actions: list[str]
    changes: list[str]
    categories: list[CategoryDescription]
    scene_fields: dict[str, str]
    layouts: dict[int, list[str]]
    states: list[list[str]]
    bounds: tuple[tuple[float, float], tuple[float, float]] | None = None
    """Of a declared game, which has no screen to speak of."""


def describe(setup: Setup, spec: GameSpec) -> GameDescription:
    """`spec` is the setup's, with whatever is to stay hidden."""
    narrator, states = Narrator(spec), sample_states(setup, spec.hidden)
    objects, scene = states["objects"], states["scene"]
    shown = (0, int(objects[:, narrator.others, PRESENT].sum(1).argmax()), len(scene) - 1)
    if spec.generic:
        # Its pauses are not known, and a state in one of them shows little.
        moving = objects[:, narrator.others][:, :, [VX, VY]].any(2).sum(1)
        shown = [int(third[moving[third].argmax()]) for third in np.array_split(np.arange(len(scene)), 3)]
    return GameDescription(
        name=spec.name,
        width=spec.size[0],
        height=spec.size[1],
        controlled=spec.controlled,
        actions=spec.visible(spec.actions),
        changes=[spec.modifications[name] for name in setup.modifications],
        categories=[_category(spec, each, objects) for each in spec.categories if each.name not in spec.hidden],
        scene_fields={name: spec.scene_fields[name] for name in spec.visible(spec.scene_fields)},
        layouts=_layouts(setup, narrator) if narrator.fixed else {},
        states=[_state(narrator, objects[at], scene[at]) for at in shown],
        bounds=spec.bounds,
    )


def _state(narrator: Narrator, objects: np.ndarray, scene: np.ndarray) -> list[str]:
    status = [] if narrator.spec.generic else [f"Scene {narrator.status(objects, scene)}"]
    return [*status, *narrator.absolute(objects)]


def _category(spec: GameSpec, category: Category, objects: np.ndarray) -> CategoryDescription:
    rows = objects[:, spec.slots([category.name])].reshape(-1, len(spec.columns))
    rows = rows[rows[:, PRESENT] > 0]
    names = (
        () if category.fixed or not len(rows) else ("value",) if category.gauge else ("x", "y", "w", "h", "vx", "vy")
    )
    if (spec.declared or spec.generic) and len(rows):
        names = (*names, *spec.visible(category.fields))
    digits = 4 if spec.declared else 2
    spans = {name: np.unique(rows[:, spec.columns.index(name)].round(digits))[[0, -1]] for name in names}
    return CategoryDescription(
        name=category.name,
        slots=category.slots,
        description=category.description,
        fields={
            name: "(a truth) " * (name in spec.truths) + category.fields[name] for name in spec.visible(category.fields)
        },
        ranges=", ".join(f"{name} {low:g}" + f" to {high:g}" * bool(high > low) for name, (low, high) in spans.items()),
    )


def _layouts(setup: Setup, narrator: Narrator) -> dict[int, list[str]]:
    """Random play never leaves the first level, but a modification may start on another."""
    others = [] if setup.modifications else [Setup(game=setup.game, mods=(name,)) for name in setup.spec.modifications]
    starts = [sample_states(each, count=1) for each in (*others, setup)]
    found = {int(narrator.levels(start["scene"])[0]): narrator.layout(start["objects"][0]) for start in starts}
    return dict(sorted(found.items()))
