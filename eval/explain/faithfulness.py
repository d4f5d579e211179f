"""Whether an explanation is true to the agent: does its decision depend on the objects that are ranked first?"""

from typing import NamedTuple

import numpy as np

from ...agents.games.spec import GameSpec, Observation
from ...agents.play.episodes import Actor
from ...agents.policy.program import Program
from ..evidence.narration import PRESENT
from .decisions import decide
from .footage import Footage
from .screen import empty_screen, pixel_owners


class Removals(NamedTuple):
    """In how many of `steps` states the likeliest action changes when one object is taken away."""

    steps: int
    top_ranked: int
    random: int


def try_removals(
    actor: Actor, program: Program, footage: Footage, policy: np.ndarray, relevance: np.ndarray
) -> Removals:
    """`policy` is [steps, actions] and `relevance` [steps, slots].

    The player always ranks high and always matters, so it stays, as do gauges. That would be too easy a test.
    """
    spec = program.spec
    movable = [not each.gauge and slot != spec.controlled_slot for slot, each in enumerate(spec.slot_categories)]
    candidates = (footage.states["objects"][..., PRESENT] > 0) & movable
    usable = footage.in_play & (candidates.sum(1) > 1)
    if not usable.any():
        return Removals(0, 0, 0)
    states = {key: array[usable] for key, array in footage.states.items()}

    def changes(ranks: np.ndarray) -> int:
        slots = np.where(candidates, ranks, -1)[usable].argmax(1)
        after = decide(actor, program, without(spec, states, slots)).blended
        return int((after.argmax(1) != policy[usable].argmax(1)).sum())

    return Removals(int(usable.sum()), changes(relevance), changes(np.random.default_rng(0).random(relevance.shape)))


def without(spec: GameSpec, states: Observation, slots: np.ndarray) -> Observation:
    """Each state without its object in `slots` [steps], which is also painted out of the pixels."""
    changed = states | {"objects": states["objects"].copy()}
    changed["objects"][np.arange(len(slots)), slots] = 0
    if (pixels := states.get("pixels")) is not None:
        owners = np.array([pixel_owners(spec, objects, pixels.shape[1:]) for objects in states["objects"]])
        changed["pixels"] = np.where((owners == slots[:, None, None])[:, None], empty_screen(pixels), pixels)
    return changed
