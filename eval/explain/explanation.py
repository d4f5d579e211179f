"""Playing a stretch of a game, and accounting for every step of it."""

from dataclasses import dataclass

import numpy as np

from ...agents.api import AgentLike, actor_of, load, policy_of
from ...agents.errors import InputError
from ...agents.games.registry import Setup
from ...agents.networks.actor import AgentActor
from ...agents.networks.architecture import Architecture
from ...agents.policy.program import Program
from ...agents.training.run import RULE_WEIGHTS, Run
from .decisions import Decisions, decide
from .footage import Death, Footage, Window, film
from .logic import Reasons, reasons
from .neural import Attributions, attribute
from .relevance import Relevance, merge
from .removals import Faithfulness, actions_without, faithfulness

STEPS, COSTLY_STEPS = 2_000, 600
"""The default lengths. Pixels are costly, and so is a policy of more than `_MANY_CELLS` numbers per state."""
_MANY_CELLS = 100_000


@dataclass(frozen=True)
class Explanation:
    """Everything that runs over steps is indexed as `footage` is."""

    program: Program
    weights: np.ndarray
    """[rules], as trained."""
    architecture: Architecture | None
    """None for rules alone."""
    setup: Setup
    seed: int
    window: Window
    footage: Footage
    deaths: list[Death]
    decisions: Decisions
    reasons: list[Reasons]
    """Empty for a network alone."""
    attributions: Attributions | None
    relevance: Relevance
    without: np.ndarray
    """[steps, slots]: the likeliest action if that object were gone."""

    def __repr__(self) -> str:
        return f"<Explanation of {len(self.footage):,} steps of {self.setup}, seed {self.seed}>"

    @property
    def faithfulness(self) -> Faithfulness:
        playing, likeliest = self.footage.in_play, self.decisions.blended.argmax(1)
        return faithfulness(self.without[playing], likeliest[playing], self.relevance.merged[playing])

    @property
    def completeness_gap(self) -> float | None:
        """How far the integrated gradients miss the change in probability: all misses over all changes."""
        if self.attributions is None:
            return None
        change = self.decisions.neural[np.arange(len(self.footage)), self.footage.actions] - self.attributions.baseline
        return float(np.abs(self.attributions.parts.sum(1) - change).sum() / (np.abs(change).sum() or 1))


def explain_game(
    agent: AgentLike,
    setup: Setup | None = None,
    seed: int = 0,
    *,
    steps: int | None = None,
    start: int = 0,
    death: int | None = None,
    last: bool = False,
) -> Explanation:
    """Explain `steps` steps from `start`, or up to the loss of life number `death`. `last` is for `Run.actor`."""
    agent = load(agent)
    if last and not isinstance(agent, Run):
        raise InputError("Only a run has a last checkpoint, and this is a policy.")
    policy, actor = policy_of(agent), actor_of(agent, last)
    program, setup, trained = policy.program, policy.on(setup), actor if isinstance(actor, AgentActor) else None
    if steps is None:
        steps = COSTLY_STEPS if actor.pixels or program.world.graph.cells > _MANY_CELLS else STEPS
    footage = film(actor, setup, seed, window := Window(steps, start, death))
    states, architecture = footage.states, trained.architecture if trained else None
    decisions = decide(actor, program, states)

    weights = (trained.weights if trained else {}).get(RULE_WEIGHTS, program.weights).astype(float)
    has_rules = architecture is None or architecture.has_rules
    found = list(reasons(program, weights, states, decisions.logic.argmax(1))) if has_rules else []
    attributions = None
    if trained and trained.architecture.has_network:
        attributions = attribute(trained, states, decisions.logic, footage.actions)
    return Explanation(
        program=program,
        weights=weights,
        architecture=architecture,
        setup=setup,
        seed=seed,
        window=window,
        footage=footage,
        deaths=footage.deaths(program),
        decisions=decisions,
        reasons=found,
        attributions=attributions,
        relevance=merge(decisions.beta, len(program.spec.slot_categories), found, attributions),
        without=actions_without(actor, program, states),
    )
