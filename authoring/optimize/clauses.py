"""Clauses for `good`, and the literals that they are made of."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...agents.errors import InputError
from .problem import Facts

_RELATIONS = {"=": operator.eq, "=<": operator.le, ">": operator.gt}
_CUTS = 8
"""The most bounds that are tried for one number."""


@dataclass(frozen=True)
class Literal:
    predicate: str
    relation: str
    value: float
    """A bool for a predicate that is true or false."""

    def __str__(self) -> str:
        if isinstance(self.value, bool):
            return self.predicate if self.value else f"not {self.predicate}"
        return f"{self.predicate} {self.relation} {self.value:.10g}"


@dataclass(frozen=True)
class Clause:
    body: tuple[Literal, ...]
    good: int
    """Examples that it covered when it was learned."""
    bad: int

    def covers(self, facts: Facts) -> np.ndarray:
        return np.all([_RELATIONS[each.relation](facts[each.predicate], each.value) for each in self.body], axis=0)

    def __str__(self) -> str:
        return f"good :- {', '.join(map(str, self.body))}."


def features(clauses: Sequence[Clause], facts: Facts) -> np.ndarray:
    """[instances, clauses]"""
    return np.column_stack([clause.covers(facts) for clause in clauses])


def literals(facts: Facts, examples: int) -> tuple[list[tuple[str, str, float]], np.ndarray]:
    """The fields of every literal that tells some examples from others, and its truth [literals, examples]."""
    fields, rows = [], [np.empty((0, examples), bool)]
    for name, fact in facts.items():
        if (values := np.asarray(fact)).shape != (examples,):
            raise InputError(f"The predicate {name} has the shape {values.shape}. Give one value for each instance.")
        if values.dtype == bool:
            if 0 < np.count_nonzero(values) < examples:
                fields += [(name, "=", True), (name, "=", False)]
                rows += [values[None], ~values[None]]
            continue
        levels = np.unique(values)
        if len(levels) > _CUTS:
            quantiles = np.unique(np.sort(values)[np.arange(1, _CUTS) * examples // _CUTS])
            tests = dict.fromkeys(("=<", ">"), quantiles[quantiles < levels[-1]])
        else:
            # Where a bound would leave one value, the equation says the same more plainly.
            tests = {"=": levels if len(levels) > 1 else levels[:0], "=<": levels[1:-1], ">": levels[:-2]}
        for relation, bounds in tests.items():
            fields += [(name, relation, bound) for bound in bounds.tolist()]
            rows.append(_RELATIONS[relation](values, bounds[:, None]))
    return fields, np.concatenate(rows)
