"""The logic policy's gradient with respect to state atoms and object fields.

Pi_logic is a sharp softmax, so its own gradient is vanishingly small wherever the rules are sure. It points the same
way as the gradient of the chosen action's lead over its rivals, which is what is taken here.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...agents.compute.tape import Tape
from ...agents.compute.torch_ops import soft_or, torch_backend, with_gradient_of
from ...agents.compute.world import state_blocks
from ...agents.games.spec import Observation
from ...agents.policy.program import Program
from ...agents.policy.reasoner import Reasoner


class Gradients(NamedTuple):
    """A predicate's arrays are [batch, *arguments], each argument running over the slots of its type."""

    values: dict[str, np.ndarray]
    """Of every predicate that a rule uses."""
    atoms: dict[str, np.ndarray]
    """The gradient for those that are valuations."""
    fields: np.ndarray
    """[batch, slots, columns]"""


class Differentiator:
    """It runs the program in two halves that meet at the state atoms."""

    def __init__(self, program: Program, weights: np.ndarray) -> None:
        self._program, self._weights, self._reasoner = program, torch.tensor(weights), Reasoner(program)
        self._valuations = {name: table.node for name, table in program.tables.items() if name in program.valuations}
        self._nodes = list(dict.fromkeys(self._valuations.values()))
        usual, state = torch_backend(torch.float64, torch.device("cpu"), program.spec.unit), program.world.state
        # Flags pass their gradient on, so that an object's presence is a field like any other.
        backend = replace(usual, ops={**usual.ops, "flag": lambda x: with_gradient_of(x, usual.ops["flag"](x))})
        outputs = [program.bodies, *(table.node for table in program.tables.values())]
        self._to_atoms = Tape([state], self._nodes, backend)
        self._from_atoms = Tape([state, program.weights_input, *self._nodes], outputs, backend)

    def __call__(self, states: Observation, choices: np.ndarray) -> Gradients:
        """`choices` [batch] are the actions whose lead is differentiated."""
        program = self._program
        objects = torch.tensor(states["objects"], dtype=torch.float64, requires_grad=True)
        state = torch.cat(state_blocks(objects, torch.tensor(states["scene"], dtype=torch.float64)), 1).T
        # Copies, so that an atom's gradient comes from the rules alone, and not from a valuation that calls it.
        atoms = [atom.clone() for atom in self._to_atoms(state)]
        bodies, *tables = self._from_atoms(state, self._weights[:, None], *atoms)
        lead = self._lead(bodies.T * self._weights[program.deciding], torch.tensor(choices)[:, None])
        fields, *slopes = torch.autograd.grad(lead.sum(), [objects, *atoms], materialize_grads=True)
        by_node = dict(zip(self._nodes, slopes, strict=True))
        return Gradients(
            {name: self._by_argument(name, table) for name, table in zip(program.tables, tables, strict=True)},
            {name: self._by_argument(name, by_node[node]) for name, node in self._valuations.items()},
            np.nan_to_num(fields.numpy(), posinf=0, neginf=0),
        )

    def _lead(self, rule_values: Tensor, choices: Tensor) -> Tensor:
        actions = self._program.spec.actions
        values = self._reasoner.head_values(rule_values)[:, : len(actions)]
        choosable = torch.tensor([action in self._program.actions for action in actions])
        rivals = values.where(choosable, -1.0).scatter(1, choices, -1.0)
        return values.gather(1, choices)[:, 0] - soft_or(rivals, 1)

    def _by_argument(self, name: str, table: Tensor) -> np.ndarray:
        sizes = [len(variable.slots) or 1 for variable in self._program.tables[name].variables]
        return table.detach().numpy().T.reshape(table.shape[-1], *sizes)
