import math

import numpy as np
import pytest
import torch
from support.toy import SPEC, one_state, random_states

from blendsmith.agents.errors import InputError
from blendsmith.agents.games.registry import find_game
from blendsmith.agents.networks.advice import BUTTON_SHARE, head_starts
from blendsmith.agents.networks.agent import Agent, sample
from blendsmith.agents.networks.architecture import Architecture
from blendsmith.agents.networks.inputs import Encoder
from blendsmith.agents.policy.program import Program

VALUATIONS = """
def near(p: Player, e: Enemy):
    return abs(p.x - e.x) < 2
def above(p: Player, c: Coin):
    return sigmoid(p.y - c.y)
def beside(p: Player, c: Coin):
    return c.x > p.x
"""
BLENDING = "0.8 neural(X) :- near(P, E).\n0.6 logic(X) :- beside(P, C).\n"
RULES = "right(X) :- beside(P, C).\n0.5 left(X).\n" + BLENDING
PLAYER, ENEMY, COIN = ("Player", {}), ("Enemy", {"x": 1}), ("Coin", {"x": 5})


def build(rules=RULES, spec=SPEC, **choices):
    return Agent.seeded(Program(spec, rules, VALUATIONS), Architecture(**{"neural": "objects"} | choices), seed=0)


def judge(agent, states):
    frames = np.random.default_rng(0).integers(256, size=(len(states["scene"]), 4, 84, 84), dtype=np.uint8)
    inputs = Encoder(agent.program, agent.architecture)(states | {"pixels": frames})
    return agent(**{name: torch.from_numpy(array) for name, array in inputs.items()})


def chance_of(action, policy):
    return policy[0, SPEC.actions.index(action)].item()


@pytest.mark.parametrize("neural", ["pixels", "objects"])
@pytest.mark.parametrize("blender", ["logic", "neural", "both"])
def test_the_policy_is_the_blend_and_every_part_learns(neural, blender):
    agent = build(neural=neural, blender=blender)
    verdict = judge(agent, random_states(0))
    beta = verdict.beta[:, None]
    torch.testing.assert_close(verdict.policy, beta * verdict.neural_policy + (1 - beta) * verdict.logic_policy)
    torch.testing.assert_close(verdict.policy.sum(1), torch.ones(12))

    (verdict.policy[:, SPEC.actions.index("right")].sum() + verdict.value.sum()).backward()
    idle = {name for name, weight in agent.named_parameters() if weight.grad is None or not weight.grad.any()}
    assert idle == ({"network.blender.weight", "network.blender.bias"} if blender == "logic" else set())
    assert agent.logic.reasoner.weights.grad[2:].any() == (blender != "neural")


@pytest.mark.parametrize(("things", "vote"), [([], 0), ([ENEMY], 0.8), ([COIN], -0.6), ([ENEMY, COIN], 0.2)])
def test_beta_is_the_sigmoid_of_the_blending_rules_vote(things, vote):
    assert judge(build(), one_state(PLAYER, *things)).beta.item() == pytest.approx(1 / (1 + math.exp(-5 * vote)))


def test_both_blenders_add_their_logits():
    state = one_state(PLAYER, ENEMY)
    logic, neural, both = (judge(build(blender=each), state).beta.logit() for each in ("logic", "neural", "both"))
    assert both.item() == pytest.approx((logic + neural).item(), abs=1e-4)


def test_the_value_is_blended_by_beta():
    agent = build()
    for head, value in ((agent.network.value, 10), (agent.critic.value, 2)):
        torch.nn.init.zeros_(head.weight)
        torch.nn.init.constant_(head.bias, value)
    verdict = judge(agent, random_states(0))
    torch.testing.assert_close(verdict.value, 2 + 8 * verdict.beta)


@pytest.mark.parametrize(("things", "side"), [([ENEMY, COIN], "neural_policy"), ([], "logic_policy")])
def test_the_rigid_selector_hands_the_step_to_one_side(things, side):
    verdict = judge(build(rigid=True), one_state(PLAYER, *things))
    assert torch.equal(verdict.policy, getattr(verdict, side))


def test_the_rigid_selector_can_still_be_trained():
    agent = build(rigid=True)
    judge(agent, one_state(PLAYER, ENEMY, COIN)).beta.backward()
    assert agent.logic.reasoner.weights.grad[2:].sign().tolist() == [1, -1]


@pytest.mark.parametrize(("kind", "beta", "parts"), [("neural", 1, {"network"}), ("logic", 0, {"logic", "critic"})])
def test_a_single_side_plays_without_the_other(kind, beta, parts):
    agent = build(agent=kind)
    verdict = judge(agent, random_states(0))
    assert (verdict.beta == beta).all()
    assert torch.equal(verdict.policy, getattr(verdict, f"{kind}_policy"))
    assert {name for name, _ in agent.named_children()} == parts


@pytest.mark.parametrize("neural", ["pixels", "objects"])
@pytest.mark.parametrize("action", ["right", "up"])
def test_changing_a_rule_changes_what_the_blended_agent_does(neural, action):
    agent = build(RULES.replace("right", action), neural=neural)
    assert chance_of(action, judge(agent, one_state(PLAYER, COIN)).policy) > 0.9


@pytest.mark.parametrize("seed", range(10))
def test_untrained_logic_plays_what_fifty_rules_with_close_weights_decide(seed):
    rng = np.random.default_rng(seed)
    bodies = ["near(P, E)", "above(P, C)", "beside(P, C)", "near(P, E), beside(P, C)", "doubt(X), not near(P, E)"]
    weights = rng.choice([0.9, 0.9, 0.899, 0.89], 50)
    rules = [f"{w} {rng.choice(SPEC.actions[1:])}_r{n}(X) :- {bodies[n % 5]}." for n, w in enumerate(weights)]
    agent = build("\n".join([*rng.permutation(rules), "0.99 doubt(X) :- beside(P, C)."]), agent="logic")
    states = random_states(seed, 100)
    decided, _ = agent.program.decide(states)
    assert judge(agent, states).policy[np.arange(100), decided].min() > 0.99
    facts = Encoder(agent.program, agent.architecture)(states)["facts"]
    np.testing.assert_array_equal(facts, agent.program.facts(states))


def test_logic_plays_noop_when_no_rule_fires_and_never_an_action_without_a_rule():
    agent = build("right(X) :- beside(P, C).", agent="logic")
    assert chance_of("noop", judge(agent, one_state(PLAYER)).policy) == pytest.approx(1)
    assert chance_of("right", judge(agent, one_state(PLAYER, COIN)).policy) == 1


def test_trained_weights_can_overturn_the_written_order():
    agent = build(agent="logic")
    agent.logic.reasoner.weights.data[:2] = torch.tensor([0.5, 0.8])
    assert chance_of("left", judge(agent, one_state(PLAYER, COIN)).policy) > 0.99


@pytest.mark.parametrize("neural", ["pixels", "objects"])
def test_an_advised_network_starts_from_the_rules_choice_and_can_try_anything(neural):
    agents = (build(neural=neural, advice=each) for each in (3, 0))
    advised, plain = (judge(agent, one_state(PLAYER, COIN)).neural_policy for agent in agents)
    assert chance_of("right", advised) == pytest.approx(math.exp(3) / (math.exp(3) + 5), abs=0.02)
    assert advised.min() > 0.03
    torch.testing.assert_close(plain, torch.full((1, 6), 1 / 6), atol=0.02, rtol=0)


def test_advice_leaves_open_the_button_of_an_omitted_skill():
    spec = find_game("seaquest")
    assert (head_starts(spec) == np.eye(18)).all()
    for choice, pressed in (("noop", "fire"), ("upleft", "upleftfire")):
        row = head_starts(spec.without(["shooting"]))[spec.actions.index(choice)]
        assert {spec.actions[place]: row[place] for place in row.nonzero()[0]} == {choice: 1, pressed: BUTTON_SHARE}


def test_sampling_follows_the_running_sum_and_never_takes_an_impossible_action():
    chance = torch.tensor([0, 0.24, 0.25, 1 - 1e-16], dtype=torch.float64)
    assert sample(torch.tensor([[0, 0.25, 0, 0.75, 0]] * 4), chance).tolist() == [1, 1, 3, 3]


def test_weights_restore_the_same_agent_and_no_other():
    agent, states = build(), random_states(0)
    restored = Agent.restored(agent.program, agent.architecture, agent.weights(), torch.float32)
    assert torch.equal(judge(restored, states).policy, judge(agent, states).policy)
    with pytest.raises(InputError, match="does not fit"):
        Agent.restored(agent.program, Architecture(agent="logic"), agent.weights(), torch.float32)
