"""The functions that every valuation may call."""

from collections.abc import Callable, Sequence
from math import inf

from ..compute.graph import Kind, Node
from .values import Fault, Generator, Objects, Operators, Term, Value, expected, scalar

Arguments = Sequence[Value]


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
    filler = ops.graph.constant(neutral)
    return [
        ops.over(op, ops.graph.apply("where", Kind.NUMBER, term.mask, ops.number(term.value), filler), term.axes)
        for term in terms
    ]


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


def _elementwise(op: str, count: int, kind: Kind = Kind.NUMBER) -> Callable[[Operators, Arguments], Node]:
    def call(ops: Operators, arguments: Arguments) -> Node:
        if len(arguments) != count:
            raise Fault(f"{op} takes {count} argument{'s' * (count > 1)}.")
        return ops.graph.apply(op, kind, *map(ops.number, arguments))

    return call


def _clamp(ops: Operators, arguments: Arguments) -> Node:
    if len(arguments) not in (1, 3):
        raise Fault("Write clamp(value, low, high).")
    value, low, high = map(ops.number, arguments if len(arguments) == 3 else (*arguments, *map(ops.literal, (0, 1))))
    return ops.graph.apply("minimum", Kind.NUMBER, ops.graph.apply("maximum", Kind.NUMBER, value, low), high)


def _float(_: Operators, arguments: Arguments) -> Node:
    if len(arguments) != 1:
        raise Fault("float takes 1 argument.")
    return scalar(arguments[0])


BUILTINS: dict[str, Callable[[Operators, Arguments], Node]] = {
    "abs": _elementwise("abs", 1),
    "sqrt": _elementwise("sqrt", 1),
    "hypot": _elementwise("hypot", 2),
    "sigmoid": _elementwise("sigmoid", 1, Kind.GRADED),
    "clamp": _clamp,
    "float": _float,
    "any": _any,
    "all": _all,
    "sum": _sum,
    "len": _len,
}
EXTREMES = ("min", "max")
