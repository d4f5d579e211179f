"""A graph of operations on batches of states.

The batch is every array's last dimension. Each object variable has an axis in front of it, axis 0 being the nearest,
so that broadcasting forms all bindings. Equal operations are one node, so nothing is computed twice.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from math import prod
from typing import Any

import numpy as np

from .kernel import Op, operate

MAX_NODES = 150_000
MAX_CELLS = 5_000_000
"""Numbers computed per state, over all nodes."""


class TooLarge(Exception):
    pass


class Kind(IntEnum):
    """Each kind can stand in for the later ones."""

    CRISP = 0
    GRADED = 1
    NUMBER = 2


@dataclass(frozen=True, eq=False)
class Node:
    op: str
    args: tuple["Node", ...]
    kind: Kind
    shape: tuple[int, ...]
    """Without the batch."""
    order: int
    value: Any = None

    def spans(self, axis: int) -> bool:
        return axis < len(self.shape) and self.shape[-1 - axis] > 1


def joint_shape(shapes: Iterable[tuple[int, ...]]) -> tuple[int, ...]:
    listed = list(shapes)
    rank = max(map(len, listed))
    return tuple(map(max, zip(*((1,) * (rank - len(shape)) + shape for shape in listed), strict=True)))


class Graph:
    def __init__(self) -> None:
        self._nodes: dict[Hashable, Node] = {}
        self._applied: dict[Hashable, Node] = {}
        self.cells = 0

    def node(self, op: str, args: Sequence[Node], kind: Kind, shape: tuple[int, ...], value: Any = None) -> Node:
        identity = (value.dtype.str, value.shape, value.tobytes()) if isinstance(value, np.ndarray) else value
        key = (op, tuple(args), kind, shape, type(value), identity)
        if key not in self._nodes:
            self.reserve(shape)
            self.cells += prod(shape)
            self._nodes[key] = Node(op, tuple(args), kind, shape, len(self._nodes), value)
        return self._nodes[key]

    def reserve(self, shape: tuple[int, ...]) -> None:
        if len(self._nodes) >= MAX_NODES:
            raise TooLarge(f"the policy needs more than {MAX_NODES:,} operations")
        if self.cells + prod(shape) > MAX_CELLS:
            raise TooLarge(f"the policy needs more than {MAX_CELLS:,} numbers per state; bind fewer objects at once")

    def input(self, name: str, kind: Kind = Kind.NUMBER, shape: tuple[int, ...] = ()) -> Node:
        return self.node("input", (), kind, shape, name)

    def setting(self, value: Any) -> Node:
        """An argument that is not data, such as an index or the dimensions of a reduction."""
        return self.node("constant", (), Kind.NUMBER, (), value)

    def constant(self, value: float, kind: Kind = Kind.NUMBER) -> Node:
        return self.node("constant", (), kind, (), np.array(value, bool if kind is Kind.CRISP else np.float64))

    def apply(self, op: str, kind: Kind, *args: Node) -> Node:
        """An operation on each element. Inlined calls ask for the same ones many times."""
        if (key := (op, kind, args)) not in self._applied:
            self._applied[key] = self._apply(op, kind, args)
        return self._applied[key]

    def _apply(self, op: str, kind: Kind, args: Sequence[Node]) -> Node:
        if all(arg.op == "constant" for arg in args):
            with np.errstate(all="ignore"):
                return self.constant(operate(Op[op.upper()], *(np.float64(arg.value) for arg in args)), kind)
        return self.node(op, args, kind, joint_shape(arg.shape for arg in args))

    def combine(self, op: str, nodes: Iterable[Node]) -> Node:
        """Fold with an operation whose result is of its operands' kind. Small operands go first, which is cheaper."""
        result, *rest = sorted(nodes, key=lambda node: (prod(node.shape), node.order))
        for node in rest:
            result = self.apply(op, max(result.kind, node.kind), result, node)
        return result

    def negate(self, truth: Node) -> Node:
        if truth.kind is Kind.CRISP:
            return self.apply("not", Kind.CRISP, truth)
        return self.apply("subtract", Kind.GRADED, self.constant(1), truth)

    def real(self, node: Node) -> Node:
        """A crisp truth as a graded one, for arithmetic."""
        return self.apply("real", Kind.GRADED, node) if node.kind is Kind.CRISP else node

    def reduce(self, op: str, node: Node, axis: int) -> Node:
        if not node.spans(axis):
            return node
        dim = len(node.shape) - 1 - axis
        if dim > 0:
            dims, shape = (dim,), (*node.shape[:dim], 1, *node.shape[dim + 1 :])
        else:
            leading = next((index for index, size in enumerate(node.shape) if index and size > 1), len(node.shape))
            dims, shape = tuple(range(leading)), node.shape[leading:]
        return self.node(op, (node, self.setting(dims), self.setting(dim > 0)), node.kind, shape)

    def take(self, table: Node, index: np.ndarray, kind: Kind | None = None) -> Node:
        """The entries of `table` at `index`, counted over all its axes."""
        if len(table.shape) != 1:
            table = self.node("flatten", (table,), table.kind, (prod(table.shape),))
        args = (table, self.setting(np.asarray(index, np.int64)))
        return self.node("take", args, table.kind if kind is None else kind, np.shape(index))
