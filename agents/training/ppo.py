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


class Losses(NamedTuple):
    loss: Tensor
    policy_loss: Tensor
    value_loss: Tensor
    entropy: Tensor
    blend_entropy: Tensor
    overruling: Tensor
    approx_kl: Tensor
    clip_fraction: Tensor


def ppo_loss(verdict: Verdict, targets: Targets, settings: Settings, ent_coef: Tensor) -> Losses:
    """`loss` is the one to minimise; the others are there to be watched. `ent_coef` is as scheduled."""
    ratio = verdict.policy.gather(1, targets.actions[:, None]).squeeze(1) / targets.probabilities
    clipped = ratio.clamp(1 - settings.clip_coef, 1 + settings.clip_coef)
    policy_loss = -torch.minimum(ratio * targets.advantages, clipped * targets.advantages).mean()

    value_loss = 0.5 * (verdict.value - targets.returns).square().mean()

    # Only the network is paid to explore, as far as it is in charge. A bonus on the whole blend would also pay it to
    # contradict the rules and to take over from them, since they are the sharper side.
    entropy = (verdict.beta.detach() * _entropy(verdict.neural_policy)).mean()
    blend_entropy = _entropy(torch.stack([verdict.beta, 1 - verdict.beta], dim=1)).mean()

    # One stray move can cost a life, yet the advantages are too noisy to weed such moves out. At a price, the network
    # keeps only those that pay. The button of an omitted skill is free.
    overruling = (verdict.beta.detach() * verdict.overruling).mean()

    loss = (
        policy_loss
        + settings.vf_coef * value_loss
        + settings.overrule_cost * overruling
        - ent_coef * entropy
        - settings.blend_ent_coef * blend_entropy
    )

    with torch.no_grad():
        approx_kl = (ratio - 1 - (ratio + _TINY).log()).mean()
        clip_fraction = (ratio != clipped).to(ratio.dtype).mean()
    return Losses(loss, policy_loss, value_loss, entropy, blend_entropy, overruling, approx_kl, clip_fraction)


def _entropy(probabilities: Tensor) -> Tensor:
    """[batch, outcomes] to [batch]."""
    return -(probabilities * (probabilities + _TINY).log()).sum(1)
