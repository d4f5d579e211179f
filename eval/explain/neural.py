"""Integrated gradients of the network's probability for the action taken, from a state with nothing in it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from captum.attr import IntegratedGradients
from torch import Tensor

from ...agents.games.spec import Observation
from ...agents.networks.actor import AgentActor
from ...agents.networks.features import ObjectFeatures
from .footage import batches
from .screen import empty_screen, pixel_owners

ADVICE, REST = -2, -1
"""The last two columns of `Attributions.parts`: the rules' advice, and all that belongs to no object."""
_PIXEL_POINTS, _OBJECT_POINTS = 40, 64
"""Along the path. Each costs a pass forward and one backward."""


class Attributions(NamedTuple):
    parts: np.ndarray
    """[steps, slots + 2]. A row adds up to the probability in the state, less `baseline`."""
    baseline: np.ndarray
    """[steps]"""
    maps: np.ndarray | None
    """[steps, rows, columns], summed over the stack of frames, for a network on pixels."""


def attribute(actor: AgentActor, states: Observation, logic_policy: np.ndarray, actions: np.ndarray) -> Attributions:
    """`logic_policy` [steps, actions] is what an advised network is told. `actions` is [steps]."""
    spec, steps = actor.policy.program.spec, len(actions)
    parts, baseline = np.zeros((steps, len(spec.slot_categories) + 2)), np.zeros(steps)
    maps = np.zeros((steps, *states["pixels"].shape[2:]), np.float32) if actor.pixels else None
    for span, batch in batches(states, 4 if actor.pixels else 128):
        if maps is None:
            scores, owners, baseline[span] = _over_objects(actor, batch, logic_policy[span], actions[span])
        else:
            scores, owners, baseline[span] = _over_pixels(actor, batch, actions[span])
            maps[span] = scores
        np.add.at(parts[span], (np.indices(owners.shape)[0], owners), scores)
    return Attributions(parts, baseline, maps)


def _over_pixels(actor: AgentActor, batch: Observation, actions: np.ndarray) -> tuple[np.ndarray, ...]:
    pixels, spec = batch["pixels"], actor.policy.program.spec

    def policy(seen: Tensor) -> Tensor:
        return actor.agent.consult_network(seen, torch.empty(0))[0]

    seen, empty = pixels.astype(np.float32), empty_screen(pixels).astype(np.float32)
    scores, baseline = _integrate(policy, seen, empty, actions, _PIXEL_POINTS)
    return scores.sum(1), np.array([pixel_owners(spec, each, pixels.shape[1:]) for each in batch["objects"]]), baseline


def _over_objects(
    actor: AgentActor, batch: Observation, advice: np.ndarray, actions: np.ndarray
) -> tuple[np.ndarray, ...]:
    """The features of an absent object are zero, so zeros stand for no objects and no advice."""
    features = ObjectFeatures(actor.policy.program.spec)

    def policy(seen: Tensor) -> Tensor:
        return actor.agent.consult_network(seen[:, : features.size], seen[:, features.size :])[0]

    seen = np.concatenate([features(batch), advice], axis=1)
    scores, baseline = _integrate(policy, seen, np.zeros_like(seen), actions, _OBJECT_POINTS)
    return scores, np.concatenate([features.owners(batch["objects"]), np.full(advice.shape, ADVICE)], axis=1), baseline


def _integrate(
    policy: Callable[[Tensor], Tensor], seen: np.ndarray, empty: np.ndarray, actions: np.ndarray, points: int
) -> tuple[np.ndarray, np.ndarray]:
    """The attributions, shaped as `seen`, and the probability [batch] of `actions` in `empty`."""
    inputs, baselines, target = map(torch.from_numpy, (seen, empty, actions))
    scores = IntegratedGradients(policy).attribute(inputs, baselines, target, n_steps=points)
    with torch.no_grad():
        return scores.detach().numpy(), policy(baselines).gather(1, target[:, None])[:, 0].numpy()
