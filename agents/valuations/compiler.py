"""From the syntax tree of `valuations.py` to graph nodes. Calls are inlined, and both sides of an `if` are computed."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ..compute.graph import Kind, Node, TooLarge
from ..compute.world import SCENE_TYPE, Table, Variable, World
from ..errors import suggestion
from ..problems import Problems
from .builtins import BUILTINS, EXTREMES, extreme
from .module import MATH_NAMES, Module, type_names
from .values import Action, Fault, Faulty, Generator, Objects, Operators, Term, Value, expected, scalar

MAX_EXPRESSIONS = 200_000
"""After calls are inlined."""

Names = dict[str, Value]


@dataclass(frozen=True)
class Valuation:
    table: Table
    unclamped: Node
    line: int
    signature: str
    description: str


@dataclass(frozen=True)
class Scope:
    names: Names
    free_axis: int = 0


def compile_valuations(module: Module, world: World, problems: Problems) -> dict[str, Valuation]:
    """Each predicate that compiles. The faults of the others go to `problems`."""
    compiler, compiled, line = _Compiler(module, world, problems), {}, 1
    try:
        for name, expression in module.constants.items():
            line = expression.lineno
            compiler.define_constant(name, expression)
        for name, function in module.functions.items():
            line = function.lineno
            if valuation := compiler.valuation(function):
                compiled[name] = valuation
    except TooLarge as error:
        problems.add(line, f"This is too large: {error}.")
    except RecursionError:
        problems.add(line, "This is nested too deeply. Split it into shorter expressions.")
    return compiled


def _free_axis(value: Value) -> int:
    match value:
        case Node():
            return len(value.shape)
        case Variable(axis=int(axis)):
            return axis + 1
        case Action():
            return _free_axis(value.index)
        case Generator():
            return max(_free_axis((term.value, term.mask)) for term in value.terms)
        case tuple():
            return max(map(_free_axis, value), default=0)
    return 0


class _Compiler:
    def __init__(self, module: Module, world: World, problems: Problems) -> None:
        self.module, self.world, self.problems = module, world, problems
        self.graph, self.ops = world.graph, Operators(world)
        self.always = self.graph.constant(True, Kind.CRISP)
        self.constants: Names = {}
        self.results: dict[tuple[str, tuple[Value, ...]], Value] = {}
        self.calling: list[str] = []
        self.expressions = 0

    def define_constant(self, name: str, expression: ast.expr) -> None:
        value = self.expression(expression, Scope({}))
        # A tunable number is never a truth, even while it happens to be 0 or 1.
        is_number = isinstance(expression, ast.Constant) and not isinstance(expression.value, bool)
        self.constants[name] = self.graph.constant(value.value) if is_number and isinstance(value, Node) else value

    def valuation(self, function: ast.FunctionDef) -> Valuation | None:
        if (signature := self.module.signatures.get(function.name)) is None:
            # With arguments of no known type, this finds the faults that do not depend on them.
            self.inline(function, (Faulty(),) * len(function.args.args))
            return None
        variables = self.world.variables(signature)
        try:
            result = scalar(self.inline(function, variables))
        except Fault as fault:
            self.report(function, fault)
            return None
        graph, present = self.graph, self.world.present(variables)
        truth = result if result.kind is Kind.CRISP else graph.apply("unit", Kind.GRADED, result)
        unclamped = graph.apply("where", Kind.NUMBER, present, graph.real(result), graph.constant(0))
        table = Table(graph.combine("multiply", [truth, present]), variables)
        heading = f"{function.name}({ast.unparse(function.args)})"
        return Valuation(table, unclamped, function.lineno, heading, ast.get_docstring(function) or "")

    def report(self, place: ast.stmt | ast.expr, fault: Fault) -> Faulty:
        if str(fault):
            self.problems.add(place.lineno, str(fault))
        return Faulty()

    def inline(self, function: ast.FunctionDef, arguments: tuple[Value, ...]) -> Value:
        if function.name in self.calling:
            raise Fault(f"{function.name} calls itself. Only rules may be recursive.")
        key = (function.name, arguments)
        if key not in self.results:
            self.calling.append(function.name)
            names = dict(zip((parameter.arg for parameter in function.args.args), arguments, strict=True))
            returns: list[tuple[Node, Value]] = []
            try:
                if self.block(function.body, Scope(names, _free_axis(arguments)), self.always, returns) is not None:
                    raise Fault(f"{function.name} can end without a value. End it with a return.")
                result = returns.pop()[1]
                for reached, value in reversed(returns):
                    result = self.ops.choose(reached, value, result)
            except Fault as fault:
                result = self.report(function, fault)
            self.calling.pop()
            self.results[key] = result
        return self.results[key]

    def block(
        self, statements: Sequence[ast.stmt], scope: Scope, reached: Node, returns: list[tuple[Node, Value]]
    ) -> Names | None:
        """The names after the statements, or None if they always return. The earliest of `returns` that holds wins."""
        names, ended = dict(scope.names), False
        for statement in statements:
            here = replace(scope, names=names)
            try:
                after = self.statement(statement, here, reached, [] if ended else returns)
            except Fault as fault:
                self.report(statement, fault)
                stored = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
                after = names | {node.id: Faulty() for node in stored if isinstance(node.ctx, ast.Store)}
            names, ended = names if after is None else after, ended or after is None
        return None if ended else names

    def statement(
        self, statement: ast.stmt, scope: Scope, reached: Node, returns: list[tuple[Node, Value]]
    ) -> Names | None:
        match statement:
            case ast.Return(value=ast.expr() as value):
                returns.append((reached, self.expression(value, scope)))
                return None
            case ast.Assign(targets=targets, value=value):
                result = self.expression(value, scope)
                return scope.names | {name: part for target in targets for name, part in _unpack(target, result)}
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                return scope.names | dict(_unpack(target, self.expression(value, scope)))
            case ast.AugAssign(target=target, op=operator, value=value):
                result = self.ops.arithmetic(operator, self.expression(target, scope), self.expression(value, scope))
                return scope.names | dict(_unpack(target, result))
            case ast.If(test=test, body=body, orelse=orelse):
                holds = self.condition(test, scope)
                yes = self.block(body, scope, self.both(reached, holds), returns)
                no = self.block(orelse, scope, self.both(reached, self.graph.negate(holds)), returns)
                return self.merge(holds, yes, no)
            case ast.Pass() | ast.Expr(value=ast.Constant()):
                return scope.names
            case ast.For() | ast.While():
                raise Fault("Loops are not allowed. Use any, all, sum, min or max over a generator.")
        raise Fault("Only assignments, if/else and `return VALUE` are allowed in a function.")

    def both(self, a: Node, b: Node) -> Node:
        return b if a is self.always else self.graph.combine("multiply", [a, b])

    def merge(self, holds: Node, yes: Names | None, no: Names | None) -> Names | None:
        if yes is None or no is None:
            return no if yes is None else yes
        merged: Names = {}
        for name in yes | no:
            try:
                merged[name] = self.ops.choose(holds, yes[name], no[name])
            except KeyError:
                merged[name] = Faulty(f"{name} is set on only one side of an if. Give it a value before.")
            except Fault as fault:
                merged[name] = Faulty(str(fault) and f"{name} must be a number or a truth on both sides of the if.")
        return merged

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
            return self.translate(expression, scope)
        except Fault as fault:
            return self.report(expression, fault)

    def translate(self, expression: ast.expr, scope: Scope) -> Value:
        ops, graph = self.ops, self.graph

        def each(*parts: ast.expr) -> list[Value]:
            return [self.expression(part, scope) for part in parts]

        match expression:
            case ast.Constant(value=value):
                return ops.literal(value)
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
                return graph.apply("negative", Kind.NUMBER, ops.number(*each(operand)))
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
        raise Fault(f"`{ast.unparse(expression)[:60]}` is outside the Python that valuations may use.")

    def lookup(self, name: str, scope: Scope) -> Value:
        known = scope.names if name in scope.names else self.constants
        if name not in known:
            if name == "scene":
                raise Fault("scene is not defined here. Add the parameter `scene: Scene`.")
            raise Fault(f"{name} is not defined. {suggestion(name, [*scope.names, *self.constants])}")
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
        free_axis = max(scope.free_axis, _free_axis(tuple(scope.names.values())))
        if isinstance(source, Objects):
            (variable,) = self.world.variables([source.type], free_axis)
            items = [Term(variable, self.world.present([variable]), () if variable.axis is None else (variable.axis,))]
        elif isinstance(source, tuple) and source:
            items = [Term(item, self.always, ()) for item in source]
        else:
            items = [Term(self.report(loop.iter, expected("scene.all(...) or (1, 2, 3)", source)), self.always, ())]
        for item in items:
            inner = Scope(scope.names | dict(_unpack(loop.target, item.value)), free_axis + len(item.axes))
            kept = self.both(mask, item.mask)
            for test in loop.ifs:
                kept = self.both(kept, self.condition(test, inner))
            yield from self.terms(element, loops[1:], inner, kept, axes + item.axes)

    def call(self, call: ast.Call, scope: Scope) -> Value:
        match call.func:
            case ast.Attribute(value=owner, attr="all"):
                return self.all_objects(self.expression(owner, scope), call)
            case ast.Attribute(value=ast.Name(id="math"), attr=name) if name in MATH_NAMES:
                pass
            case ast.Name(id=name):
                pass
            case other:
                raise Fault(f"`{ast.unparse(other)[:60]}` cannot be called. Call this file's functions and built-ins.")
        arguments = [self.expression(argument, scope) for argument in call.args]
        keywords = {keyword.arg or "**": self.expression(keyword.value, scope) for keyword in call.keywords}
        if function := self.module.functions.get(name):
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
            raise Fault(f"{strange[0]} is not a category of this game. {suggestion(strange[0], known)}")
        if not isinstance(owner, Variable) or owner.type != SCENE_TYPE:
            raise expected("the scene before .all", owner)
        return Objects(frozenset(names))


def _unpack(target: ast.expr, value: Value) -> Iterator[tuple[str, Value]]:
    if isinstance(target, ast.Name):
        yield target.id, value
    elif isinstance(target, ast.Tuple):
        parts = (value,) * len(target.elts) if isinstance(value, Faulty) else value
        if not isinstance(parts, tuple) or len(parts) != len(target.elts):
            raise Fault(f"This needs {len(target.elts)} values to assign.")
        for name, part in zip(target.elts, parts, strict=True):
            yield from _unpack(name, part)
    else:
        raise Fault("Only plain names can be assigned to.")
