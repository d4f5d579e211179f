"""Writing trained weights back into a policy's rules."""

import numpy as np

from ..policy.model import Policy
from ..policy.program import Program

DIGITS = 3


def with_weights(policy: Policy, trained: np.ndarray, margin: float) -> Policy:
    """The policy with the weights `trained` [rules]. All else in its text, comments included, stays."""
    program, text = policy.program, policy.rules
    weights = _keeping_priorities(program, trained.astype(float), margin)
    for rule, weight in reversed(list(zip(program.rules, weights, strict=True))):
        if abs(weight - rule.weight) > 1e-6:
            start, end = rule.weight_span
            text = f"{text[:start]}{round(weight, DIGITS):g}{' ' * (start == end)}{text[end:]}"
    return Policy(meta=policy.meta, rules=text, valuations=policy.valuations)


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
