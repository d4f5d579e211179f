"""Between the text of `valuations.py` and its syntax tree."""

import ast
import warnings
from collections.abc import Iterator

from ..errors import look_alike
from ..problems import Problems


def parse(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text)


def parse_python(text: str, problems: Problems) -> ast.Module | None:
    try:
        return parse(text)
    except SyntaxError as error:
        culprit = (error.text or "")[(error.offset or 1) - 1 :][:1]
        problems.add(error.lineno or 1, f"This is not valid Python: {error.msg}.{look_alike(culprit)}")
    except (RecursionError, MemoryError, ValueError):
        problems.add(1, "This cannot be parsed: it is nested too deeply, or is not text.")
    return None


def written(node: ast.AST) -> str:
    try:
        return ast.unparse(node)
    except (RecursionError, ValueError):
        return "..."


def top_level(tree: ast.Module) -> Iterator[ast.stmt]:
    """Its statements, with `A, B = 1, 2` as two."""
    for statement in tree.body:
        match statement:
            case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)) if len(names) == len(values):
                for name, value in zip(names, values, strict=True):
                    yield ast.copy_location(ast.Assign([name], value), statement)
            case _:
                yield statement


def assigned(statement: ast.stmt) -> tuple[str, ast.expr] | None:
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)], value=value):
            return name, value
        case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value):
            return name, value
    return None
