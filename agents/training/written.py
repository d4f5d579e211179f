"""Writing trained weights back into a policy's rules."""

import numpy as np

from ..policy.model import Policy
from ..policy.numbers import WEIGHT, write_numbers
from ..policy.program import Program

DIGITS = 3


def with_weights(policy: Policy, trained: np.ndarray, margin: float) -> Policy:
    """The policy with the weights `trained` [rules]. All else in its text, comments included, stays."""
    weights = _keeping_priorities(policy.program, trained.astype(float), margin)
    changed = np.flatnonzero(np.abs(weights - policy.program.weights) > 1e-9)
    numbers = {f"{WEIGHT}{number + 1}": float(weights[number]) for number in changed}
    rules, valuations = write_numbers(policy.rules, policy.valuations, numbers)
    return Policy(meta=policy.meta, rules=rules, valuations=valuations)


def _keeping_priorities(program: Program, trained: np.ndarray, margin: float) -> np.ndarray:
    """In the agent an action rule overtakes one that outranked it only by more than `margin`, so the same goes here.

    Otherwise the slightest drift would reorder a list of equal weights, and the written policy would not play as
    the trained one does.
    """
    weights = np.where(np.abs(trained - program.weights) < 0.5 * 10**-DIGITS, program.weights, trained.round(DIGITS))
    action_rules = program.deciding[program.targets < len(program.spec.actions)].tolist()
    ranked = sorted(action_rules, key=lambda number: -program.weights[number])
    for place, number in enumerate(ranked):
        for better in ranked[:place]:
            if trained[number] <= trained[better] + margin and weights[number] >= weights[better]:
                # A tie goes to the earlier rule.
                weights[number] = max(0, weights[better] - 10**-DIGITS * (number < better))
    return weights
