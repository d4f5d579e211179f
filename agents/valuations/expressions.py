"""From an expression's syntax tree to graph nodes."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise

from ..compute.graph import Kind, Node, TooLarge
from ..compute.world import SCENE_TYPE, Variable, World
from ..errors import suggestion
from ..problems import Problems
from .builtins import BUILTINS, EXTREMES, MATH_CONSTANTS, MATH_FUNCTIONS, extreme
from .module import Module, no_category, type_names
from .source import written
from .values import Fault, Faulty, Generator, Objects, Operators, Term, Value, axes_in_use, expected, parts, scalar

MAX_EXPRESSIONS = 600_000
MAX_HANDLED = 2_000_000
"""Each statement handles every variable in scope, and each expression every part of its value."""

Names = dict[str, Value]


@dataclass(frozen=True)
class Scope:
    names: Names
    free_axis: int = 0


class Expressions(ABC):
    def __init__(self, module: Module, world: World, problems: Problems) -> None:
        self.module, self.world, self.problems = module, world, problems
        self.graph, self.ops = world.graph, Operators(world)
        self.always = self.graph.constant(True, Kind.CRISP)
        self.constants: Names = {}
        self.expressions = self.handled = 0

    @abstractmethod
    def inline(self, function: ast.FunctionDef, arguments: tuple[Value, ...]) -> Value:
        """The result of a call."""

    def handle(self, value: Value) -> None:
        """Count it first: a few lines can nest tuples until they have more parts than any machine can visit."""
        self.handled += sum(1 for _ in islice(parts(value), MAX_HANDLED + 1))
        if self.handled > MAX_HANDLED:
            raise TooLarge(f"with calls expanded, the file handles more than {MAX_HANDLED:,} values")

    def report(self, place: ast.stmt | ast.expr, fault: Fault) -> Faulty:
        if str(fault):
            self.problems.add(place.lineno, str(fault))
        return Faulty()

    def both(self, a: Node, b: Node) -> Node:
        return b if a is self.always else self.graph.combine("multiply", [a, b])

    def condition(self, test: ast.expr, scope: Scope) -> Node:
        try:
            return self.ops.condition(self.expression(test, scope))
        except Fault as fault:
            self.report(test, fault)
            return self.always

    def expression(self, expression: ast.expr, scope: Scope) -> Value:
        self.expressions += 1
        if self.expressions > MAX_EXPRESSIONS:
            raise TooLarge(f"with calls expanded, the file has more than {MAX_EXPRESSIONS:,} expressions")
        try:
            value = self.translate(expression, scope)
        except Fault as fault:
            return self.report(expression, fault)
        if isinstance(value, tuple | Generator):
            self.handle(value)
        return value

    def translate(self, expression: ast.expr, scope: Scope) -> Value:
        ops, graph = self.ops, self.graph

        def each(*operands: ast.expr) -> list[Value]:
            return [self.expression(operand, scope) for operand in operands]

        match expression:
            case ast.Constant(value=value):
                return ops.literal(value)
            case ast.Name() | ast.Attribute() if name := self.from_math(expression, scope):
                if name not in MATH_CONSTANTS:
                    raise Fault(f"math.{name} is not a constant here. {suggestion(name, MATH_CONSTANTS)}")
                return graph.constant(MATH_CONSTANTS[name])
            case ast.Call(func=ast.Name(id="float"), args=[ast.Constant(value="inf" | "-inf" as text)], keywords=[]):
                return graph.constant(float(text))
            case ast.Name(id=name):
                return self.lookup(name, scope)
            case ast.Attribute(value=owner, attr=name):
                return ops.field(self.expression(owner, scope), name)
            case ast.Tuple(elts=items) | ast.List(elts=items) | ast.Set(elts=items):
                return tuple(each(*items))
            case ast.BinOp(left=left, op=operator, right=right):
                return ops.arithmetic(operator, *each(left, right))
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return graph.negate(ops.truth(*each(operand)))
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return ops.compute("negative", ops.number(*each(operand)))
            case ast.UnaryOp(op=ast.UAdd(), operand=operand):
                return scalar(*each(operand))
            case ast.BoolOp(op=operator, values=operands):
                op = "multiply" if isinstance(operator, ast.And) else "maximum"
                return graph.combine(op, map(ops.truth, each(*operands)))
            case ast.Compare(left=left, ops=operators, comparators=rest):
                links = zip(operators, pairwise(each(left, *rest)), strict=True)
                return graph.combine("multiply", [ops.compare(operator, *sides) for operator, sides in links])
            case ast.IfExp(test=test, body=body, orelse=orelse):
                return ops.choose(self.condition(test, scope), *each(body, orelse))
            case ast.GeneratorExp(elt=element, generators=loops) | ast.ListComp(elt=element, generators=loops):
                return Generator(tuple(self.terms(element, loops, scope, self.always, ())))
            case ast.Call():
                return self.call(expression, scope)
        raise Fault(f"`{written(expression)[:60]}` is outside the Python that valuations may use.")

    def from_math(self, expression: ast.expr, scope: Scope) -> str | None:
        """The member of `math` that the expression names, unless the file has its own of that name."""
        owner, rest = (
            (expression.value, f".{expression.attr}") if isinstance(expression, ast.Attribute) else (expression, "")
        )
        if not isinstance(owner, ast.Name) or owner.id not in self.module.imported:
            return None
        if any(owner.id in own for own in (scope.names, self.constants, self.module.functions)):
            return None
        module, _, name = (self.module.imported[owner.id] + rest).partition(".")
        return name if module == "math" else None

    def lookup(self, name: str, scope: Scope) -> Value:
        known = scope.names if name in scope.names else self.constants
        if name not in known:
            if name == "scene":
                raise Fault("scene is not defined here. Add the parameter `scene: Scene`.")
            raise Fault(f"{name} is not defined. {suggestion(name, chain(scope.names, self.constants))}")
        if isinstance(value := known[name], Faulty):
            raise Fault(value.message)
        return value

    def terms(
        self, element: ast.expr, loops: Sequence[ast.comprehension], scope: Scope, mask: Node, axes: tuple[int, ...]
    ) -> Iterator[Term]:
        if not loops:
            yield Term(self.expression(element, scope), mask, axes)
            return
        loop, source = loops[0], self.expression(loops[0].iter, scope)
        self.handle(in_scope := tuple(scope.names.values()))
        free_axis = max(scope.free_axis, axes_in_use(in_scope))
        if isinstance(source, Objects):
            (variable,) = self.world.variables([source.type], free_axis)
            items = [Term(variable, self.world.present([variable]), () if variable.axis is None else (variable.axis,))]
        elif isinstance(source, tuple) and source:
            items = [Term(item, self.always, ()) for item in source]
        else:
            items = [Term(self.report(loop.iter, expected("scene.all(...) or (1, 2, 3)", source)), self.always, ())]
        for item in items:
            self.handle(in_scope)
            inner = Scope(scope.names | dict(unpack(loop.target, item.value)), free_axis + len(item.axes))
            kept = self.both(mask, item.mask)
            for test in loop.ifs:
                kept = self.both(kept, self.condition(test, inner))
            yield from self.terms(element, loops[1:], inner, kept, axes + item.axes)

    def call(self, call: ast.Call, scope: Scope) -> Value:
        from_math = self.from_math(call.func, scope)
        match call.func:
            case _ if from_math:
                if (name := from_math) not in MATH_FUNCTIONS:
                    raise Fault(f"math.{name} cannot be called here. Use: {', '.join(MATH_FUNCTIONS)}.")
            case ast.Attribute(value=owner, attr="all"):
                return self.all_objects(self.expression(owner, scope), call)
            case ast.Name(id=name):
                pass
            case other:
                raise Fault(f"`{written(other)[:60]}` cannot be called. Call this file's functions and built-ins.")
        arguments = [self.expression(argument, scope) for argument in call.args]
        keywords = {keyword.arg or "**": self.expression(keyword.value, scope) for keyword in call.keywords}
        if not from_math and (function := self.module.functions.get(name)):
            return self.inline(function, self.match_parameters(function, arguments, keywords))
        if name not in BUILTINS and name not in EXTREMES:
            known = [*self.module.functions, *BUILTINS, *EXTREMES]
            raise Fault(f"There is no function {name}. {suggestion(name, known)}")
        if strange := [keyword for keyword in keywords if (name in EXTREMES, keyword) != (True, "default")]:
            raise Fault(f"{name} takes no {strange[0]}= here.")
        if name in EXTREMES:
            return extreme(self.ops, name, arguments, keywords.get("default"))
        return BUILTINS[name](self.ops, arguments)

    def match_parameters(self, function: ast.FunctionDef, arguments: list[Value], keywords: Names) -> tuple[Value, ...]:
        names = [parameter.arg for parameter in function.args.args]
        defaults = zip(reversed(names), reversed(function.args.defaults), strict=False)
        given = {name: self.expression(default, Scope({})) for name, default in defaults}
        given |= dict(zip(names, arguments, strict=False)) | keywords
        if given.keys() != {*names} or len(arguments) > len(names) or keywords.keys() & names[: len(arguments)]:
            raise Fault(f"The arguments do not fit {function.name}({', '.join(names)}).")
        return tuple(given[name] for name in names)

    def all_objects(self, owner: Value, call: ast.Call) -> Objects:
        spec = self.world.spec
        known = spec.visible(category.name for category in spec.categories)
        names = type_names(call.args[0]) if len(call.args) == 1 and not call.keywords else []
        if not names:
            raise Fault("Write scene.all(Category), or scene.all(One | Other).")
        if strange := [name for name in names if name not in known]:
            raise Fault(no_category(strange[0], spec, known))
        if not isinstance(owner, Variable) or owner.type != SCENE_TYPE:
            raise expected("the scene before .all", owner)
        return Objects(frozenset(names))


def unpack(target: ast.expr, value: Value) -> Iterator[tuple[str, Value]]:
    if isinstance(target, ast.Name):
        yield target.id, value
    elif isinstance(target, ast.Tuple):
        items = (value,) * len(target.elts) if isinstance(value, Faulty) else value
        if not isinstance(items, tuple) or len(items) != len(target.elts):
            raise Fault(f"This needs {len(target.elts)} values to assign.")
        for name, part in zip(target.elts, items, strict=True):
            yield from unpack(name, part)
    else:
        raise Fault("Only plain names can be assigned to.")
