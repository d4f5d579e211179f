"""One action at a time, for a user's own loop."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from .api import AgentLike, load, policy_of
from .errors import InputError
from .games.spec import PIXELS_SHAPE, GameSpec, Observation
from .networks.actor import AgentActor
from .policy.program import NO_RULE
from .training.run import Run

_CHANCE = np.random.default_rng()


class Action(int):
    """The number to give to `env.step`, and how it came about."""

    name: str
    rule: str | None
    """The rule by which the rules alone decide here, if one fires. A trained agent may act otherwise."""
    beta: float
    """The network's share in the decision."""
    probabilities: dict[str, float]
    """Of each action."""

    def _with(self, **reasons: Any) -> Self:
        vars(self).update(reasons)
        return self

    def __repr__(self) -> str:
        return f"Action({int(self)}, {self.name!r}, rule={self.rule!r}, beta={self.beta:.2f})"


def act(
    agent: AgentLike,
    observation: Observation,
    *,
    rng: np.random.Generator | None = None,
    greedy: bool = False,
    last: bool = False,
) -> Action:
    """What a policy or a run does on one observation of `setup.make()`. A name or folder is read anew at every call.

    A run draws from its distribution with `rng`, unless `greedy` asks for the likeliest action. `last` takes its
    latest checkpoint in place of its best.
    """
    agent = load(agent)
    actor = agent.actor(last) if isinstance(agent, Run) else None
    trained = actor if isinstance(actor, AgentActor) else None
    program = policy_of(agent).program
    batch = _as_batch(observation, program.spec, trained is not None and trained.pixels)
    (number,), (row,) = program.decide(batch)
    probabilities, beta = np.eye(len(program.spec.actions))[number], 0.0
    if trained:
        verdict = trained.verdict(batch)
        probabilities, beta = verdict.policy[0].double().numpy(), float(verdict.beta)
        probabilities /= probabilities.sum()
        number = probabilities.argmax() if greedy else (rng or _CHANCE).choice(len(probabilities), p=probabilities)
        row = row if trained.architecture.has_rules else NO_RULE
    return Action(number)._with(
        name=program.spec.actions[number],
        rule=None if row == NO_RULE else str(program.rules[program.deciding[row]]),
        beta=beta,
        probabilities=dict(zip(program.spec.actions, probabilities.tolist(), strict=True)),
    )


def _as_batch(observation: Observation, spec: GameSpec, pixels: bool) -> Observation:
    shapes = {"objects": (len(spec.slot_categories), len(spec.columns)), "scene": (len(spec.scene_columns),)}
    source = f"Take it from `Setup.choose({spec.name!r}).make({'pixels=True' * pixels})`."
    if not isinstance(observation, Mapping):
        raise InputError(f"An observation is a dictionary, not a {type(observation).__name__}. {source}")
    batch = {}
    for name, shape in (shapes | {"pixels": PIXELS_SHAPE} if pixels else shapes).items():
        if (found := np.shape(observation[name]) if name in observation else "none") != shape:
            raise InputError(f"One observation of {spec.name} needs {name} of shape {shape}, not {found}. {source}")
        batch[name] = np.array([observation[name]], np.uint8 if name == "pixels" else np.float32)
    return batch
