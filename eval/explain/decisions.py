"""The distributions that an actor draws its actions from."""

from typing import NamedTuple

import numpy as np
import torch

from ...agents.games.spec import Observation
from ...agents.networks.actor import AgentActor
from ...agents.play.episodes import Actor
from ...agents.policy.program import Program
from .footage import batches


class Decisions(NamedTuple):
    """`beta` is [steps], and the others [steps, actions]. A side that the agent lacks is all zeros."""

    beta: np.ndarray
    logic: np.ndarray
    neural: np.ndarray
    blended: np.ndarray


def decide(actor: Actor, program: Program, states: Observation) -> Decisions:
    if not isinstance(actor, AgentActor):
        certain = np.eye(len(program.spec.actions))[program.decide(states)[0]]
        return Decisions(np.zeros(len(certain)), certain, np.zeros_like(certain), certain)
    parts = []
    for _, batch in batches(states, 256):
        verdict = actor.verdict(batch)
        parts.append((verdict.beta, verdict.logic_policy, verdict.neural_policy, verdict.policy))
    return Decisions(*(torch.cat(each).double().numpy() for each in zip(*parts, strict=True)))
