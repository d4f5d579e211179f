"""A state's objects as a vector for a network: the nearest few of each category, as seen from the player."""

import numpy as np

from ..games.spec import COMMON_COLUMNS, GameSpec, Observation

NEAREST = 3
NEAR = 12.0
"""In pixels: the range over which offsets are resolved finely."""
_ABSENT = 1e4
"""Further than anything on a screen."""
_PRESENT, _X, _Y, _W, _H, _DX, _DY, _VX, _VY, _FACING, _VALUE = range(len(COMMON_COLUMNS))


def _squash(number: np.ndarray) -> np.ndarray:
    """For numbers of unknown scale: flags stay near 1, and thousands stay under 10."""
    return np.copysign(np.log1p(np.abs(number)), number)


class ObjectFeatures:
    """Slots are sorted by distance, so the features do not depend on which slot an object is in."""

    def __init__(self, spec: GameSpec) -> None:
        self._player, self._on_screen = spec.controlled_slot, spec.on_screen
        self._half_screen = np.array(spec.size, np.float32) / 2
        self._actions = np.eye(len(spec.actions), dtype=np.float32)
        self._last_action = spec.scene_columns.index("last_action")
        # The step count is left out: it says nothing about the situation, and grows beyond what training has seen.
        self._scene = [n for n, name in enumerate(spec.scene_columns) if name not in ("last_action", "step")]
        added = spec.slot_categories[self._player].fields
        self._player_fields = [_DX, _DY, _VX, _VY, _VALUE, *map(spec.columns.index, added)]
        gauges = [category for category in spec.categories if category.gauge]
        self._gauges = np.array([[own is gauge for gauge in gauges] for own in spec.slot_categories], np.float32)

        slots, groups, ranks, moving, fields = [], [], [], [], []
        for group, category in enumerate(spec.categories):
            members = [] if category.gauge else [s for s in spec.slots([category.name]) if s != self._player]
            motion = () if category.fixed else ("vx", "vy")
            for rank in range(min(NEAREST, len(members))):
                names = (*motion, "value", *category.fields)
                fields += [len(ranks) * len(spec.columns) + spec.columns.index(name) for name in names]
                moving += [] if category.fixed else [len(ranks)]
                ranks.append(len(slots) + rank)
            slots += members
            groups += [group] * len(members)
        self._slots, self._ranks, self._moving, self._fields = (
            np.array(each, int) for each in (slots, ranks, moving, fields)
        )
        self._group_offsets = 2 * _ABSENT * np.array(groups)

        blank = {
            "objects": np.zeros((1, len(spec.slot_categories), len(spec.columns)), np.float32),
            "scene": np.zeros((1, len(spec.scene_columns)), np.float32),
        }
        self.size = self(blank).shape[1]

    def __call__(self, observation: Observation) -> np.ndarray:
        """float32 [batch, size]. Those of an absent object are zero."""
        objects, scene = self._on_screen(observation["objects"]), observation["scene"]
        player = objects[:, self._player]
        place = (player[:, _X : _Y + 1] / self._half_screen - 1) * player[:, [_PRESENT]]
        parts = [
            player[:, [_PRESENT, _FACING]],
            player[:, _W : _H + 1] / NEAR,
            2 * place,
            np.sin(4 * np.pi * place),
            _squash(player[:, self._player_fields]),
            _squash(objects[:, :, _VALUE] @ self._gauges) / 2,
            _squash(scene[:, self._scene]) / 2,
            self._actions[scene[:, self._last_action].astype(int)],
            *self._surroundings(objects, player[:, None]),
        ]
        return np.concatenate(parts, axis=1, dtype=np.float32)

    def owners(self, objects: np.ndarray) -> np.ndarray:
        """[batch, size]: the slot that each feature describes, or -1 for the scene. A gauge has its first slot."""
        objects = self._on_screen(objects)
        near = self._slots[self._nearest(objects, objects[:, [self._player]])[0][1]]
        scene = [-1] * (len(self._scene) + len(self._actions))
        own = [*[self._player] * (8 + len(self._player_fields)), *self._gauges.argmax(0), *scene]
        places = [*[near] * 9, *[near[:, self._moving]] * 2, near[:, self._fields // objects.shape[2]]]
        return np.concatenate([np.tile(own, (len(objects), 1)), *places], axis=1)

    def _nearest(self, objects: np.ndarray, player: np.ndarray) -> tuple[tuple[np.ndarray, np.ndarray], np.ndarray]:
        """The index of the chosen ones among the other objects, and the distance of all the others."""
        others = objects[:, self._slots]
        # To the nearest point of each box, since the centre of a long platform can be far from one who stands on it.
        gap_x = np.maximum(np.abs(others[..., _X] - player[..., _X]) - others[..., _W] / 2, 0)
        gap_y = np.maximum(np.abs(others[..., _Y] - player[..., _Y]) - others[..., _H] / 2, 0)
        distance = np.where(others[..., _PRESENT] > 0, np.sqrt(gap_x**2 + gap_y**2), _ABSENT)
        # One sort serves all categories, because the offsets keep each within its own run of slots.
        chosen = (
            np.arange(len(objects))[:, None],
            np.argsort(distance + self._group_offsets, kind="stable")[:, self._ranks],
        )
        return chosen, distance

    def _surroundings(self, objects: np.ndarray, player: np.ndarray) -> list[np.ndarray]:
        chosen, distance = self._nearest(objects, player)
        near = objects[chosen[0], self._slots[chosen[1]]]
        present = near[..., _PRESENT]
        x, y = ((near[..., axis] - player[..., axis]) * present for axis in (_X, _Y))
        side = np.tanh(x / NEAR)
        level = present * np.exp(-np.minimum(np.abs(y) / NEAR * 2, 20))
        return [
            present,
            x / self._half_screen[0],
            y / self._half_screen[1],
            side,
            np.tanh(y / NEAR * 2),
            present * np.exp(-np.minimum(distance[chosen] / NEAR / 2, 20)),
            near[..., _W] / self._half_screen[0],
            near[..., _H] / self._half_screen[1],
            level,
            (level * side * player[..., _FACING])[:, self._moving],  # Straight ahead of the player, or behind.
            (side * near[..., _FACING])[:, self._moving],  # Heading away from the player, or toward it.
            _squash(near.reshape(len(near), -1)[:, self._fields]) / 2,
        ]
