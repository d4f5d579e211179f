"""How much each object matters: the rules' view and the network's, merged by beta."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..evidence.narration import PRESENT
from .logic import NEGLIGIBLE, Reasons
from .neural import ADVICE, Attributions
from .proofs import THE_SCENE


class Relevance(NamedTuple):
    """Each is [steps, slots], and a row adds up to at most 1."""

    logic: np.ndarray
    neural: np.ndarray
    merged: np.ndarray


def merge(beta: np.ndarray, slots: int, reasons: Sequence[Reasons], attributions: Attributions | None) -> Relevance:
    nothing = np.zeros((len(beta), slots))
    logic = np.array([_to_the_rules(each) for each in reasons]) if reasons else nothing
    neural = _shares(attributions.parts[:, :ADVICE]) if attributions else nothing
    return Relevance(logic, neural, beta[:, None] * neural + (1 - beta[:, None]) * logic)


def _to_the_rules(reasons: Reasons) -> np.ndarray:
    """Three views count equally, since each is blind to something.

    Atoms see only the objects that a rule names. Positions and other fields count only near a comparison's threshold.
    Presence misses an object that has a stand-in.
    """
    atoms = np.zeros(len(reasons.fields))
    for atom, value, gradient in reasons.atoms:
        atoms[list({*atom.objects} - {THE_SCENE})] += max(gradient * value, 0)
    presence, fields = reasons.fields[:, PRESENT].clip(0), np.abs(reasons.fields[:, PRESENT + 1 :]).sum(1)
    return _shares(_shares(atoms) + _shares(presence) + _shares(fields))


def _shares(scores: np.ndarray) -> np.ndarray:
    return np.abs(scores) / np.maximum(np.abs(scores).sum(-1, keepdims=True), NEGLIGIBLE)
