"""The numbers of a policy that can be tuned, read from and written into its text."""

import ast
from collections.abc import Iterator, Mapping

from ..problems import Problems
from ..rules.syntax import parse_rules
from ..valuations.source import assigned, parse, top_level

WEIGHT = "weight@"
"""With a rule's place in the file, counted from 1, the name of its weight."""


def _constants(valuations: str) -> Iterator[tuple[str, float, ast.expr]]:
    for name, expression in filter(None, map(assigned, top_level(parse(valuations)))):
        negative = isinstance(expression, ast.UnaryOp) and isinstance(expression.op, ast.USub)
        literal = expression.operand if isinstance(expression, ast.UnaryOp) and negative else expression
        if isinstance(literal, ast.Constant) and type(literal.value) in (int, float):
            yield name, ast.literal_eval(expression), expression


def read_numbers(rules: str, valuations: str) -> dict[str, float]:
    """The constants that are plain numbers, and the written weights."""
    weights = enumerate((rule.written_weight for rule in parse_rules(rules, Problems(""))), 1)
    constants = {name: value for name, value, _ in _constants(valuations)}
    return constants | {f"{WEIGHT}{place}": weight for place, weight in weights if weight is not None}


def write_numbers(rules: str, valuations: str, numbers: Mapping[str, float]) -> tuple[str, str]:
    """Both texts, with nothing changed but those numbers."""
    for place, rule in reversed(list(enumerate(parse_rules(rules, Problems("")), 1))):
        if (weight := numbers.get(f"{WEIGHT}{place}")) is not None:
            start, end = rule.weight_span
            rules = f"{rules[:start]}{weight:g}{' ' * (start == end)}{rules[end:]}"
    # The syntax tree counts columns in bytes.
    source = valuations.encode()
    lines = source.splitlines(keepends=True)
    for name, _, place in reversed(list(_constants(valuations))):
        if name in numbers and place.end_lineno and place.end_col_offset:
            start = sum(map(len, lines[: place.lineno - 1])) + place.col_offset
            end = sum(map(len, lines[: place.end_lineno - 1])) + place.end_col_offset
            source = source[:start] + f"{numbers[name]:.10g}".encode() + source[end:]
    return rules, source.decode()
