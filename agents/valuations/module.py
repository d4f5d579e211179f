"""The top level of `valuations.py`: its constants and the signatures of its functions."""

import ast
import re
import warnings
from dataclasses import dataclass, field

from ..compute.world import SCENE, SCENE_TYPE, Type
from ..errors import suggestion
from ..games.spec import GameSpec
from ..problems import Problems

MATH_NAMES = ("hypot", "sqrt")
_CONSTANT = re.compile(r"_*[A-Z][A-Z0-9_]*")


@dataclass(frozen=True)
class Module:
    constants: dict[str, ast.expr] = field(default_factory=dict)
    functions: dict[str, ast.FunctionDef] = field(default_factory=dict)
    signatures: dict[str, tuple[Type, ...] | None] = field(default_factory=dict)
    """Of the predicates, which are the functions that are not helpers. None where it is faulty."""


def parse_python(text: str, problems: Problems) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except SyntaxError as error:
        problems.add(error.lineno or 1, f"This is not valid Python: {error.msg}.")
    except (RecursionError, MemoryError, ValueError):
        problems.add(1, "This cannot be parsed: it is nested too deeply, or is not text.")
    return None


def assigned(statement: ast.stmt) -> tuple[str, ast.expr] | None:
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)], value=value):
            return name, value
        case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value):
            return name, value
    return None


def read_module(text: str, spec: GameSpec, problems: Problems) -> Module | None:
    if (tree := parse_python(text, problems)) is None:
        return None
    module = Module()
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef):
            _add_function(module, statement, spec, problems)
        elif constant := assigned(statement):
            name, value = constant
            if not _CONSTANT.fullmatch(name):
                problems.add(statement.lineno, f"A constant's name is in upper case: write {name.upper()}.")
            if name in module.constants:
                problems.add(statement.lineno, f"{name} is set twice. Remove one.")
            module.constants[name] = value
        elif isinstance(statement, ast.Import | ast.ImportFrom):
            if not _harmless_import(statement):
                problems.add(statement.lineno, "Remove this import: categories and functions need none.")
        elif not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)):
            problems.add(statement.lineno, "Only functions and constants (NAME = 1.5) may stand at the top level.")
    return module


def _harmless_import(statement: ast.Import | ast.ImportFrom) -> bool:
    names = {alias.asname or alias.name for alias in statement.names} | {alias.name for alias in statement.names}
    if isinstance(statement, ast.Import):
        return names == {"math"}
    return names <= {"math": {*MATH_NAMES}, "__future__": {"annotations"}}.get(statement.module or "", set())


def _add_function(module: Module, function: ast.FunctionDef, spec: GameSpec, problems: Problems) -> None:
    name, arguments = function.name, function.args
    if name in module.functions:
        problems.add(function.lineno, f"{name} is defined twice. Remove or rename one.")
    if function.decorator_list:
        problems.add(function.decorator_list[0].lineno, "Decorators are not allowed. Remove it.")
    if arguments.vararg or arguments.kwarg or arguments.kwonlyargs or arguments.posonlyargs:
        problems.add(function.lineno, f"{name} may only have plain parameters, without * or /.")
    module.functions[name] = function
    if not name.startswith("_"):
        types = [_parameter_type(parameter, name, spec, problems) for parameter in arguments.args]
        module.signatures[name] = tuple(types) if all(types) else None


def _parameter_type(parameter: ast.arg, function: str, spec: GameSpec, problems: Problems) -> Type:
    known = [*spec.visible(category.name for category in spec.categories), SCENE]
    names = type_names(parameter.annotation)
    strange = [name for name in names if name not in known]
    if not names or {"float", "int", "bool"} & {*names}:
        message = f"Annotate {parameter.arg} with a category or Scene, or make {function} a helper: _{function}."
    elif strange:
        message = f"{strange[0]} is not a category of this game. {suggestion(strange[0], known)}"
    elif SCENE in names and frozenset(names) != SCENE_TYPE:
        message = f"{parameter.arg} cannot be both the Scene and an object."
    else:
        return frozenset(names)
    problems.add(parameter.lineno, message)
    return frozenset()


def type_names(annotation: ast.expr | None) -> list[str]:
    """The names in `A` or `A | B`; none if it is anything else."""
    pending, names = [annotation], []
    while pending:
        match pending.pop():
            case ast.Name(id=name):
                names.append(name)
            case ast.Constant(value=str(quoted)):
                names.extend(part.strip() for part in quoted.split("|"))
            case ast.BinOp(left=left, op=ast.BitOr(), right=right):
                pending += [right, left]
            case _:
                return []
    return names
