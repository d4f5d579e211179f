"""From observations to what an agent takes in. No weight affects this, so it is done once for each state."""

import numpy as np

from ..games.spec import Observation
from ..policy.program import NO_RULE, THRESHOLD, Program
from .architecture import Architecture
from .features import ObjectFeatures


class Encoder:
    """Its results are keyed by the names of `Agent.forward`'s parameters, and hold only what the agent uses."""

    def __init__(self, program: Program, architecture: Architecture) -> None:
        self._program, self._architecture = program, architecture
        self._features = ObjectFeatures(program.spec)
        chooses_action = program.targets < len(program.spec.actions)
        self._action_weights = (program.weights[program.deciding] * chooses_action)[:, None]

    def __call__(self, observation: Observation) -> dict[str, np.ndarray]:
        return self.for_rules(observation) | self.for_networks(observation)

    def for_rules(self, observation: Observation) -> dict[str, np.ndarray]:
        """`facts` [batch, facts], and the `decision` [batch] of the rules as written: an action, or NO_RULE."""
        if not self._architecture.has_rules:
            return {}
        program = self._program
        # `Program.facts` and `Program.decide` would each compute every valuation.
        bodies, *facts = program.evaluate([program.bodies, *program.fact_nodes], observation)
        values = bodies * self._action_weights
        return {
            "facts": np.concatenate([fact.reshape(-1, fact.shape[-1]) for fact in facts], dtype=np.float32).T,
            "decision": np.where(values.max(0) >= THRESHOLD, program.targets[values.argmax(0)], NO_RULE),
        }

    def for_networks(self, observation: Observation) -> dict[str, np.ndarray]:
        """`features` [batch, features] and `pixels` [batch, 4, 84, 84]."""
        inputs = {"features": self._features(observation)} if self._architecture.has_features else {}
        return inputs | ({"pixels": observation["pixels"]} if self._architecture.pixels else {})
