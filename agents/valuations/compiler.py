"""From the constants and predicates of `valuations.py` to tables of truths."""

import ast
from dataclasses import dataclass

from ..compute.graph import Kind, Node, TooLarge
from ..compute.world import Table, World
from ..problems import Problems
from .expressions import Scope
from .functions import Functions
from .module import Module
from .source import written
from .values import Fault, Faulty, scalar


@dataclass(frozen=True)
class Valuation:
    table: Table
    unclamped: Node
    line: int
    signature: str
    description: str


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


class _Compiler(Functions):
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
        unclamped = self.ops.compute("where", present, graph.real(result), 0)
        table = Table(graph.combine("multiply", [truth, present]), variables)
        heading = f"{function.name}({written(function.args)})"
        return Valuation(table, unclamped, function.lineno, heading, ast.get_docstring(function) or "")
