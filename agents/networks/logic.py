"""The rules as a distribution over actions, and as a vote on who should act."""

import torch
from torch import Tensor, nn

from ..policy.program import NO_RULE, Program
from ..policy.reasoner import Reasoner
from .architecture import Architecture


class LogicPolicy(nn.Module):
    """softmax((action values + head start) / tau), over the actions that some rule can choose.

    Rules alone settle a tie by their order, and play `noop` when none fires. Values know of neither, so the decision of
    the rules as written gets a head start: `margin`, which training can overturn, or 1 for that `noop`.
    """

    head_starts: Tensor

    def __init__(self, program: Program, architecture: Architecture) -> None:
        super().__init__()
        self.reasoner = Reasoner(program)
        self._temperature = architecture.temperature
        self._actions = len(program.spec.actions)
        never = torch.tensor([0.0 if action in program.actions else -torch.inf for action in program.spec.actions])
        head_starts = never + architecture.margin * torch.eye(self._actions + 1, self._actions)
        head_starts[NO_RULE, 0] = 1
        self.register_buffer("head_starts", head_starts, persistent=False)

    def forward(self, facts: Tensor, decision: Tensor) -> tuple[Tensor, Tensor]:
        """From facts [batch, facts] and decision [batch] to pi_logic [batch, actions] and `neural - logic` [batch]."""
        return self.from_rule_values(self.reasoner(facts), decision)

    def from_rule_values(self, rule_values: Tensor, decision: Tensor) -> tuple[Tensor, Tensor]:
        """The same, from a result of `Reasoner` [batch, deciding], which may carry gradients for objects."""
        values, neural, logic = self.reasoner.head_values(rule_values).split([self._actions, 1, 1], dim=1)
        logits = (values + self.head_starts[decision]) / self._temperature
        return logits.softmax(1), (neural - logic).squeeze(1)
