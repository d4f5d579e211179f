import math

import numpy as np
import pytest
import torch
from support.toy import SPEC, random_states

from blendsmith.agents.networks.agent import Agent, Verdict
from blendsmith.agents.policy.program import Program
from blendsmith.agents.training.hardware import Hardware
from blendsmith.agents.training.learner import Learner
from blendsmith.agents.training.optimiser import Optimiser
from blendsmith.agents.training.player import Player
from blendsmith.agents.training.ppo import Fading, Targets, ppo_loss
from blendsmith.agents.training.returns import Rollout
from blendsmith.agents.training.settings import Settings
from blendsmith.agents.training.stopwatch import Stopwatch
from blendsmith.agents.training.storage import States
from blendsmith.agents.training.team import Team

PROGRAM = Program(
    SPEC,
    "0.5 up(X).\n0.5 left(X).\nneural(X) :- seen(E).\nlogic(X) :- not seen(E).\n",
    "def seen(e: Enemy):\n    return e.x > 1\n",
)
FIRE = SPEC.actions.index("fire")


def test_the_loss_of_two_samples_by_hand():
    policy, half = torch.tensor([[0.6, 0.4], [0.6, 0.4]]), torch.full((2, 2), 0.5)
    verdict = Verdict(policy, torch.ones(2), torch.tensor([0.5, 1.0]), half, half, torch.tensor([0.4, 0.1]), policy)
    targets = Targets(*map(torch.tensor, ([0, 1], [0.4, 0.8], [2.0, 1.0], [3.0, 1.0], [1.0, 1.0])))
    losses = ppo_loss(verdict, targets, Settings(clip_coef=0.1, overrule_cost=2), Fading(*torch.tensor([0.1, 3])))
    # The ratios are 1.5 and 0.5. Clipping takes away a gain, and never a loss.
    policy_loss, value_loss, entropy, blend_entropy = -(1.1 * 2 + 0.5) / 2, 1, 0.75 * math.log(2), math.log(2) / 2
    loss = policy_loss + 0.5 * value_loss + 2 * (0.2 + 0.1) / 2 - 0.1 * entropy - 0.01 * blend_entropy
    loss += 3 * math.log(2)
    assert [each.item() for each in losses[:5]] == pytest.approx(
        [loss, policy_loss, value_loss, entropy, blend_entropy]
    )


@pytest.mark.parametrize(("anchor", "logic_weight"), [(5, 0.8), (0, 0)])
def test_no_gradient_can_push_an_anchored_blending_rule_out(anchor, logic_weight):
    settings = Settings(agent="logic", rule_learning_rate=0.005, blend_anchor=anchor)
    agent = Agent.seeded(PROGRAM, settings, 0)
    optimiser, weights = Optimiser(agent, settings), agent.logic.reasoner.weights
    optimiser.schedule(0)
    for _ in range(250):
        weights.grad += torch.tensor([-1.0, 1, -1, 1])
        optimiser.step()
    assert weights.tolist() == pytest.approx([1, 0, 1, logic_weight], abs=0.01)


class Bandit:
    """Games of one step from fixed states, in which `fire` alone is rewarded."""

    def __init__(self, device="cpu", **changes):
        self.settings = settings = Settings(**{"num_steps": 1, "num_minibatches": 2, "precision": "float32"} | changes)
        self.device, self.rng, self.watch = torch.device(device), np.random.default_rng(0), Stopwatch()
        hardware = Hardware.choose(self.device, settings, 1, capturable=True)
        self.agent = Agent.seeded(PROGRAM, settings, 0).to(self.device)
        self.player = Player(self.agent, hardware, self.watch)
        frames = self.rng.integers(256, size=(settings.num_envs, 4, 84, 84), dtype=np.uint8)
        inputs = self.player.encoder(random_states(0, settings.num_envs) | {"pixels": frames})
        states = States(inputs, 1, settings.num_envs, hardware)
        states.put(0, slice(0, settings.num_envs), inputs, np.zeros(settings.num_envs, bool))
        self.inputs = states.take(torch.arange(settings.num_envs, device=self.device))
        self.learner = Learner(self.agent, states, settings, hardware, Team(self.device), self.watch)
        self.learner.schedule(settings.warmup_steps, 0)
        self.choose = hardware.repeated(lambda chance: self.player.choose(self.inputs, chance))

    def learn(self, updates, reward=lambda actions: 1.0 * (actions == FIRE)):
        for _ in range(updates):
            rollout = Rollout.empty(1, self.settings.num_envs)
            self.player.catch_up()
            chosen = self.choose(chance=torch.tensor(self.rng.random(self.settings.num_envs), device=self.device))
            rollout.actions[0], rollout.probabilities[0], rollout.values[0], rollout.betas[0] = chosen.cpu().numpy()
            rollout.terminated[:] = True
            with self.watch("update"):
                self.learner.update(rollout, reward(rollout.actions), self.rng, lambda: None)
        return Verdict(*(each.detach().cpu() for each in self.agent(**self.inputs)))


def test_the_network_learns_an_action_that_no_rule_has_and_leaves_the_rules_their_share():
    bandit = Bandit(neural="objects", num_envs=256)
    before, after = bandit.learn(0), bandit.learn(25)
    in_danger = before.beta > 0.5
    assert before.policy[in_danger, FIRE].mean() < 0.1 < 0.9 < after.policy[in_danger, FIRE].mean()
    assert after.beta[~in_danger].max() < 0.05


def test_rewards_that_are_mere_noise_do_not_lead_the_network_away_from_the_rules():
    def overruling(**changes):
        bandit = Bandit(neural="objects", num_envs=256, advised_rate=1, **changes)
        verdict = bandit.learn(25, lambda actions: bandit.rng.normal(size=actions.shape))
        return verdict.overruling[verdict.beta > 0.5].mean()

    assert overruling() < overruling(overrule_cost=0) / 3


def test_an_unadvised_network_on_pixels_learns_the_rules_moves_without_any_reward():
    def overruling(**changes):
        bandit = Bandit(num_envs=8, num_minibatches=1, overrule_cost=0, advise_pixels=False, **changes)
        verdict = bandit.learn(10, np.zeros_like)
        return verdict.overruling[verdict.beta > 0.5].mean()

    assert overruling() < overruling(teaching_steps=0) / 2


def test_the_reasoner_is_timed_apart_in_both_directions():
    bandit, parts = Bandit(neural="objects", update_epochs=1, num_minibatches=1), {}
    for name in ("logic.reasoner.weights", "network.policy.weight", "critic.value.weight"):
        bandit.agent.get_parameter(name).register_hook(lambda _, name=name: parts.update({name: bandit.watch.current}))
    bandit.agent.logic.reasoner.register_forward_hook(
        lambda *_: parts.setdefault("forward", bandit.watch.current) and None
    )
    bandit.learn(1)
    assert list(parts.values()) == ["logic", "update", "update", "logic"]


def test_splitting_a_minibatch_into_passes_does_not_change_the_update(monkeypatch):
    whole = Bandit(neural="objects").learn(1)
    monkeypatch.setattr(Hardware, "pass_size", lambda *_: 7)
    torch.testing.assert_close(Bandit(neural="objects").learn(1), whole, atol=1e-4, rtol=1e-3)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
@pytest.mark.parametrize("neural", ["pixels", "objects"])
@pytest.mark.parametrize("graphs", [False, True])
def test_cuda_agrees_with_the_cpu(neural, graphs):
    choices = {"neural": neural, "cuda_graphs": graphs, "num_envs": 16, "update_epochs": 1, "learning_rate": 1e-5}
    with torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
        on_cpu, on_cuda = (Bandit(device, quiet_share=1, **choices).learn(6) for device in ("cpu", "cuda"))
    torch.testing.assert_close(on_cuda, on_cpu, atol=5e-3, rtol=0)
