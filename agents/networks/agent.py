"""The blend of a neural and a logic policy."""

from typing import Any, NamedTuple, Self

import torch
from torch import Tensor, nn

from ..compute.torch_ops import with_gradient_of
from ..errors import InputError
from ..policy.program import Program
from .advice import head_starts
from .architecture import Architecture, Weights
from .features import ObjectFeatures
from .layers import Perceptron, PixelTrunk
from .logic import LogicPolicy

_GAINS = {"policy": 0.01, "blender": 0.01, "value": 1.0}
"""Of the heads' initial weights: the network begins with no preference among actions, nor for who acts."""


class Verdict(NamedTuple):
    """What an agent makes of a batch of states."""

    policy: Tensor
    """[batch, actions]: probabilities."""
    value: Tensor
    """[batch]"""
    beta: Tensor
    """[batch]: the network's share."""
    neural_policy: Tensor
    logic_policy: Tensor
    overruling: Tensor
    """[batch]: how likely the network is to make a move other than the rules'. An omitted button is no other move."""
    advised_policy: Tensor
    """[batch, actions]: how an advised network plays before it has learned anything."""


class Network(nn.Module):
    """One pass through the trunk serves the policy, the value and the blender."""

    def __init__(self, trunk: PixelTrunk | Perceptron, actions: int) -> None:
        super().__init__()
        self.trunk = trunk
        self.policy = nn.Linear(trunk.width, actions)
        self.value = nn.Linear(trunk.width, 1)
        self.blender = nn.Linear(trunk.width, 1)

    def forward(self, seen: Tensor, precision: torch.dtype) -> tuple[Tensor, Tensor, Tensor]:
        """The logits of pi_neural [batch, actions], its value [batch] and the logit of beta [batch]."""
        hidden = self.trunk(seen, precision).to(self.policy.weight.dtype)
        return self.policy(hidden), self.value(hidden).squeeze(1), self.blender(hidden).squeeze(1)


class ObjectCritic(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.trunk = Perceptron(features, 120, 60)
        self.value = nn.Linear(self.trunk.width, 1)

    def forward(self, features: Tensor, precision: torch.dtype) -> Tensor:
        return self.value(self.trunk(features, precision).to(self.value.weight.dtype)).squeeze(1)


class Agent(nn.Module):
    """`precision` is that of the trunks. Heads, rules and the blend compute in the type of their weights."""

    head_starts: Tensor
    contrary: Tensor

    def __init__(self, program: Program, architecture: Architecture, precision: torch.dtype = torch.float32) -> None:
        super().__init__()
        self.program, self.architecture, self.precision = program, architecture, precision
        features, actions = ObjectFeatures(program.spec).size, len(program.spec.actions)
        if architecture.has_network:
            inputs = features + actions * architecture.advised
            self.network = Network(PixelTrunk() if architecture.pixels else Perceptron(inputs, 256, 256), actions)
        if architecture.has_rules:
            self.logic = LogicPolicy(program, architecture)
            self.critic = ObjectCritic(features)
        agreeing = head_starts(program.spec)
        for name, table in {"head_starts": architecture.advice * agreeing, "contrary": agreeing == 0}.items():
            self.register_buffer(name, torch.tensor(table, dtype=torch.float32), persistent=False)

    @classmethod
    def seeded(cls, program: Program, architecture: Architecture, seed: int) -> Self:
        """With the initial weights of that seed. The global generator is left as it was."""
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            agent = cls(program, architecture)
            for name, layer in agent.named_modules():
                if isinstance(layer, nn.Linear | nn.Conv2d) and layer.bias is not None:
                    nn.init.orthogonal_(layer.weight, _GAINS.get(name.rpartition(".")[2], 2**0.5))  # pyright: ignore
                    nn.init.zeros_(layer.bias)
        return agent

    @classmethod
    def restored(cls, program: Program, architecture: Architecture, weights: Weights, precision: torch.dtype) -> Self:
        with torch.random.fork_rng(devices=[]):
            agent = cls(program, architecture, precision)
        wanted = {(name, tuple(tensor.shape)) for name, tensor in agent.state_dict().items()}
        if misfits := wanted ^ {(name, array.shape) for name, array in weights.items()}:
            raise InputError(
                f"The checkpoint does not fit the run's settings and game: {min(misfits)[0]} differs. "
                "Was the run edited, or made by another release?"
            )
        agent.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
        return agent

    def weights(self) -> Weights:
        return {name: tensor.cpu().numpy().copy() for name, tensor in self.state_dict().items()}

    def forward(
        self,
        features: Tensor | None = None,
        pixels: Tensor | None = None,
        facts: Tensor | None = None,
        decision: Tensor | None = None,
    ) -> Verdict:
        """The arguments come from an `Encoder`."""
        seen = pixels if self.architecture.pixels else features
        if not self.architecture.has_rules:
            logits, value, _ = self.network(seen, self.precision)
            policy, never = logits.softmax(1), torch.zeros_like(value)
            return Verdict(policy, value, 1 - never, policy, torch.zeros_like(policy), never, policy.detach())
        logic_policy, rules_vote = self.logic(facts, decision)
        object_value = self.critic(features, self.precision)
        if not self.architecture.has_network:
            never, none = torch.zeros_like(object_value), torch.zeros_like(logic_policy)
            return Verdict(logic_policy, object_value, never, none, logic_policy, never, none)
        neural_policy, neural_value, network_vote = self.consult_network(seen, logic_policy.detach())

        beta = self._beta(rules_vote, network_vote)
        policy = blend(beta[:, None], neural_policy, logic_policy)
        # Who acts should follow from who plays better, and not from whose critic predicts better.
        value = blend(beta.detach(), neural_value, object_value)
        overruling = (neural_policy * (logic_policy.detach() @ self.contrary)).sum(1)
        advised_policy = (logic_policy.detach() @ self.head_starts).softmax(1)
        return Verdict(policy, value, beta, neural_policy, logic_policy, overruling, advised_policy)

    def consult_network(self, seen: Any, logic_policy: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The network takes over in danger. If advised, it need not learn anew what the rules know of that."""
        advised = self.architecture.advised
        if advised and not self.architecture.pixels:
            seen = torch.cat([seen, logic_policy], dim=1)
        logits, value, vote = self.network(seen, self.precision)
        if advised:
            logits = logits + logic_policy @ self.head_starts
        return logits.softmax(1), value, vote

    def _beta(self, rules_vote: Tensor, network_vote: Tensor) -> Tensor:
        architecture = self.architecture
        from_rules = architecture.sharpness * rules_vote if architecture.blender != "neural" else 0
        from_network = network_vote if architecture.blender != "logic" else 0
        beta = torch.sigmoid(torch.as_tensor(from_rules + from_network))
        return with_gradient_of(beta, (beta > 0.5).to(beta.dtype)) if architecture.rigid else beta


def blend(beta: Tensor, neural: Tensor, logic: Tensor) -> Tensor:
    return beta * neural + (1 - beta) * logic


def sample(policy: Tensor, chance: Tensor) -> Tensor:
    """The action [batch] at which the running sum of `policy` [batch, actions] passes `chance` [batch] in [0, 1)."""
    running = policy.double().cumsum(1)
    return (running[:, :-1] <= chance[:, None] * running[:, -1:]).sum(1)
