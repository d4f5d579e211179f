"""How a network on objects starts from what the rules would do."""

import numpy as np

from ..games.spec import GameSpec

BUTTON_SHARE = 0.6
"""Of the head start. A button that is pressed every other step can keep the player from ever moving."""


def head_starts(spec: GameSpec) -> np.ndarray:
    """[choices, actions]: 1 for the rules' choice, and less for the same with the button of an omitted skill.

    Rules that never heard of `fire` have no opinion on `upfire` when they choose `up`, so it is the first thing to try.
    """
    omitted = [action for action in spec.actions if action in spec.hidden]
    buttons = [one for one in omitted if not any(one != other and one.endswith(other) for other in omitted)]
    moves = ["", *spec.actions[1:]]
    pressed = np.array([[other in [move + button for button in buttons] for other in moves] for move in moves])
    return np.eye(len(moves)) + BUTTON_SHARE * pressed
