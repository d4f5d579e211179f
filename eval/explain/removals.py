"""What the agent would do without each object, and thereby whether the ranking of objects is true to it."""

from typing import NamedTuple

import numpy as np

from ...agents.games.spec import Observation
from ...agents.play.episodes import Actor
from ...agents.policy.program import Program
from ..evidence.narration import PRESENT
from .decisions import decide
from .footage import batches
from .screen import empty_screen, pixel_owners

NOT_REMOVED = -1


class Faithfulness(NamedTuple):
    """In how many of `steps` states the likeliest action changes when one object is taken away."""

    steps: int
    top_ranked: int
    random: float
    """On average over the objects."""
    best_possible: int


def actions_without(actor: Actor, program: Program, states: Observation) -> np.ndarray:
    """[steps, slots]: the likeliest action once that object is gone, also from the pixels.

    The player stays, since of course it matters, and so do gauges.
    """
    spec, found = program.spec, np.full(states["objects"].shape[:2], NOT_REMOVED)
    movable = [not each.gauge and slot != spec.controlled_slot for slot, each in enumerate(spec.slot_categories)]
    for span, batch in batches(states, 32):
        steps, slots = np.nonzero((batch["objects"][..., PRESENT] > 0) & movable)
        if not len(steps):
            continue
        changed = {key: array[steps] for key, array in batch.items()}
        changed["objects"][np.arange(len(steps)), slots] = 0
        if (pixels := batch.get("pixels")) is not None:
            owners = np.array([pixel_owners(spec, objects, pixels.shape[1:]) for objects in batch["objects"]])
            covered = (owners[steps] == slots[:, None, None])[:, None]
            np.copyto(changed["pixels"], empty_screen(pixels)[steps], where=covered)
        found[span][steps, slots] = decide(actor, program, changed).blended.argmax(1)
    return found


def faithfulness(without: np.ndarray, likeliest: np.ndarray, relevance: np.ndarray) -> Faithfulness:
    """`without` and `relevance` are [steps, slots], and `likeliest` is [steps]. Steps without a choice do not count."""
    usable = (without != NOT_REMOVED).sum(1) > 1
    removed = (without != NOT_REMOVED)[usable]
    changes = removed & (without != likeliest[:, None])[usable]
    top = np.where(removed, relevance[usable], -1).argmax(1, keepdims=True)
    return Faithfulness(
        steps=len(changes),
        top_ranked=int(np.take_along_axis(changes, top, 1).sum()),
        random=float((changes.sum(1) / removed.sum(1)).sum()),
        best_possible=int(changes.any(1).sum()),
    )
