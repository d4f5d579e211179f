"""From a function's statements to its result. Calls are inlined, and both sides of an `if` are computed."""

import ast
from collections.abc import Sequence
from dataclasses import replace

from ..compute.graph import Node
from ..compute.world import World
from ..problems import Problems
from .expressions import Expressions, Names, Scope, unpack
from .module import Module, harmless_import
from .values import Fault, Faulty, Value, axes_in_use


class Functions(Expressions):
    def __init__(self, module: Module, world: World, problems: Problems) -> None:
        super().__init__(module, world, problems)
        self.results: dict[tuple[str, tuple[Value, ...]], Value] = {}
        self.calling: list[str] = []

    def inline(self, function: ast.FunctionDef, arguments: tuple[Value, ...]) -> Value:
        if function.name in self.calling:
            raise Fault(f"{function.name} calls itself. Only rules may be recursive.")
        self.handle(arguments)
        key = (function.name, arguments)
        if key not in self.results:
            self.calling.append(function.name)
            names = dict(zip((parameter.arg for parameter in function.args.args), arguments, strict=True))
            returns: list[tuple[Node, Value]] = []
            try:
                if self.block(function.body, Scope(names, axes_in_use(arguments)), self.always, returns) is not None:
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
            self.handle(tuple(names.values()))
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
                return scope.names | {name: part for target in targets for name, part in unpack(target, result)}
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                return scope.names | dict(unpack(target, self.expression(value, scope)))
            case ast.AugAssign(target=target, op=operator, value=value):
                result = self.ops.arithmetic(operator, self.expression(target, scope), self.expression(value, scope))
                return scope.names | dict(unpack(target, result))
            case ast.If(test=test, body=body, orelse=orelse):
                holds = self.condition(test, scope)
                yes = self.block(body, scope, self.both(reached, holds), returns)
                no = self.block(orelse, scope, self.both(reached, self.graph.negate(holds)), returns)
                return self.merge(holds, yes, no)
            case ast.Pass() | ast.Expr(value=ast.Constant()) | ast.AnnAssign(target=ast.Name()):
                return scope.names
            case _ if harmless_import(statement):
                return scope.names
            case ast.For() | ast.While():
                raise Fault("Loops are not allowed. Use any, all, sum, min or max over a generator.")
        raise Fault("Only assignments, if/else and `return VALUE` are allowed in a function.")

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
