"""Which states of a rollout each gradient step learns from.

Where the rules play alone, a state hardly moves the network, yet costs a whole pass through it. So an epoch may take
only some of those states, and count each for more. The expected gradient stays the same.
"""

from typing import NamedTuple

import numpy as np

from .returns import Rollout
from .settings import Settings

CERTAIN = 0.25
"""A state is in every epoch once beta, or the chance of another action than the one taken, reaches this."""
SIZE_STEP = 16
"""Torch compiles its convolutions anew for each size of a batch."""


class Minibatches(NamedTuple):
    numbers: np.ndarray
    """[epochs * minibatches, size]: of states."""
    weights: np.ndarray
    """[steps, games]: what each state counts for in a minibatch's mean."""


def of_all_states(rollout: Rollout, settings: Settings, rng: np.random.Generator) -> Minibatches:
    states = rollout.actions.size
    size = states // settings.num_minibatches
    epochs = [rng.permutation(states)[: size * settings.num_minibatches] for _ in range(settings.update_epochs)]
    return Minibatches(np.reshape(epochs, (-1, size)), np.ones(rollout.actions.shape))


def thinned(rollout: Rollout, settings: Settings, rng: np.random.Generator) -> Minibatches:
    telling = np.maximum(rollout.betas[:-1], 1 - rollout.probabilities)
    chances = np.clip(telling / CERTAIN, settings.quiet_share, 1)
    size = SIZE_STEP * np.ceil(chances.sum() / settings.num_minibatches / SIZE_STEP)
    # Not "at least", so that an agent that has diverged to NaN goes on to be reported as such.
    if not size < chances.size // settings.num_minibatches:
        return of_all_states(rollout, settings, rng)
    epochs = [_draw(chances.ravel(), int(size) * settings.num_minibatches, rng) for _ in range(settings.update_epochs)]
    return Minibatches(np.reshape(epochs, (-1, int(size))), chances.mean() / chances)


def _draw(chances: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """In proportion to `chances`. Even strides through a shuffled line meet each as often as it is due, to within 1."""
    order = rng.permutation(len(chances))
    ends = chances[order].cumsum()
    return order[ends[:-1].searchsorted((rng.random() + np.arange(count)) * ends[-1] / count)]
