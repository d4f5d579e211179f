"""A small game that exists only as a spec, with random states, and its objects as plain Python values."""

from types import SimpleNamespace

import numpy as np

from blendsmith.agents.games.spec import Category, GameSpec, Skill
from blendsmith.agents.policy.program import Program
from blendsmith.agents.problems import PolicyError

SPEC = GameSpec(
    name="toy",
    actions=("noop", "fire", "up", "right", "left", "upright"),
    size=(20, 20),
    controlled="Player",
    categories=(
        Category("Player", 1, "", {"climbing": "", "floor": ""}),
        Category("Enemy", 3, ""),
        Category("Coin", 2, ""),
        Category("Arrow", 1, ""),
    ),
    scene_fields={"level": ""},
    truths=frozenset({"climbing"}),
    skills={"archery": Skill(("fire",), ("arrow",), ("Arrow",), ("climbing",))},
)


def random_states(seed, count=12, whole_numbers=True):
    rng = np.random.default_rng(seed)
    shape = (count, len(SPEC.slot_categories), len(SPEC.columns))
    objects = rng.integers(-6, 7, shape) / 2 if whole_numbers else rng.uniform(-3, 3, shape)
    objects[..., SPEC.columns.index("climbing")] = rng.integers(0, 2, shape[:2])
    objects[..., 0] = 1
    objects *= rng.random((*shape[:2], 1)) < 0.75
    return {"objects": objects, "scene": rng.integers(0, 4, (count, len(SPEC.scene_columns))).astype(float)}


def one_state(*things, **scene):
    """Each thing is (category, {column: value})."""
    objects = np.zeros((1, len(SPEC.slot_categories), len(SPEC.columns)))
    for category, fields in things:
        slot = next(slot for slot in SPEC.slots([category]) if not objects[0, slot, 0])
        objects[0, slot] = [{"present": 1, **fields}.get(name, 0) for name in SPEC.columns]
    return {"objects": objects, "scene": np.array([[scene.get(name, 0) for name in SPEC.scene_columns]], float)}


class Thing:
    def __init__(self, slot, row):
        self.slot, self.category = slot, SPEC.slot_categories[slot].name
        vars(self).update(zip(SPEC.columns, row.tolist(), strict=True))
        self.left, self.right = self.x - self.w / 2, self.x + self.w / 2
        self.top, self.bottom = self.y - self.h / 2, self.y + self.h / 2


def python_scene(states, index):
    things = [Thing(slot, row) for slot, row in enumerate(states["objects"][index]) if row[0]]
    scene = SimpleNamespace(**dict(zip(SPEC.scene_columns, states["scene"][index].tolist(), strict=True)))
    scene.last_action, scene.things = SPEC.actions[int(scene.last_action)], things
    scene.all = lambda categories: [thing for thing in things if thing.category in categories]
    return scene


def problems_of(rules, valuations, spec=SPEC):
    try:
        Program(spec, rules, valuations)
    except PolicyError as error:
        return error.problems
    return []
