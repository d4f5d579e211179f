"""How a network on objects starts from what the rules would do."""

import numpy as np

from ..games.spec import GameSpec


def related_actions(spec: GameSpec) -> np.ndarray:
    """[actions, actions]: each action itself, and the same with the button of an omitted skill pressed too.

    Rules that never heard of `fire` mean `up` and `upfire` alike when they choose `up`.
    """
    omitted = [action for action in spec.actions if action in spec.hidden]
    buttons = [one for one in omitted if not any(one != other and one.endswith(other) for other in omitted)]
    moves = ["", *spec.actions[1:]]
    return np.array([[other in (move, *(move + button for button in buttons)) for other in moves] for move in moves])
