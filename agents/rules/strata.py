"""The order in which predicates are derived."""

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter

from ..problems import Problems
from .syntax import Rule


def stratify(definitions: Mapping[str, list[Rule]], problems: Problems) -> list[list[str]]:
    """Groups of predicates that depend on each other, each after those that it needs."""
    needs = {
        name: {atom.predicate for rule in rules for atom in rule.atoms if atom.predicate in definitions}
        for name, rules in definitions.items()
    }
    group = _groups(needs)
    members: dict[str, list[str]] = {}
    for name, rules in definitions.items():
        members.setdefault(group[name], []).append(name)
        for rule in rules:
            for atom in rule.atoms:
                if atom.negated and group.get(atom.predicate) == group[name]:
                    problems.add(rule.line, f"{name} depends on its own negation, through `{atom}`. Break the cycle.")
    order = {
        first: sorted({group[need] for name in names for need in needs[name]} - {first})
        for first, names in members.items()
    }
    return [sorted(members[first]) for first in TopologicalSorter(order).static_order()]


def _groups(needs: Mapping[str, set[str]]) -> dict[str, str]:
    """For each predicate, the alphabetically first of those that it needs and that need it."""
    try:
        TopologicalSorter({name: others - {name} for name, others in needs.items()}).prepare()
        return {name: name for name in needs}
    except CycleError:
        # SciPy is slow to import, and few policies need it.
        from scipy.sparse import coo_matrix
        from scipy.sparse.csgraph import connected_components

    place = {name: number for number, name in enumerate(sorted(needs))}
    rows, columns = zip(*((place[name], place[need]) for name in needs for need in needs[name]), strict=True)
    edges = coo_matrix(([1] * len(rows), (rows, columns)), shape=(len(place), len(place)))
    labels, first = connected_components(edges, connection="strong")[1], {}
    return {name: first.setdefault(label, name) for name, label in zip(place, labels, strict=True)}
