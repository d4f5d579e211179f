"""What the rules made of each state."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...agents.games.observations import LARGEST
from ...agents.games.spec import Observation
from ...agents.policy.program import THRESHOLD, Program
from ..evidence.narration import PRESENT, Narrator
from .gradients import Differentiator
from .proofs import THE_SCENE, Atom, Proof, Prover

NEGLIGIBLE = 1e-4
"""A smaller gradient is the far tail of a comparison's surrogate, and says nothing."""


class AtomGradient(NamedTuple):
    atom: Atom
    value: float
    gradient: float


@dataclass(frozen=True)
class Reasons:
    choice: int
    """The rules' own action, whichever was taken."""
    decisive: Proof | None
    """None if no rule fired."""
    proofs: dict[str, list[Proof]]
    """Of all the rules for each action, and for `neural` and `logic`. The one that got furthest is first."""
    derived: dict[Atom, list[Proof]]
    atoms: list[AtomGradient]
    """The steepest first."""
    fields: np.ndarray
    """[slots, columns]: the gradient."""


def reasons(program: Program, weights: np.ndarray, states: Observation, choices: np.ndarray) -> Iterator[Reasons]:
    """`weights` [rules] may be trained ones. `choices` [steps] are the actions that the logic policy favours."""
    differentiate, narrator, done = Differentiator(program, weights), Narrator(program.spec), 0
    every_slot = list(range(len(program.spec.slot_categories)))
    for portion in program.portions(states):
        chosen = choices[done : (done := done + len(portion["scene"]))]
        gradients = differentiate(portion, chosen)
        values, slopes = _sparse(program, gradients.values, 0), _sparse(program, gradients.atoms, NEGLIGIBLE)
        for step, (objects, choice) in enumerate(zip(portion["objects"], chosen.tolist(), strict=True)):
            truths = {name: entries.get(step, {}) for name, entries in values.items()}
            present = narrator.nearest(objects, every_slot, len(every_slot), LARGEST)
            prover = Prover(program, weights.tolist(), truths, present)
            deciding = prover.deciding()
            proofs = _by_head(program, deciding)
            best = proofs.get(program.heads[choice], [None])[0]
            atoms = [
                AtomGradient(Atom(name, slots), truths[name].get(slots, 0.0), gradient)
                for name, entries in slopes.items()
                for slots, gradient in entries.get(step, {}).items()
                if all(slot == THE_SCENE or slot in present for slot in slots)
            ]
            yield Reasons(
                choice,
                best if best and best.value >= THRESHOLD else None,
                proofs,
                prover.support(deciding),
                sorted(atoms, key=lambda each: -abs(each.gradient)),
                (gradients.fields[step] * objects[:, [PRESENT]]).astype(np.float32),
            )


def _by_head(program: Program, deciding: list[Proof]) -> dict[str, list[Proof]]:
    proofs: dict[str, list[Proof]] = {}
    for proof, head in zip(deciding, program.targets, strict=True):
        proofs.setdefault(program.heads[head], []).append(proof)
    for each in proofs.values():
        # Of rules that fail equally early, the lightest is the everyday one, and the others are for special cases.
        each.sort(key=lambda proof: (proof.progress, 0 if proof.value else -program.weights[proof.rule]), reverse=True)
    return proofs


def _sparse(
    program: Program, tables: dict[str, np.ndarray], floor: float
) -> dict[str, dict[int, dict[tuple[int, ...], float]]]:
    """By predicate, step and slots: the entries whose magnitude exceeds `floor`."""
    found: dict[str, dict[int, dict[tuple[int, ...], float]]] = {name: {} for name in tables}
    for name, table in tables.items():
        slots = [variable.slots or (THE_SCENE,) for variable in program.tables[name].variables]
        large = np.abs(table) > floor
        for (step, *places), value in zip(np.argwhere(large).tolist(), table[large].tolist(), strict=True):
            found[name].setdefault(step, {})[tuple(own[at] for own, at in zip(slots, places, strict=True))] = value
    return found
