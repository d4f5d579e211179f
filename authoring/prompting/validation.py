"""What is wrong with a model's draft, in words that go back to the model."""

import ast
from collections.abc import Iterator

from ...agents.policy.model import Policy, PolicyMeta
from ...agents.problems import RULES_FILE, VALUATIONS_FILE, PolicyError, Problem
from ...agents.valuations.source import parse
from ...eval.samples import dry_run, ever_acts
from .drafts import Draft
from .templates import LIMITS

MAX_PROBLEMS = 25


def as_policy(draft: Draft, meta: PolicyMeta) -> Policy:
    return Policy(meta=meta, rules=draft.rules, valuations=draft.valuations)


def static_problems(draft: Draft, meta: PolicyMeta) -> list[str]:
    try:
        return list(_too_many_rules(as_policy(draft, meta), LIMITS.rules))
    except PolicyError as error:
        return _quoted(error.problems, draft)


def all_problems(draft: Draft, meta: PolicyMeta, given: Draft | None) -> list[str]:
    """What a person wrote in the `given` policy is not held to the limits of readability."""
    try:
        policy = as_policy(draft, meta)
    except PolicyError as error:
        return _quoted(error.problems, draft)
    given_rules = len(as_policy(given, meta).program.rules) if given else 0
    problems = [*_too_many_rules(policy, max(LIMITS.rules, given_rules)), *_unreadable(draft, given or Draft())]
    problems += _quoted(dry_run(policy), draft)
    if not ever_acts(policy):
        problems.append("No action rule held in any of several hundred real states from the start of the game.")
    return problems[:MAX_PROBLEMS]


def _quoted(problems: list[Problem], draft: Draft) -> list[str]:
    """Each with the text of its line, since the model never saw the merged file's line numbers."""
    lines = {RULES_FILE: draft.rules.split("\n"), VALUATIONS_FILE: draft.valuations.split("\n")}
    return [
        f"{problem.file}, at `{''.join(lines[problem.file][problem.line - 1 : problem.line]).strip()[:160]}`: "
        + problem.message
        for problem in problems[:MAX_PROBLEMS]
    ]


def _too_many_rules(policy: Policy, limit: int) -> Iterator[str]:
    if (count := len(policy.program.rules)) > limit:
        yield f"There are {count} rules, and the limit is {limit}."


def _unreadable(draft: Draft, given: Draft) -> Iterator[str]:
    if (count := len(draft.valuations.splitlines())) > (limit := max(LIMITS.lines, len(given.valuations.splitlines()))):
        yield f"{VALUATIONS_FILE} comes to {count} lines with the blank ones, and the limit is {limit}."
    for line in draft.valuations.splitlines():
        if len(line) > LIMITS.width and line not in given.valuations:
            yield f"The line `{line.strip()[:40]}...` has {len(line)} characters, and the limit is {LIMITS.width}."
    lines = draft.valuations.split("\n")
    for function in parse(draft.valuations).body:
        source = "\n".join(lines[function.lineno - 1 : function.end_lineno])
        if isinstance(function, ast.FunctionDef) and source not in given.valuations:
            if (length := len(source.splitlines())) > LIMITS.function_lines:
                yield f"{function.name} has {length} lines, and the limit is {LIMITS.function_lines}."
            if not function.name.startswith("_") and not ast.get_docstring(function):
                yield f"{function.name} needs a docstring."
