"""A compiled policy, and how it plays alone."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from math import prod

import numpy as np

from ..compute.graph import Kind, Node, TooLarge
from ..compute.machine import Machine
from ..compute.tape import frontier
from ..compute.world import World, state_blocks
from ..files import MAX_BYTES
from ..games.spec import GameSpec, Observation
from ..problems import RULES_FILE, VALUATIONS_FILE, PolicyError, Problems
from ..rules.analysis import BLENDING, analyse
from ..rules.reasoning import Reasoning
from ..rules.syntax import parse_rules
from ..valuations.compiler import compile_valuations
from ..valuations.module import read_module

THRESHOLD = 0.01
"""No rule fires below it."""
NO_RULE = -1
_CELLS_AT_ONCE = 20_000_000


class Program:
    """Observations are batched: objects [batch, slots, columns] and scene [batch, columns]."""

    def __init__(self, spec: GameSpec, rules: str, valuations: str) -> None:
        self.spec, self.world = spec, World(spec)
        in_rules, in_valuations = Problems(RULES_FILE), Problems(VALUATIONS_FILE)
        for text, problems in ((rules, in_rules), (valuations, in_valuations)):
            if len(text.encode(errors="replace")) > MAX_BYTES:
                problems.add(1, f"This file is larger than the limit of {MAX_BYTES:,} bytes.")
                raise PolicyError(problems)
        module = read_module(valuations, spec, in_valuations)
        self.valuations = compile_valuations(module, self.world, in_valuations) if module else {}
        self.rules = parse_rules(rules, in_rules)
        analysis = analyse(self.rules, module and module.signatures, spec, in_rules)
        if in_rules or in_valuations:
            raise PolicyError([*in_rules, *in_valuations])

        facts = {name: valuation.table for name, valuation in self.valuations.items()}
        reasoning, bodies, rule = Reasoning(self.world, self.rules, analysis, facts), [], self.rules[0]
        try:
            for stratum in analysis.strata:
                rule = analysis.definitions[stratum[0]][0]
                reasoning.derive(stratum)
            for rule in analysis.targets:
                bodies.append(reasoning.body(rule).node)
            self.bodies = self.world.graph.node("stack", bodies, Kind.GRADED, (len(bodies),))
        except TooLarge as error:
            in_rules.add(rule.line, f"This is too large: {error}.")
            raise PolicyError(in_rules) from None

        used = {atom.predicate for rule in self.rules for atom in rule.atoms}
        self.tables = {name: table for name, table in reasoning.tables.items() if name in used}
        """Of every predicate that a rule uses."""
        self.analysis = analysis
        self.weights = np.array([rule.weight for rule in self.rules])
        self.weights_input = reasoning.weights
        self.heads = (*spec.actions, *BLENDING)
        self.deciding = np.array([number for number, rule in enumerate(self.rules) if rule in analysis.targets])
        """The numbers of the action and blending rules: the rows of `bodies`."""
        self.targets = np.array([self.heads.index(target) for target in analysis.targets.values()])
        """For each of those, its place in `heads`."""
        self._action_weights = np.where(self.targets < len(spec.actions), self.weights[self.deciding], 0)
        self._machines: dict[tuple[Node, ...], Machine] = {}

    @property
    def actions(self) -> list[str]:
        """Those that the rules can choose."""
        return [action for number, action in enumerate(self.spec.actions) if number in self.targets]

    @cached_property
    def fact_nodes(self) -> list[Node]:
        return frontier([self.bodies], [self.weights_input])

    def evaluate(self, nodes: Sequence[Node], observation: Observation) -> Sequence[np.ndarray]:
        """The value of each node, as [*node.shape, batch]."""
        numbers = self._numbers(nodes, observation).T
        blocks = np.split(numbers, list(accumulate(prod(node.shape) for node in nodes)))
        return [block.reshape(*node.shape, numbers.shape[1]) for node, block in zip(nodes, blocks, strict=False)]

    def portions(self, observation: Observation) -> Iterator[Observation]:
        """A long record in batches that are small enough to evaluate."""
        size = max(1, min(1024, _CELLS_AT_ONCE // self.world.graph.cells))
        for start in range(0, len(observation["scene"]), size):
            yield {key: array[start : start + size] for key, array in observation.items()}

    def decide(self, observation: Observation) -> tuple[np.ndarray, np.ndarray]:
        """The action [batch] of highest value, and the row of `bodies` that decided, or NO_RULE.

        Ties go to the earlier rule.
        """
        return self._choose(self._numbers([self.bodies], observation))

    def facts(self, observation: Observation) -> np.ndarray:
        """[batch, facts]: all the reasoning that no weight affects, for `Reasoner` to finish."""
        return self.facts_and_decision(observation)[0]

    def facts_and_decision(self, observation: Observation) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """What `facts` and `decide` give, at the cost of one."""
        numbers, rules = self._numbers([self.bodies, *self.fact_nodes], observation), len(self.deciding)
        return numbers[:, rules:].astype(np.float32), *self._choose(numbers[:, :rules])

    def _choose(self, bodies: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        values = bodies * self._action_weights
        best, fires = values.argmax(1), values.max(1) >= THRESHOLD
        return np.where(fires, self.targets[best], 0), np.where(fires, best, NO_RULE)

    def _numbers(self, nodes: Sequence[Node], observation: Observation) -> np.ndarray:
        if (key := tuple(nodes)) not in self._machines:
            self._machines[key] = Machine(self.world.state, {self.weights_input: self.weights}, nodes)
        blocks = state_blocks(observation["objects"], observation["scene"])
        return self._machines[key](np.concatenate(blocks, axis=1, dtype=np.float64))
