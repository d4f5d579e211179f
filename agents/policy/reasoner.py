"""A program in torch: differentiable in its weights and in the objects' fields."""

from math import prod

import torch
from torch import Tensor, nn

from ..compute.tape import Tape
from ..compute.torch_ops import soft_or, torch_backend
from ..compute.world import state_blocks
from .program import Program


class Reasoner(nn.Module):
    """The weights of action and blending rules are trained, and those that derived rules have in writing.

    A derived rule without a weight is a definition, and stays as it is.
    """

    deciding: Tensor
    members: Tensor
    """[most rules of a head, heads]: the places in `deciding` of each head's rules, padded with one past the last."""

    def __init__(self, program: Program) -> None:
        super().__init__()
        self.program = program
        self.weights = nn.Parameter(torch.tensor(program.weights, dtype=torch.float32))
        """[rules]. Whoever steps the optimiser keeps them in [0, 1]."""
        places = [torch.tensor(program.targets == head).nonzero()[:, 0] for head in range(len(program.heads))]
        members = nn.utils.rnn.pad_sequence(places, padding_value=len(program.targets))
        self.register_buffer("deciding", torch.tensor(program.deciding), persistent=False)
        self.register_buffer("members", members, persistent=False)
        self._tapes: dict[tuple[bool, torch.dtype, torch.device], Tape] = {}

    def forward(self, facts: Tensor) -> Tensor:
        """From `Program.facts` [batch, facts] to the value of each action and blending rule [batch, deciding]."""
        nodes = self.program.fact_nodes
        blocks = facts.T.split([prod(node.shape) for node in nodes])
        return self._rule_values(
            False, [block.reshape(*node.shape, -1) for block, node in zip(blocks, nodes, strict=True)]
        )

    def from_objects(self, objects: Tensor, scene: Tensor) -> Tensor:
        """The same, from objects [batch, slots, columns] and scene [batch, columns], with gradients for those too."""
        return self._rule_values(True, [torch.cat(state_blocks(objects, scene), 1).T])

    def head_values(self, rule_values: Tensor) -> Tensor:
        """[batch, deciding] to [batch, heads]: each action, then `neural` and `logic`. A head without rules is 0."""
        padded = nn.functional.pad(rule_values.T, (0, 0, 0, 1), value=-1.0)
        grouped = padded.index_select(0, self.members.flatten()).unflatten(0, self.members.shape)
        return soft_or(grouped, 0).clamp(min=0).T

    def _rule_values(self, from_state: bool, inputs: list[Tensor]) -> Tensor:
        program, weights = self.program, self.weights
        if (key := (from_state, weights.dtype, weights.device)) not in self._tapes:
            nodes = [program.world.state] if from_state else program.fact_nodes
            backend = torch_backend(weights.dtype, weights.device, program.spec.unit)
            self._tapes[key] = Tape([*nodes, program.weights_input], [program.bodies], backend)
        (bodies,) = self._tapes[key](*inputs, weights[:, None])
        return bodies.T * weights[self.deciding]
