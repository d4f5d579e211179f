"""Forward reasoning, as nodes of a graph.

A body is the product of its literals. A head is the maximum, over its rules and their bindings, of weight x body.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import prod

import numpy as np

from ..compute.graph import Kind, Node, joint_shape
from ..compute.tape import Loop, frontier
from ..compute.world import Table, Variable, World
from .analysis import Analysis
from .syntax import Rule


class Reasoning:
    def __init__(self, world: World, rules: Sequence[Rule], analysis: Analysis, facts: Mapping[str, Table]) -> None:
        self.world, self.graph, self.analysis = world, world.graph, analysis
        self.tables = dict(facts)
        self.weights = self.graph.input("weights", Kind.GRADED, (len(rules),))
        self._numbers = {rule: number for number, rule in enumerate(rules)}

    def derive(self, stratum: Sequence[str]) -> None:
        """Add the tables of derived predicates that need only each other and those already there."""
        definitions, graph = self.analysis.definitions, self.graph
        heads = {name: self.world.variables(self.analysis.signatures[name]) for name in stratum}
        if not any(atom.predicate in heads for name in stratum for rule in definitions[name] for atom in rule.atoms):
            self.tables |= {name: Table(self._head(name, heads[name]), heads[name]) for name in stratum}
            return
        nothing = [graph.combine("multiply", [self.world.present(heads[name]), graph.constant(0)]) for name in stratum]
        current = [
            graph.input(f"#{name}", Kind.GRADED, zero.shape) for name, zero in zip(stratum, nothing, strict=True)
        ]
        self.tables |= {name: Table(node, heads[name]) for name, node in zip(stratum, current, strict=True)}
        following = [graph.real(self._head(name, heads[name])) for name in stratum]
        given = frontier(following, current)
        # No value exceeds 1, so the best derivation of an atom uses each other atom at most once on any path.
        loop = Loop(current, given, following, max_steps=sum(prod(node.shape) for node in current))
        settled = graph.node("loop", [*nothing, *given], Kind.GRADED, (), loop)
        for index, (name, node) in enumerate(zip(stratum, current, strict=True)):
            item = graph.node("item", [settled, graph.setting(index)], Kind.GRADED, node.shape)
            self.tables[name] = Table(item, heads[name])

    def body(self, rule: Rule) -> Table:
        """For each binding of the head's variables, the best product of the literals."""
        world, graph, types = self.world, self.graph, self.analysis.types[rule]
        variables = dict(zip(types, world.variables(types.values()), strict=True))
        mentions = Counter(name for literal in (rule.head, *rule.body) for name in {*literal.variables})
        factors, covered = [], set()
        for literal in rule.body:
            arguments = [variables[name] for name in literal.variables]
            if literal.predicate == "!=":
                factors.append(graph.negate(world.same(*arguments)))
                continue
            atom = world.bind(self.tables[literal.predicate], arguments)
            if literal.negated:
                local = [name for name in literal.variables if mentions[name] == 1]
                atom = graph.negate(self._exists([atom], [variables[name] for name in local]))
                covered.update(local)
            else:
                covered.update(literal.variables)
            factors.append(atom)
        # Tables are zero for absent objects. Any other variable needs its own test.
        factors += [world.present([each]) for name, each in variables.items() if each.slots and name not in covered]
        free = [each for name, each in variables.items() if name not in rule.head.variables]
        head = tuple(variables[name] for name in rule.head.variables)
        return Table(self._exists(factors or [world.mask(True)], free), head)

    def _exists(self, factors: list[Node], variables: Sequence[Variable]) -> Node:
        """Maximise the product over one variable at a time, the cheapest first, so that few bindings are formed."""
        axes = sorted({variable.axis for variable in variables if variable.axis is not None})
        while axes := [axis for axis in axes if any(factor.spans(axis) for factor in factors)]:
            touching = {axis: [factor for factor in factors if factor.spans(axis)] for axis in axes}
            axis = min(axes, key=lambda each: prod(joint_shape(factor.shape for factor in touching[each])))
            best = self.graph.reduce("exists", self.graph.combine("multiply", touching[axis]), axis)
            factors = [best, *(factor for factor in factors if not factor.spans(axis))]
        return self.graph.combine("multiply", factors)

    def _head(self, name: str, head: tuple[Variable, ...]) -> Node:
        world, derivations = self.world, []
        for rule in self.analysis.definitions[name]:
            body, names = self.body(rule), rule.head.variables
            firsts = [place for place, each in enumerate(names) if names.index(each) == place]
            distinct = Table(body.node, tuple(body.variables[place] for place in firsts))
            factors = [world.bind(distinct, [head[place] for place in firsts])]
            repeats = [
                (head[names.index(each)], head[place]) for place, each in enumerate(names) if place not in firsts
            ]
            factors += [world.same(first, again) for first, again in repeats if first.slots]
            if rule.written_weight is not None:
                factors.append(self.graph.take(self.weights, np.array(self._numbers[rule])))
            derivations.append(self.graph.combine("multiply", factors))
        return self.graph.combine("or", derivations)
