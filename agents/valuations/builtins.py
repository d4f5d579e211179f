"""The functions that every valuation may call."""

from collections.abc import Callable, Sequence
from math import e, inf, pi, tau

from ..compute.graph import Kind, Node
from .values import Fault, Generator, Objects, Operators, Term, Value, expected, scalar

Arguments = Sequence[Value]
Builtin = Callable[[Operators, Arguments], Node]


def _terms(ops: Operators, arguments: Arguments) -> tuple[Term, ...]:
    match arguments:
        case [Generator(terms=terms)]:
            return terms
        case [tuple(items)] if items:
            return tuple(Term(item, ops.graph.constant(True, Kind.CRISP), ()) for item in items)
        case [other]:
            raise expected("a generator such as (e.x for e in scene.all(Category))", other)
    raise Fault("This function takes one generator.")


def _any(ops: Operators, arguments: Arguments) -> Node:
    graph = ops.graph
    parts = [(graph.combine("multiply", [term.mask, ops.truth(term.value)]), term) for term in _terms(ops, arguments)]
    return graph.combine("maximum", [ops.over("max", part, term.axes) for part, term in parts])


def _all(ops: Operators, arguments: Arguments) -> Node:
    graph, terms = ops.graph, _terms(ops, arguments)
    parts = [(graph.combine("maximum", [graph.negate(term.mask), ops.truth(term.value)]), term) for term in terms]
    return graph.combine("multiply", [ops.over("product", part, term.axes) for part, term in parts])


def _masked(ops: Operators, op: str, terms: Sequence[Term], neutral: float) -> list[Node]:
    return [ops.over(op, ops.compute("where", term.mask, ops.number(term.value), neutral), term.axes) for term in terms]


def _sum(ops: Operators, arguments: Arguments) -> Node:
    return ops.graph.combine("add", _masked(ops, "sum", _terms(ops, arguments), 0))


def _len(ops: Operators, arguments: Arguments) -> Node:
    if len(arguments) == 1 and isinstance(objects := arguments[0], Objects):
        (variable,) = ops.world.variables([objects.type])
        terms = [Term(variable, ops.world.present([variable]), (0,))]
    else:
        terms = _terms(ops, arguments)
    return _sum(ops, [Generator(tuple(Term(ops.graph.constant(1), term.mask, term.axes) for term in terms))])


def extreme(ops: Operators, name: str, arguments: Arguments, default: Value | None) -> Value:
    """`min` or `max`."""
    graph, pairwise = ops.graph, f"{name}imum"
    if len(arguments) > 1:
        if default is not None:
            raise Fault(f"{name} takes default= only with a generator.")
        return graph.combine(pairwise, map(scalar, arguments))
    terms = _terms(ops, arguments)
    if all(term.mask.op == "constant" and term.mask.value for term in terms):
        return graph.combine(pairwise, [scalar(term.value) for term in terms])
    if default is None:
        raise Fault(f"{name} over a generator needs default=, for when it yields nothing.")
    best = graph.combine(pairwise, _masked(ops, name, terms, inf if name == "min" else -inf))
    found = graph.combine("maximum", [ops.over("max", term.mask, term.axes) for term in terms])
    kind = max(Kind.GRADED, scalar(default).kind, *(scalar(term.value).kind for term in terms))
    return graph.apply("where", kind, found, best, ops.number(default))


def _of_numbers(name: str, count: int, function: Callable[..., Node]) -> Builtin:
    def call(ops: Operators, arguments: Arguments) -> Node:
        if len(arguments) != count:
            raise Fault(f"{name} takes {count} argument{'s' * (count > 1)}.")
        return function(ops, *map(ops.number, arguments))

    return call


def _elementwise(op: str, count: int, kind: Kind = Kind.NUMBER) -> Builtin:
    return _of_numbers(op, count, lambda ops, *numbers: ops.graph.apply(op, kind, *numbers))


def _floor(ops: Operators, x: Node) -> Node:
    return ops.compute("floor_divide", x, 1)


def _ceil(ops: Operators, x: Node) -> Node:
    return ops.compute("negative", ops.compute("floor_divide", x, -1))


def _int(ops: Operators, x: Node) -> Node:
    return ops.compute("where", ops.compute("less", x, 0), _ceil(ops, x), _floor(ops, x))


def _round(ops: Operators, x: Node) -> Node:
    """A half goes to the even neighbour, as in Python."""
    up, down = _floor(ops, ops.compute("add", x, 0.5)), _ceil(ops, ops.compute("subtract", x, 0.5))
    return ops.compute("where", ops.compute("equal", ops.compute("remainder", up, 2), 0), up, down)


def _exp(ops: Operators, x: Node) -> Node:
    """It levels off before it overflows, since a power that overflows is 0."""
    return ops.compute("power", e, ops.compute("minimum", x, 700))


def _copysign(ops: Operators, x: Node, sign: Node) -> Node:
    size = ops.compute("abs", x)
    return ops.compute("where", ops.compute("less", sign, 0), ops.compute("negative", size), size)


def _clamp(ops: Operators, arguments: Arguments) -> Node:
    if len(arguments) not in (1, 3):
        raise Fault("Write clamp(value, low, high).")
    value, low, high = map(ops.number, arguments if len(arguments) == 3 else (*arguments, *map(ops.literal, (0, 1))))
    return ops.compute("minimum", ops.compute("maximum", value, low), high)


def _float(_: Operators, arguments: Arguments) -> Node:
    return _only("float", arguments)


def _bool(ops: Operators, arguments: Arguments) -> Node:
    value = _only("bool", arguments)
    if value.kind is Kind.NUMBER:
        return ops.graph.negate(ops.graph.apply("equal", Kind.CRISP, value, ops.graph.constant(0)))
    return ops.condition(value)


def _only(name: str, arguments: Arguments) -> Node:
    if len(arguments) != 1:
        raise Fault(f"{name} takes 1 argument.")
    return scalar(arguments[0])


MATH_CONSTANTS = {"pi": pi, "tau": tau, "e": e, "inf": inf}
MATH_FUNCTIONS: dict[str, Builtin] = {
    "sqrt": _elementwise("sqrt", 1),
    "hypot": _elementwise("hypot", 2),
    "fabs": _elementwise("abs", 1),
    "pow": _elementwise("power", 2),
    "exp": _of_numbers("exp", 1, _exp),
    "floor": _of_numbers("floor", 1, _floor),
    "ceil": _of_numbers("ceil", 1, _ceil),
    "copysign": _of_numbers("copysign", 2, _copysign),
}
BUILTINS: dict[str, Builtin] = {
    "abs": _elementwise("abs", 1),
    **MATH_FUNCTIONS,
    "sigmoid": _elementwise("sigmoid", 1, Kind.GRADED),
    "clamp": _clamp,
    "float": _float,
    "bool": _bool,
    "int": _of_numbers("int", 1, _int),
    "round": _of_numbers("round", 1, _round),
    "any": _any,
    "all": _all,
    "sum": _sum,
    "len": _len,
}
EXTREMES = ("min", "max")
