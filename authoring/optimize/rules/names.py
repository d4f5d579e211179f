"""Renaming predicates and constants, so that several policies can share one pair of files."""

import ast
import io
import re
import tokenize
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count, pairwise

from ....agents.policy.model import Policy
from ....agents.rules.analysis import target_of
from ....agents.valuations.source import assigned, parse, top_level


def reachable(names: Iterable[str], uses: Mapping[str, set[str]]) -> set[str]:
    """The names, and all that they use at any depth."""
    found = fresh = set(names)
    while fresh := {used for name in fresh for used in uses.get(name, ())} - found:
        found |= fresh
    return found


def without_clashes(policies: Sequence[Policy]) -> list[Policy]:
    """A name that an earlier policy defines differently gets a number: `near` becomes `near_2`."""
    taken = {word for policy in policies for word in re.findall(r"\w+", f"{policy.rules} {policy.valuations}")}
    given: dict[str, dict[frozenset[str], str]] = defaultdict(dict)
    result = []
    for policy in policies:
        renames = {}
        for name, meaning in _meanings(policy).items():
            if meaning not in given[name]:
                numbered = next(new for number in count(2) if (new := f"{name}_{number}") not in taken)
                given[name][meaning] = numbered if given[name] else name
                taken.add(given[name][meaning])
            renames[name] = given[name][meaning]
        result.append(_renamed(policy, renames))
    return result


def _meanings(policy: Policy) -> dict[str, frozenset[str]]:
    """Of each function, constant and derived predicate: its definition, with those of all that it uses."""
    texts, uses = defaultdict[str, str](str), defaultdict[str, set[str]](set)
    for statement in top_level(parse(policy.valuations)):
        if name := statement.name if isinstance(statement, ast.FunctionDef) else (assigned(statement) or [""])[0]:
            texts[name] += ast.dump(statement)
            uses[name] |= {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
    for rule in policy.program.rules:
        if not target_of(rule, policy.meta.spec):
            texts[rule.head.predicate] += f"{rule.weight} {rule}"
            uses[rule.head.predicate] |= {atom.predicate for atom in rule.atoms}
    return {name: frozenset(texts[used] for used in reachable([name], uses) if used in texts) for name in texts}


def _renamed(policy: Policy, renames: Mapping[str, str]) -> Policy:
    # Only names that start in lower case are predicates, and a rule's variable may be spelt like a constant.
    rules = re.sub(r"%.*|\b[a-z]\w*", lambda word: renames.get(word[0], word[0]), policy.rules)
    lines = policy.valuations.split("\n")
    tokens = list(tokenize.generate_tokens(io.StringIO(policy.valuations).readline))
    for token, before in pairwise([*reversed(tokens), None]):
        # After a full stop it is a field of an object.
        if token and token.string in renames and not (before and before.string == "."):
            (row, start), end = token.start, token.end[1]
            lines[row - 1] = lines[row - 1][:start] + renames[token.string] + lines[row - 1][end:]
    return Policy(meta=policy.meta, rules=rules, valuations="\n".join(lines))
