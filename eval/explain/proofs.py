"""For one state: the objects with which a rule holds, or how far it gets.

The reasoner keeps only each predicate's values, so the bindings are searched for again, among those values.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from ...agents.compute.world import SCENE_TYPE, Type
from ...agents.policy.program import Program
from ...agents.rules.syntax import Literal, Rule

THE_SCENE = -1
"""Stands where a slot would."""
Truths = Mapping[str, dict[tuple[int, ...], float]]
"""For each predicate, the objects of which it is not 0."""


class Atom(NamedTuple):
    predicate: str
    objects: tuple[int, ...]


class Condition(NamedTuple):
    """A literal of a rule's body, with objects for its variables."""

    objects: tuple[int | None, ...]
    """None if there is no such object, or if a `not` holds of all of them."""
    value: float
    derived: Atom | None = None
    """Where the explanation goes on."""


class Proof(NamedTuple):
    rule: int
    value: float
    """Weight x body."""
    conditions: tuple[Condition, ...]
    """In the body's order, up to the first that is 0."""

    @property
    def weakest(self) -> int | None:
        """The place of the condition that holds least, unless all hold fully."""
        values = [condition.value for condition in self.conditions]
        return values.index(min(values)) if min(values, default=1) < 1 else None

    @property
    def progress(self) -> tuple[float, int]:
        """Rules that hold rank by their value, and the others by how far they got."""
        return self.value, 0 if self.value else len(self.conditions)


class _Stage(NamedTuple):
    literal: Literal
    fresh: tuple[str, ...]
    """The variables that it binds."""
    local: tuple[str, ...]
    """Those that appear only under its `not`."""
    needed: tuple[str, ...]
    """Those bound by now that a later literal reads."""


@cache
def _stages(rule: Rule) -> list[_Stage]:
    mentions = Counter(name for literal in (rule.head, *rule.body) for name in {*literal.variables})
    stages, bound = [], list(rule.head.variables)
    for place, literal in enumerate(rule.body):
        unbound = [name for name in dict.fromkeys(literal.variables) if name not in bound]
        local = tuple(name for name in unbound if literal.negated and mentions[name] == 1)
        fresh = tuple(name for name in unbound if name not in local)
        bound += fresh
        later = {name for each in rule.body[place + 1 :] for name in each.variables}
        stages.append(_Stage(literal, fresh, local, tuple(name for name in bound if name in later)))
    return stages


class Prover:
    def __init__(self, program: Program, weights: Sequence[float], truths: Truths, present: Sequence[int]) -> None:
        """Among equally good bindings, objects that come first in `present` are preferred."""
        self._program, self._weights, self._truths, self._present = program, weights, truths, present
        self._definitions = program.analysis.definitions
        self._candidates: dict[Type, list[int]] = {SCENE_TYPE: [THE_SCENE]}
        self._grounded: dict[Atom, Proof] = {}

    def deciding(self) -> list[Proof]:
        """Of each action and blending rule."""
        numbers = self._program.deciding.tolist()
        return [proof for number in numbers if (proof := self._prove(number, (THE_SCENE,), self._truths))]

    def support(self, proofs: Iterable[Proof]) -> dict[Atom, list[Proof]]:
        """For each derived atom below `proofs`: its best proof, or if it is false, every rule's attempt."""
        found: dict[Atom, list[Proof]] = {}
        pending = list(proofs)
        while pending:
            for _, _, atom in pending.pop().conditions:
                if atom and atom not in found:
                    true = atom.objects in self._truths[atom.predicate]
                    found[atom] = [self._best(atom)] if true else list(self._attempts(atom, self._truths))
                    pending += found[atom]
        return found

    def _best(self, atom: Atom) -> Proof:
        stratum = next(each for each in self._program.analysis.strata if atom.predicate in each)
        rules = (rule for name in stratum for rule in self._definitions[name])
        if atom not in self._grounded and any(each.predicate in stratum for rule in rules for each in rule.atoms):
            self._ground(stratum)
        return self._grounded.get(atom) or max(self._attempts(atom, self._truths), key=lambda proof: proof.value)

    def _ground(self, stratum: Sequence[str]) -> None:
        """Prove recursive atoms from those proved before them, so that no proof goes round in a circle."""
        settled = {**self._truths, **{name: {} for name in stratum}}
        pending, before = [Atom(name, objects) for name in stratum for objects in self._truths[name]], None
        while len(pending) != before:
            before = len(pending)
            for atom in pending:
                final = self._truths[atom.predicate][atom.objects]
                if proof := next((p for p in self._attempts(atom, settled) if p.value >= final * (1 - 1e-9)), None):
                    self._grounded[atom], settled[atom.predicate][atom.objects] = proof, final
            pending = [atom for atom in pending if atom not in self._grounded]

    def _attempts(self, atom: Atom, truths: Truths) -> Iterator[Proof]:
        numbers = (number for number, rule in enumerate(self._program.rules) if rule.head.predicate == atom.predicate)
        return filter(None, (self._prove(number, atom.objects, truths) for number in numbers))

    def _prove(self, number: int, objects: tuple[int, ...], truths: Truths) -> Proof | None:
        """The best binding, or else one that gets furthest through the body. None if the head does not fit."""
        rule = self._program.rules[number]
        types, head = self._program.analysis.types[rule], list(zip(rule.head.variables, objects, strict=True))
        given = dict(head)
        if any(given[name] != slot or slot not in self._of(types[name]) for name, slot in head):
            return None
        # Of the partial bindings that agree on all that is still needed, only the best is kept.
        kept: list[tuple[float, dict[str, int], tuple[Condition, ...]]] = [(1.0, given, ())]
        for stage in _stages(rule):
            following, miss = {}, None
            for value, binding, conditions in kept:
                for bound in self._extend(binding, stage.fresh, types):
                    condition = self._test(stage, bound, types, truths)
                    key, worth = tuple(bound[name] for name in stage.needed), value * condition.value
                    if worth > (following[key][0] if key in following else 0):
                        following[key] = (worth, bound, (*conditions, condition))
                    miss = miss or (*conditions, condition)
            if not following:
                _, binding, conditions = kept[0]
                slots = (binding.get(n, next(iter(self._of(types[n])), None)) for n in stage.literal.variables)
                return Proof(number, 0.0, miss or (*conditions, Condition(tuple(slots), 0.0)))
            kept = list(following.values())
        value, _, conditions = kept[0]
        return Proof(number, value * self._weights[number], conditions)

    def _test(self, stage: _Stage, binding: dict[str, int], types: Mapping[str, Type], truths: Truths) -> Condition:
        name, variables = stage.literal.predicate, stage.literal.variables
        tried = [tuple(bound[each] for each in variables) for bound in self._extend(binding, stage.local, types)]
        if name == "!=":
            return Condition(tried[0], float(tried[0][0] != tried[0][1]))
        if not tried:
            return Condition(tuple(map(binding.get, variables)), 1.0)
        objects = max(tried, key=lambda each: truths[name].get(each, 0))
        value, derived = truths[name].get(objects, 0.0), Atom(name, objects) if name in self._definitions else None
        if not stage.literal.negated:
            return Condition(objects, value, derived)
        # Where a `not` holds of several objects, none of them is the reason.
        return Condition(
            objects if value or len(tried) == 1 else tuple(map(binding.get, variables)), 1 - value, derived
        )

    def _extend(self, binding: dict[str, int], names: Sequence[str], types: Mapping[str, Type]) -> list[dict[str, int]]:
        choices = product(*(self._of(types[name]) for name in names))
        return [binding | dict(zip(names, chosen, strict=True)) for chosen in choices]

    def _of(self, type_: Type) -> list[int]:
        if type_ not in self._candidates:
            categories = self._program.spec.slot_categories
            self._candidates[type_] = [slot for slot in self._present if categories[slot].name in type_]
        return self._candidates[type_]
