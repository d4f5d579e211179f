"""Parsing `rules.pl`, one clause at a time so that every faulty clause is reported."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken

from ..errors import look_alike
from ..problems import Problems

MAX_RULES = 5_000
MAX_TERMS = 1_000
"""Literals and arguments in one rule."""
_GRAMMAR = r"""
    start: [WEIGHT ":"?] atom [":-" literal ("," literal)*] "."
    ?literal: atom | negation | different
    negation: ("not" | "\\+") (atom | "(" atom ")")
    different: VARIABLE "!=" VARIABLE
    atom: NAME ["(" [VARIABLE ("," VARIABLE)*] ")"]
    NAME: /[a-z]\w*/
    VARIABLE: /[A-Z_]\w*/
    WEIGHT: /-?(\d+(\.\d+)?|\.\d+)([eE]-?\d+)?/
    %ignore /\s+/
"""
_CLAUSE = re.compile(r"(?=\S)(?:[^.]|\.(?=\d))*+\.?")


@dataclass(frozen=True)
class Literal:
    predicate: str
    variables: tuple[str, ...]
    negated: bool = False

    def __str__(self) -> str:
        if self.predicate == "!=":
            return " != ".join(self.variables)
        shown = ", ".join(name.partition("#")[0] for name in self.variables)
        return "not " * self.negated + self.predicate + (f"({shown})" if shown else "")


@dataclass(frozen=True, eq=False)
class Rule:
    head: Literal
    body: tuple[Literal, ...]
    written_weight: float | None
    line: int
    weight_span: tuple[int, int]
    """Where in the text the weight stands, or would."""

    @property
    def weight(self) -> float:
        return 1.0 if self.written_weight is None else self.written_weight

    @property
    def atoms(self) -> list[Literal]:
        return [literal for literal in self.body if literal.predicate != "!="]

    def __str__(self) -> str:
        return f"{self.head} :- {', '.join(map(str, self.body))}." if self.body else f"{self.head}."


class _Build(Transformer):
    def __init__(self) -> None:
        super().__init__()
        self._fresh = count()

    def atom(self, parts: list[Token | None]) -> Literal:
        name, *variables = (str(part) for part in parts if part is not None)
        return Literal(name, tuple(f"_#{next(self._fresh)}" if each == "_" else each for each in variables))

    def negation(self, parts: list[Literal]) -> Literal:
        return Literal(parts[0].predicate, parts[0].variables, negated=True)

    def different(self, parts: list[Token]) -> Literal:
        return Literal("!=", tuple(map(str, parts)))

    def start(self, parts: list[Any]) -> list[Any]:
        return parts


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic")


def parse_rules(text: str, problems: Problems) -> list[Rule]:
    # Every offset is kept.
    code = re.sub(r"%.*", lambda comment: " " * len(comment[0]), text)
    rules, line, counted, build = [], 1, 0, _Build()
    for number, clause in enumerate(_CLAUSE.finditer(code)):
        line, counted = line + code.count("\n", counted, clause.start()), clause.start()
        if number == MAX_RULES:
            problems.add(line, f"A policy may have at most {MAX_RULES:,} rules.")
            return []
        if clause[0].count(",") > MAX_TERMS:
            problems.add(line, f"A rule may have at most {MAX_TERMS:,} literals and arguments. Is a full stop missing?")
            continue
        try:
            weight, head, *body = build.transform(_parser().parse(clause[0]))
        except (UnexpectedCharacters, UnexpectedToken) as error:
            problems.add(line + max(error.line, 1) - 1, _explain(error) + look_alike("".join(clause[0].split())))
            continue
        if weight and not 0 <= float(weight) <= 1:
            problems.add(line, f"A weight lies between 0 and 1, and {weight} does not.")
        span = (clause.start(), clause.start() + len(weight or ""))
        rules.append(Rule(head, tuple(filter(None, body)), weight and float(weight), line, span))
    return rules


def _explain(error: UnexpectedCharacters | UnexpectedToken) -> str:
    if isinstance(error, UnexpectedCharacters):
        advice = {
            "#": "Comments start with %.",
            ";": "For 'or', write a second rule with the same head.",
            **dict.fromkeys("<>=+*/\\", "Rules only test A != B. Put arithmetic into a function in valuations.py."),
        }
        return f"Unexpected {error.char!r}. " + advice.get(error.char, "A rule reads: 0.8 head(X) :- a(P), not b(P).")
    if error.token.type == "$END":
        return "The rule is not finished. End it with a full stop."
    if error.expected == {"VARIABLE"} or error.expected == {"VARIABLE", "RPAR"}:
        return f"Expected a variable, not {str(error.token)!r}. Arguments are names that start with a capital."
    if "DOT" in error.expected:
        return f"Unexpected {str(error.token)!r}. Is a comma, :- or the previous rule's full stop missing before it?"
    return f"Unexpected {str(error.token)!r}. A rule reads: 0.8 head(X) :- a(P), not b(P)."
