"""The part of a graph from the state to some outputs, as instructions for the kernel: one for each number."""

from collections.abc import Mapping, Sequence
from functools import reduce
from math import prod
from typing import Any

import numpy as np

from .graph import Node
from .kernel import Op, compiled
from .tape import Loop, ancestors

_FOLDS = {"exists": Op.MAXIMUM, "max": Op.MAXIMUM, "min": Op.MINIMUM, "sum": Op.ADD, "product": Op.MULTIPLY}


class Machine:
    def __init__(self, state: Node, known: Mapping[Node, np.ndarray], outputs: Sequence[Node]) -> None:
        """`known` holds the values of the other inputs."""
        assembler = _Assembler()
        cells = {node: assembler.constant(value) for node, value in known.items()}
        cells[state] = assembler.emit(Op.LOAD, np.arange(state.shape[0]))
        results = np.concatenate([np.empty(0, int), *(each.ravel() for each in assembler.translate(outputs, cells))])
        assembler.emit(Op.STORE, results, target=np.arange(len(results)))
        self._run, allocate = compiled()
        code = np.concatenate(assembler.blocks)
        self._code = code if Op.REPEAT in code[:, 0] else allocate(code)
        self._constants, self._width = np.array(assembler.constants), len(results)
        self._registers = int(self._code[self._code[:, 0] != Op.STORE, 1].max(initial=0)) + 1

    def __call__(self, state: np.ndarray) -> np.ndarray:
        """From [batch, rows] to [batch, numbers]: the outputs, each flattened, one after the other."""
        out = np.empty((len(state), self._width))
        self._run(self._code, self._constants, self._registers, state, out)
        return out


class _Assembler:
    """A node stands as the array of its cells, each the place of the instruction that computes it."""

    def __init__(self) -> None:
        self.blocks: list[np.ndarray] = []
        self.constants: list[float] = []
        self._count = 0

    def emit(self, op: Op, *operands: Any, target: np.ndarray | None = None) -> np.ndarray:
        shape = np.broadcast(*operands).shape
        cells = np.arange(self._count, self._count + prod(shape)).reshape(shape)
        block = np.empty((*shape, 5), np.uint32)
        for column, values in enumerate((op, cells if target is None else target, *(operands * 3)[:3])):
            block[..., column] = values
        self.blocks.append(block.reshape(-1, 5))
        self._count += cells.size
        return cells

    def constant(self, value: np.ndarray) -> np.ndarray:
        places = len(self.constants) + np.arange(value.size).reshape(value.shape)
        self.constants += value.astype(float).ravel().tolist()
        return self.emit(Op.CONSTANT, places)

    def translate(self, outputs: Sequence[Node], given: Mapping[Node, Any]) -> list[np.ndarray]:
        cells = dict(given)
        for node in ancestors(outputs, given):
            cells[node] = self._cells(node, [cells[argument] for argument in node.args])
        return [cells[node] for node in outputs]

    def _cells(self, node: Node, arguments: list[Any]) -> Any:
        match node.op, arguments:
            case "constant", _:
                is_number = isinstance(node.value, np.ndarray) and node.value.dtype != np.int64
                return self.constant(node.value) if is_number else node.value
            case "real" | "flatten", [cells]:
                return cells.reshape(node.shape)
            case "take" | "item", [cells, index]:
                return cells[index]
            case "stack", _:
                return np.array(arguments)
            case "loop", _:
                return self._loop(node.value, arguments)
            case op, [cells, dims, _] if op in _FOLDS:
                rows = np.moveaxis(cells, dims, range(len(dims))).reshape(-1, *node.shape)
                return reduce(lambda so_far, row: self.emit(_FOLDS[op], so_far, row), rows)
        return self.emit(Op[node.op.upper()], *arguments)

    def _loop(self, loop: Loop, arguments: list[np.ndarray]) -> list[np.ndarray]:
        """Derived values start at zero and only ever rise."""
        current = [self.constant(np.zeros(node.shape)) for node in loop.current]
        start, given = self._count, zip([*loop.current, *loop.given], current + arguments[len(current) :], strict=True)
        for old, new in zip(current, self.translate(loop.following, dict(given)), strict=True):
            self.emit(Op.RAISE, np.broadcast_to(new, old.shape), target=old)
        self.emit(Op.REPEAT, start)
        return current
