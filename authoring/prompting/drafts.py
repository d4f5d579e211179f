"""A policy's text as replies change it. Stored cassettes are rebuilt through it, so its output must not change."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import unified_diff

from ...agents.files import Record
from ...agents.policy.numbers import write_numbers
from ...agents.problems import RULES_FILE, VALUATIONS_FILE
from ...agents.valuations.source import assigned, top_level, written
from .replies import Files, parse_block


class Draft(Record):
    rules: str = ""
    valuations: str = ""

    def with_files(self, files: Files) -> "Draft":
        """New rules replace the old. Functions and constants replace those of their name, and unused ones go."""
        rules = files.rules or self.rules
        if not (self.valuations or files.valuations):
            return Draft(rules=rules)
        parts = _used(_parts(self.valuations) | _parts(files.valuations or ""), rules)
        header = "\n".join(part.text for part in parts if not part.is_function).strip("\n")
        functions = [part.text.strip("\n") for part in parts if part.is_function]
        return Draft(rules=rules, valuations="\n\n\n".join(filter(None, [header, *functions])) + "\n")

    def with_numbers(self, numbers: Mapping[str, float]) -> "Draft":
        rules, valuations = write_numbers(self.rules, self.valuations, numbers)
        return Draft(rules=rules, valuations=valuations)

    def difference_from(self, old: "Draft") -> str:
        pairs = {RULES_FILE: (old.rules, self.rules), VALUATIONS_FILE: (old.valuations, self.valuations)}
        return "\n".join(
            line
            for name, (before, after) in pairs.items()
            for line in unified_diff(before.splitlines(), after.splitlines(), name, name, n=2, lineterm="")
        )


@dataclass(frozen=True)
class _Part:
    """A top-level statement, with the comments above it."""

    text: str
    is_function: bool
    is_named: bool
    uses: tuple[str, ...]


def _parts(code: str) -> dict[str, _Part]:
    lines, parts, done = code.split("\n"), {}, 0
    tree = parse_block(code)
    whole = set(tree.body)
    for statement in top_level(tree):
        is_function = isinstance(statement, ast.FunctionDef)
        name = statement.name if is_function else (assigned(statement) or [None])[0]
        # Each constant of `A, B = 1, 2` gets its own line, so that it can be replaced alone.
        own = (
            lines[done : statement.end_lineno]
            if statement in whole
            else [*lines[done : statement.lineno - 1], written(statement)]
        )
        text, done = "\n".join(own), statement.end_lineno or done
        uses = tuple(node.id for node in ast.walk(statement) if isinstance(node, ast.Name))
        parts[name or text.strip()] = _Part(re.sub(r"^\n+", "\n", text), is_function, name is not None, uses)
    return parts


def _used(parts: dict[str, _Part], rules: str) -> list[_Part]:
    pending, used = re.findall(r"\w+", re.sub(r"%.*", "", rules)), set()
    while pending:
        if (name := pending.pop()) in parts and name not in used:
            used.add(name)
            pending.extend(parts[name].uses)
    return [part for name, part in parts.items() if name in used or not part.is_named]
