"""The loss of proximal policy optimisation, for a blended agent."""

from typing import NamedTuple

import torch
from torch import Tensor

from ..networks.agent import Verdict
from .settings import Settings

_TINY = 1e-12


class Targets(NamedTuple):
    """What a rollout found out about each state: tensors of one shape."""

    actions: Tensor
    probabilities: Tensor
    """Of those actions, when they were taken."""
    advantages: Tensor
    returns: Tensor
    weights: Tensor
    """What each state counts for in a mean."""


class Fading(NamedTuple):
    """The coefficients that change over a run, as they stand."""

    ent_coef: Tensor
    teaching: Tensor


class Losses(NamedTuple):
    loss: Tensor
    policy_loss: Tensor
    value_loss: Tensor
    entropy: Tensor
    blend_entropy: Tensor
    overruling: Tensor
    teaching_loss: Tensor
    approx_kl: Tensor
    clip_fraction: Tensor


def ppo_loss(verdict: Verdict, targets: Targets, settings: Settings, fading: Fading) -> Losses:
    """`loss` is the one to minimise; the others are there to be watched."""

    def mean(of_states: Tensor) -> Tensor:
        return (targets.weights * of_states).mean()

    ratio = verdict.policy.gather(1, targets.actions[:, None]).squeeze(1) / targets.probabilities
    clipped = ratio.clamp(1 - settings.clip_coef, 1 + settings.clip_coef)
    policy_loss = -mean(torch.minimum(ratio * targets.advantages, clipped * targets.advantages))

    value_loss = 0.5 * mean((verdict.value - targets.returns).square())

    # Only the network is paid to explore, as far as it is in charge. A bonus on the whole blend would also pay it to
    # contradict the rules and to take over from them, since they are the sharper side.
    entropy = mean(verdict.beta.detach() * _entropy(verdict.neural_policy))
    blend_entropy = mean(_entropy(torch.stack([verdict.beta, 1 - verdict.beta], dim=1)))

    # One stray move can cost a life, yet the advantages are too noisy to weed such moves out. At a price, the network
    # keeps only those that pay. The button of an omitted skill is free.
    overruling = mean(verdict.beta.detach() * verdict.overruling)

    # A network on pixels that is not told the rules' choice is taught to see it, also where they play.
    teaching_loss = mean(_cross_entropy(verdict.advised_policy, verdict.neural_policy))

    loss = (
        policy_loss
        + settings.vf_coef * value_loss
        + settings.overrule_cost * overruling
        + fading.teaching * teaching_loss
        - fading.ent_coef * entropy
        - settings.blend_ent_coef * blend_entropy
    )

    with torch.no_grad():
        approx_kl = mean(ratio - 1 - (ratio + _TINY).log())
        clip_fraction = mean(ratio != clipped)
    return Losses(
        loss, policy_loss, value_loss, entropy, blend_entropy, overruling, teaching_loss, approx_kl, clip_fraction
    )


def _entropy(probabilities: Tensor) -> Tensor:
    return _cross_entropy(probabilities, probabilities)


def _cross_entropy(wanted: Tensor, probabilities: Tensor) -> Tensor:
    """[batch, outcomes] to [batch]."""
    return -(wanted * (probabilities + _TINY).log()).sum(1)
