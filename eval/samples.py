"""Real states of a game, and a policy's dry run on them."""

from functools import lru_cache

import numpy as np

from ..agents import seeds
from ..agents.games.registry import Setup, find_declaration
from ..agents.games.spec import Observation, stack
from ..agents.policy.model import Policy
from ..agents.policy.program import NO_RULE
from ..agents.problems import VALUATIONS_FILE, Problem

_HOLD = 12
"""Steps for which a random action is held. New ones at every step would only jitter in place."""


def sample_states(setup: Setup, hidden: frozenset[str] = frozenset(), count: int = 600) -> Observation:
    """A batch of consecutive states in play, from seeded random actions. The caller must not change it."""
    return _sample(setup, hidden, count, find_declaration(setup.game))


@lru_cache(maxsize=32)
def _sample(setup: Setup, hidden: frozenset[str], count: int, _declaration: object) -> Observation:
    """The declaration is part of the key, since a notebook may declare its game anew."""
    env, rng = setup.make(), np.random.default_rng(seeds.DESCRIPTION)
    actions = [number for number, action in enumerate(setup.spec.actions) if action not in hidden]
    env.reset(seed=seeds.DESCRIPTION)
    states: list[Observation] = []
    while len(states) < count:
        action = int(rng.choice(actions))
        for _ in range(_HOLD):
            observation, _, terminated, truncated, info = env.step(action)
            states += [observation] * info["in_play"]
            if terminated or truncated:
                env.reset()
    env.close()
    return stack(states[:count])


def _states_for(policy: Policy) -> list[Observation]:
    return list(policy.program.portions(sample_states(Setup(game=policy.meta.game), policy.program.spec.hidden)))


def dry_run(policy: Policy) -> list[Problem]:
    """The predicates that give something other than a truth in a real state."""
    program, problems = policy.program, {}
    used = {name: valuation for name, valuation in program.valuations.items() if name in program.tables}
    for states in _states_for(policy):
        results = program.evaluate([valuation.unclamped for valuation in used.values()], states)
        for (name, valuation), values in zip(used.items(), results, strict=True):
            if (strays := values[~((values >= 0) & (values <= 1))]).size:
                message = f"{name} gave {strays[0]:g} in a real state. Return a comparison, or a value from 0 to 1."
                problems.setdefault(name, Problem(file=VALUATIONS_FILE, line=valuation.line, message=message))
    return list(problems.values())


def ever_acts(policy: Policy) -> bool:
    return any((policy.program.decide(states)[1] != NO_RULE).any() for states in _states_for(policy))
