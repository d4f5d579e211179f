"""The part of a graph between some inputs and outputs, as a function."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from typing import Any

from .graph import Node


@dataclass(frozen=True)
class Backend:
    ops: Mapping[str, Callable[..., Any]]
    constant: Callable[[Any], Any]


@dataclass(frozen=True, eq=False)
class Loop:
    """Compute `following` from `current` and `given`, again and again, until nothing changes."""

    current: Sequence[Node]
    given: Sequence[Node]
    following: Sequence[Node]
    max_steps: int


def ancestors(outputs: Iterable[Node], inputs: Iterable[Node] = ()) -> list[Node]:
    """The nodes that `outputs` need beyond `inputs`, each after its arguments."""
    seen, pending, found = set(inputs), list(outputs), []
    while pending:
        node = pending.pop()
        if node not in seen:
            seen.add(node)
            found.append(node)
            pending.extend(node.args)
    return sorted(found, key=lambda node: node.order)


def frontier(outputs: Sequence[Node], varying: Iterable[Node]) -> list[Node]:
    """The last nodes before `outputs` that do not depend on `varying`: all that is worth keeping while those vary."""
    dependent, needed = set(varying), list(outputs)
    for node in ancestors(outputs):
        if not dependent.isdisjoint(node.args):
            dependent.add(node)
            needed.extend(node.args)
    return [node for node in dict.fromkeys(needed) if node not in dependent and node.op != "constant"]


class Tape:
    def __init__(self, inputs: Sequence[Node], outputs: Sequence[Node], backend: Backend) -> None:
        nodes = ancestors(outputs, inputs)
        constants = [node for node in nodes if node.op == "constant"]
        computed = [node for node in nodes if node.op != "constant"]
        place = {node: index for index, node in enumerate([*inputs, *constants, *computed])}
        self._constants = [backend.constant(node.value) for node in constants]
        self._steps = [(_function(node, backend), _getter([place[arg] for arg in node.args])) for node in computed]
        self._outputs = _getter([place[node] for node in outputs])

    def __call__(self, *inputs: Any) -> Sequence[Any]:
        values = [*inputs, *self._constants]
        append = values.append
        for function, arguments in self._steps:
            append(function(*arguments(values)))
        return self._outputs(values)


def _getter(places: Sequence[int]) -> Callable[[list[Any]], Sequence[Any]]:
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))


def _function(node: Node, backend: Backend) -> Callable[..., Any]:
    if node.op != "loop":
        return backend.ops[node.op]
    loop: Loop = node.value
    return partial(_until_settled, loop, Tape([*loop.current, *loop.given], loop.following, backend))


def _until_settled(loop: Loop, step: Tape, *arguments: Any) -> Sequence[Any]:
    current, given = arguments[: len(loop.current)], arguments[len(loop.current) :]
    for _ in range(loop.max_steps):
        previous, current = current, step(*current, *given)
        if all((old == new).all() for old, new in zip(previous, current, strict=True)):
            break
    return current
