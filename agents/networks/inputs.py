"""From observations to what an agent takes in. No weight affects this, so it is done once for each state."""

import numpy as np

from ..games.spec import Observation
from ..policy.program import NO_RULE, Program
from .architecture import Architecture
from .features import ObjectFeatures


class Encoder:
    """Its results are keyed by the names of `Agent.forward`'s parameters, and hold only what the agent uses."""

    def __init__(self, program: Program, architecture: Architecture) -> None:
        self._program, self._architecture = program, architecture
        self._features = ObjectFeatures(program.spec)

    def __call__(self, observation: Observation) -> dict[str, np.ndarray]:
        return self.for_rules(observation) | self.for_networks(observation)

    def for_rules(self, observation: Observation) -> dict[str, np.ndarray]:
        """`facts` [batch, facts], and the `decision` [batch] of the rules as written: an action, or NO_RULE."""
        if not self._architecture.has_rules:
            return {}
        facts, action, rule = self._program.facts_and_decision(observation)
        return {"facts": facts, "decision": np.where(rule == NO_RULE, NO_RULE, action)}

    def for_networks(self, observation: Observation) -> dict[str, np.ndarray]:
        """`features` [batch, features] and `pixels` [batch, 4, 84, 84]."""
        inputs = {"features": self._features(observation)} if self._architecture.has_features else {}
        return inputs | ({"pixels": observation["pixels"]} if self._architecture.pixels else {})
