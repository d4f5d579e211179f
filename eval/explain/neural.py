"""Integrated gradients of the network's probability for the action taken, from a state with nothing in it."""

from typing import NamedTuple

import numpy as np
import torch
from captum.attr import IntegratedGradients
from torch import Tensor

from ...agents.games.spec import GameSpec, Observation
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
        seen, empty, owners = (_pixels if actor.pixels else _features)(spec, batch)
        scores, parts[span, ADVICE], baseline[span] = _integrate(actor, seen, empty, logic_policy[span], actions[span])
        if maps is not None:
            maps[span] = scores = scores.sum(1)
        np.add.at(parts[span], (np.indices(owners.shape)[0], owners), scores)
    return Attributions(parts, baseline, maps)


def _pixels(spec: GameSpec, batch: Observation) -> tuple[np.ndarray, ...]:
    """What the network sees, the same without objects, and whose each part is."""
    pixels = batch["pixels"]
    owners = np.array([pixel_owners(spec, each, pixels.shape[1:]) for each in batch["objects"]])
    return pixels.astype(np.float32), empty_screen(pixels).astype(np.float32), owners


def _features(spec: GameSpec, batch: Observation) -> tuple[np.ndarray, ...]:
    """The features of an absent object are zero."""
    features = ObjectFeatures(spec)
    return (seen := features(batch)), np.zeros_like(seen), features.owners(batch["objects"])


def _integrate(
    actor: AgentActor, seen: np.ndarray, empty: np.ndarray, advice: np.ndarray, actions: np.ndarray
) -> tuple[np.ndarray, ...]:
    """The attributions, shaped as `seen`; the advice's [batch]; and the probability of `actions` without either."""

    def policy(seen: Tensor, advice: Tensor) -> Tensor:
        # Captum wants a gradient for each input, also for advice that the network is not given.
        return actor.agent.consult_network(seen, advice)[0] + 0 * advice

    inputs = torch.from_numpy(seen), torch.from_numpy(advice).to(actor.agent.network.policy.weight.dtype)
    baselines, target = (torch.from_numpy(empty), torch.zeros_like(inputs[1])), torch.from_numpy(actions)
    points = _PIXEL_POINTS if actor.pixels else _OBJECT_POINTS
    of_seen, of_advice = IntegratedGradients(policy).attribute(inputs, baselines, target, n_steps=points)
    with torch.no_grad():
        baseline = policy(*baselines).gather(1, target[:, None])[:, 0]
    return of_seen.detach().numpy(), of_advice.detach().sum(1).numpy(), baseline.numpy()
