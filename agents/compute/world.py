"""A game's state as nodes of a graph: variables that range over slots, and tables indexed by them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from math import prod
from typing import Any

import numpy as np

from ..games.spec import SCENE, GameSpec
from .graph import Graph, Kind, Node, TooLarge, joint_shape

MAX_AXES = 16
Type = frozenset[str]
"""A set of categories, or `SCENE` alone."""
SCENE_TYPE: Type = frozenset({SCENE})


@dataclass(frozen=True)
class Variable:
    """Stands for every slot of its type at once. With a single slot, or as the scene, it needs no axis."""

    type: Type
    slots: tuple[int, ...]
    axis: int | None

    def spread(self, per_slot: Iterable[int]) -> np.ndarray:
        return np.array(list(per_slot)).reshape(() if self.axis is None else (-1, *(1,) * self.axis))

    @property
    def slot_numbers(self) -> np.ndarray:
        return self.spread(self.slots)


@dataclass(frozen=True)
class Table:
    """A predicate's value for each binding of `variables`; zero where an object is absent."""

    node: Node
    variables: tuple[Variable, ...]


def state_blocks(objects: Any, scene: Any) -> list[Any]:
    """The graph's input [batch, rows] in blocks, from objects [batch, slots, columns] and scene [batch, columns].

    The last two rows are all zeros and all ones.
    """
    zeros = scene[:, :1] * 0
    return [objects.reshape(len(objects), -1), scene, zeros, zeros + 1]


class World:
    def __init__(self, spec: GameSpec) -> None:
        self.spec = spec
        self.graph = Graph()
        self._scene_row = len(spec.slot_categories) * len(spec.columns)
        self._zero_row = self._scene_row + len(spec.scene_columns)
        self.state = self.graph.input("state", shape=(self._zero_row + 2,))
        self._bound: dict[tuple[Table, tuple[Variable, ...]], Node] = {}

    def variables(self, types: Iterable[Type], first_axis: int = 0) -> tuple[Variable, ...]:
        found, axis = [], first_axis
        for type_ in types:
            slots = self.spec.slots(type_)
            found.append(Variable(type_, slots, axis if len(slots) > 1 else None))
            if (axis := axis + (len(slots) > 1)) > MAX_AXES:
                raise TooLarge(f"it binds more than {MAX_AXES} objects at once")
        return tuple(found)

    def column(self, variable: Variable, name: str) -> Node:
        columns = self.spec.columns
        return self.graph.take(self.state, variable.slot_numbers * len(columns) + columns.index(name))

    def scene_column(self, name: str) -> Node:
        return self.graph.take(self.state, np.array(self._scene_row + self.spec.scene_columns.index(name)))

    def flag(self, number: Node) -> Node:
        return self.graph.apply("flag", Kind.CRISP, number)

    def mask(self, truths: np.ndarray | bool) -> Node:
        """Truths that are the same in every state."""
        return self.flag(self.graph.take(self.state, self._zero_row + np.array(truths, int)))

    def present(self, variables: Iterable[Variable]) -> Node:
        flags = [self.flag(self.column(variable, "present")) for variable in variables if variable.slots]
        return self.graph.combine("multiply", flags) if flags else self.mask(True)

    def same(self, a: Variable, b: Variable) -> Node:
        return self.mask(a.slot_numbers == b.slot_numbers)

    def bind(self, table: Table, arguments: Sequence[Variable]) -> Node:
        """The table's entries for other variables; zero for an object that the table does not cover."""
        if (key := (table, tuple(arguments))) not in self._bound:
            self._bound[key] = table.node if key[1] == table.variables else self._entries(*key)
        return self._bound[key]

    def _entries(self, table: Table, arguments: Sequence[Variable]) -> Node:
        pairs = [(own, given) for own, given in zip(table.variables, arguments, strict=True) if own.slots]
        self.graph.reserve(joint_shape([(), *(given.slot_numbers.shape for _, given in pairs)]))
        index, covered = np.array(0), [np.array(True)]
        for own, given in pairs:
            places = given.spread(own.slots.index(slot) if slot in own.slots else -1 for slot in given.slots)
            stride = prod(table.node.shape[len(table.node.shape) - own.axis :]) if own.axis else 1
            index = index + np.maximum(places, 0) * stride
            covered.append(places >= 0)
        entries, valid = self.graph.take(table.node, index), reduce(np.logical_and, covered)
        return entries if valid.all() else self.graph.combine("multiply", [entries, self.mask(valid)])
