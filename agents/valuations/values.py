"""What an expression can stand for while it is compiled, and the operators on those values."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

from ..compute.graph import Kind, Node
from ..compute.world import SCENE_TYPE, Type, Variable, World
from ..errors import suggestion

EDGES = {"left": ("x", "w", -0.5), "right": ("x", "w", 0.5), "top": ("y", "h", -0.5), "bottom": ("y", "h", 0.5)}
OBJECT_FIELDS = ("x", "y", *EDGES, "w", "h", "dx", "dy", "vx", "vy", "facing", "value")
_ARITHMETIC = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.Div: "divide",
    ast.FloorDiv: "floor_divide",
    ast.Mod: "remainder",
    ast.Pow: "power",
}


class Fault(Exception):
    """A problem with the expression being compiled. Without a message, it follows from one already reported."""


@dataclass(frozen=True)
class Faulty:
    """Stands in for an expression that had a problem, so that compiling can go on. `message` is due upon its use."""

    message: str = ""


@dataclass(frozen=True)
class Action:
    """`scene.last_action`, or the name of an action."""

    index: Node


@dataclass(frozen=True)
class Objects:
    """`scene.all(...)`."""

    type: Type


@dataclass(frozen=True)
class Term:
    """What a generator yields for each binding of `axes` where `mask` holds."""

    value: "Value"
    mask: Node
    axes: tuple[int, ...]


@dataclass(frozen=True)
class Generator:
    terms: tuple[Term, ...]


Value = Node | Variable | Action | Objects | Generator | Faulty | tuple["Value", ...]


def parts(value: Value) -> Iterator[Value]:
    """The value, and all that it is made of."""
    pending = [value]
    while pending:
        yield (part := pending.pop())
        match part:
            case tuple():
                pending += part
            case Generator():
                pending += (each for term in part.terms for each in (term.value, term.mask))
            case Action():
                pending.append(part.index)


def axes_in_use(value: Value) -> int:
    """The first axis that no part of the value needs."""
    return max(map(_axes, parts(value)))


def _axes(part: Value) -> int:
    if isinstance(part, Variable) and part.axis is not None:
        return part.axis + 1
    return len(part.shape) if isinstance(part, Node) else 0


def expected(what: str, value: Value) -> Fault:
    match value:
        case Faulty():
            return Fault()
        case Variable():
            found = "the scene" if value.type == SCENE_TYPE else "an object; use one of its fields"
        case Action():
            found = "an action; compare scene.last_action with a name"
        case Node():
            found = "a number"
        case _:
            found = "a collection; use it in any, all, sum, min, max or len"
    return Fault(f"Expected {what}, but this is {found}.")


def scalar(value: Value) -> Node:
    if not isinstance(value, Node):
        raise expected("a number or a truth", value)
    return value


class Operators:
    def __init__(self, world: World) -> None:
        self.world = world
        self.graph = world.graph

    def number(self, value: Value) -> Node:
        return self.graph.real(scalar(value))

    def compute(self, op: str, *operands: Node | float) -> Node:
        nodes = (each if isinstance(each, Node) else self.graph.constant(each) for each in operands)
        return self.graph.apply(op, Kind.NUMBER, *nodes)

    def truth(self, value: Value) -> Node:
        node = scalar(value)
        if node.kind is Kind.NUMBER:
            raise Fault("A plain number stands where a truth belongs. Compare it (!= 0, > 0), or use sigmoid.")
        return node

    def condition(self, value: Value) -> Node:
        node = self.truth(value)
        return node if node.kind is Kind.CRISP else self.graph.apply("less", Kind.CRISP, self.graph.constant(0.5), node)

    def literal(self, value: object) -> Value:
        spec = self.world.spec
        if isinstance(value, str):
            if value not in (allowed := spec.visible(spec.actions)):
                raise Fault(
                    f"Text can only name an available action, and {value!r} is none. {suggestion(value, allowed)}"
                )
            return Action(self.graph.constant(spec.actions.index(value)))
        if not isinstance(value, int | float) or abs(value) > 1e300:
            raise Fault("Only finite numbers, True, False and the names of actions are allowed here.")
        # A written 0 or 1 may serve as a truth, as in `return 0.0`.
        return self.graph.constant(value, Kind.CRISP if value in (0, 1) else Kind.NUMBER)

    def field(self, owner: Value, name: str) -> Value:
        if not isinstance(owner, Variable):
            raise expected(f"an object before .{name}", owner)
        world, spec = self.world, self.world.spec
        if owner.type == SCENE_TYPE:
            if name not in (known := spec.visible(spec.scene_columns)):
                raise Fault(f"The scene has no field {name}. {suggestion(name, known)}")
            return Action(world.scene_column(name)) if name == "last_action" else world.scene_column(name)
        for category in spec.categories:
            if category.name in owner.type and name not in (known := spec.visible([*OBJECT_FIELDS, *category.fields])):
                raise Fault(f"{category.name} has no field {name}. {suggestion(name, known)}")
        if name in EDGES:
            centre, size, half = EDGES[name]
            offset = self.compute("multiply", world.column(owner, size), half)
            return self.compute("add", world.column(owner, centre), offset)
        return world.flag(world.column(owner, name)) if name in spec.truths else world.column(owner, name)

    def arithmetic(self, operator: ast.operator, left: Value, right: Value) -> Node:
        if type(operator) not in _ARITHMETIC:
            raise Fault("The arithmetic operators are + - * / // % and **. For truths, use and, or and not.")
        op, a, b = _ARITHMETIC[type(operator)], scalar(left), scalar(right)
        if op == "multiply":
            return self.graph.combine(op, [a, b])
        if op == "subtract" and a is self.literal(1) and b.kind is not Kind.NUMBER:
            return self.graph.negate(b)
        if op == "divide" and b.op == "constant" and b.value != 0:
            op = "scale_down"
        return self.compute(op, self.number(a), self.number(b))

    def compare(self, operator: ast.cmpop, left: Value, right: Value) -> Node:
        match operator:
            case ast.Eq() | ast.Is():
                return self._equal(left, right)
            case ast.NotEq() | ast.IsNot():
                return self.graph.negate(self._equal(left, right))
            case ast.In() | ast.NotIn():
                if not isinstance(right, tuple) or not right:
                    raise expected("values in brackets after `in`", right)
                found = self.graph.combine("maximum", [self._equal(left, item) for item in right])
                return found if isinstance(operator, ast.In) else self.graph.negate(found)
            case ast.Gt() | ast.GtE():
                left, right = right, left
        op = "less" if isinstance(operator, ast.Lt | ast.Gt) else "less_equal"
        return self.graph.apply(op, Kind.CRISP, self.number(left), self.number(right))

    def _equal(self, left: Value, right: Value) -> Node:
        if isinstance(left, Action) and isinstance(right, Action):
            left, right = left.index, right.index
        if isinstance(left, Variable) and isinstance(right, Variable) and left.slots and right.slots:
            return self.world.same(left, right)
        if isinstance(left, Faulty) or isinstance(right, Faulty):
            raise Fault
        return self.graph.apply("equal", Kind.CRISP, self.number(left), self.number(right))

    def choose(self, condition: Node, a: Value, b: Value) -> Value:
        if a == b:
            return a
        if faulty := [each for each in (a, b) if isinstance(each, Faulty)]:
            return max(faulty, key=lambda each: each.message)
        if isinstance(a, tuple) and isinstance(b, tuple) and len(a) == len(b):
            return tuple(self.choose(condition, x, y) for x, y in zip(a, b, strict=True))
        if isinstance(a, Action) and isinstance(b, Action):
            return Action(scalar(self.choose(condition, a.index, b.index)))
        x, y = scalar(a), scalar(b)
        return self.graph.apply("where", max(x.kind, y.kind), condition, x, y)

    def over(self, op: str, node: Node, axes: tuple[int, ...]) -> Node:
        return reduce(lambda result, axis: self.graph.reduce(op, result, axis), reversed(axes), node)
