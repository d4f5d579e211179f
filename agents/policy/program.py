"""A compiled policy, and how it plays alone."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from ..compute.graph import Kind, Node, TooLarge
from ..compute.numpy_ops import OPS
from ..compute.tape import Backend, Tape, frontier
from ..compute.world import World, state_rows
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
        self.weights = np.array([rule.weight for rule in self.rules])
        self.weights_input = reasoning.weights
        self.heads = (*spec.actions, *BLENDING)
        self.deciding = np.array([number for number, rule in enumerate(self.rules) if rule in analysis.targets])
        """The numbers of the action and blending rules: the rows of `bodies`."""
        self.targets = np.array([self.heads.index(target) for target in analysis.targets.values()])
        """For each of those, its place in `heads`."""
        self._action_weights = np.where(self.targets < len(spec.actions), self.weights[self.deciding], 0)[:, None]
        self._tapes: dict[tuple[Node, ...], Tape] = {}

    @property
    def actions(self) -> list[str]:
        """Those that the rules can choose."""
        return [action for number, action in enumerate(self.spec.actions) if number in self.targets]

    @cached_property
    def fact_nodes(self) -> list[Node]:
        return frontier([self.bodies], [self.weights_input])

    def evaluate(self, nodes: Sequence[Node], observation: Observation) -> Sequence[np.ndarray]:
        """The value of each node, as [*node.shape, batch]."""
        if (key := tuple(nodes)) not in self._tapes:
            self._tapes[key] = Tape([self.world.state, self.weights_input], nodes, Backend(OPS))
        blocks = state_rows(observation["objects"], observation["scene"])
        state = np.concatenate(blocks, out=np.empty((*self.world.state.shape, len(observation["scene"]))))
        with np.errstate(all="ignore"):
            return self._tapes[key](state, self.weights[:, None])

    def portions(self, observation: Observation) -> Iterator[Observation]:
        """A long record in batches that are small enough to evaluate."""
        size = max(1, min(1024, _CELLS_AT_ONCE // self.world.graph.cells))
        for start in range(0, len(observation["scene"]), size):
            yield {key: array[start : start + size] for key, array in observation.items()}

    def facts(self, observation: Observation) -> np.ndarray:
        """[batch, facts]: all the reasoning that no weight affects, for `Reasoner` to finish."""
        values = self.evaluate(self.fact_nodes, observation)
        return np.concatenate([value.reshape(-1, value.shape[-1]) for value in values], dtype=np.float32).T

    def decide(self, observation: Observation) -> tuple[np.ndarray, np.ndarray]:
        """The action [batch] of highest value, and the row of `bodies` that decided, or NO_RULE.

        Ties go to the earlier rule.
        """
        values = self.evaluate([self.bodies], observation)[0] * self._action_weights
        best, fires = values.argmax(0), values.max(0) >= THRESHOLD
        return np.where(fires, self.targets[best], 0), np.where(fires, best, NO_RULE)
