"""The top level of `valuations.py`: its constants and the signatures of its functions."""

import ast
import re
from dataclasses import dataclass, field

from ..compute.world import SCENE_TYPE, Type
from ..errors import suggestion
from ..games.spec import SCENE, GameSpec
from ..problems import Problems
from .builtins import MATH_CONSTANTS, MATH_FUNCTIONS
from .source import assigned, parse_python, top_level

_CONSTANT = re.compile(r"_*[A-Z][A-Z0-9_]*")


@dataclass(frozen=True)
class Module:
    constants: dict[str, ast.expr] = field(default_factory=dict)
    functions: dict[str, ast.FunctionDef] = field(default_factory=dict)
    signatures: dict[str, tuple[Type, ...] | None] = field(default_factory=dict)
    """Of the predicates, which are the functions that are not helpers. None where it is faulty."""
    imported: dict[str, str] = field(default_factory=lambda: {"math": "math"})
    """What each imported name stands for, such as `math` or `math.pi`."""


def read_module(text: str, spec: GameSpec, problems: Problems) -> Module | None:
    if (tree := parse_python(text, problems)) is None:
        return None
    module = Module()
    for node in filter(harmless_import, ast.walk(tree)):
        module.imported.update(_imported(node))
    for statement in top_level(tree):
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
            if not harmless_import(statement):
                problems.add(statement.lineno, "Remove this import: categories and functions need none.")
        elif not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)):
            problems.add(statement.lineno, "Only functions and constants (NAME = 1.5) may stand at the top level.")
    return module


def harmless_import(node: ast.AST) -> bool:
    if isinstance(node, ast.Import):
        return all(alias.name in ("math", "typing") for alias in node.names)
    return isinstance(node, ast.ImportFrom) and node.module in ("math", "typing", "__future__")


def _imported(node: ast.AST) -> dict[str, str]:
    match node:
        case ast.Import(names=aliases):
            return {alias.asname or alias.name: alias.name for alias in aliases}
        case ast.ImportFrom(module="math", names=[ast.alias(name="*")]):
            return {name: f"math.{name}" for name in (*MATH_CONSTANTS, *MATH_FUNCTIONS)}
        case ast.ImportFrom(module="math", names=aliases):
            return {alias.asname or alias.name: f"math.{alias.name}" for alias in aliases}
    return {}


def no_category(name: str, spec: GameSpec, known: list[str]) -> str:
    return f"{name} is not a category of the policy's game, {spec.name}. {suggestion(name, known)}"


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
        message = no_category(strange[0], spec, known)
    elif SCENE in names and frozenset(names) != SCENE_TYPE:
        message = f"{parameter.arg} cannot be both the Scene and an object."
    else:
        return frozenset(names)
    problems.add(parameter.lineno, message)
    return frozenset()


def type_names(annotation: ast.expr | None) -> list[str]:
    """The names in `A`, `A | B` or `Union[A, B]`; none if it is anything else."""
    pending, names = [annotation], []
    while pending:
        match pending.pop():
            case ast.Name(id=name):
                names.append(name)
            case ast.Constant(value=str(quoted)):
                names.extend(part.strip() for part in quoted.split("|"))
            case ast.BinOp(left=left, op=ast.BitOr(), right=right):
                pending += [right, left]
            case ast.Subscript(value=ast.Name(id="Union") | ast.Attribute(attr="Union"), slice=ast.Tuple(elts=members)):
                pending += reversed(members)
            case _:
                return []
    return names
