"""How the logic's cost grows with rules and environments, on policies drawn at random."""

import random
import tracemalloc
from timeit import Timer

import torch
from torch.autograd.graph import saved_tensors_hooks

from ...agents.games.registry import Setup, find_game
from ...agents.networks.architecture import Architecture
from ...agents.networks.logic import LogicPolicy
from ...agents.policy.model import FORMAT_VERSION, Policy, PolicyMeta
from ...agents.training.hardware import using_threads
from ..samples import sample_states

_RULES_PER_PREDICATE = 2
_BODIES = (
    "abs(thing.x - player.x) < {a} and abs(thing.y - player.y) < {b}",
    "sigmoid(({a} - hypot(thing.x - player.x, thing.y - player.y)) / {b})",
    "-{a} < thing.x + {b} * thing.vx - player.x < {a}",
    "thing.y < player.y - {a} and not any(abs(other.x - thing.x) < {b} for other in scene.all({other}))",
)


def random_policy(game: str, rules: int, seed: int = 0) -> Policy:
    """Each action rule has three literals over two objects; the predicates grow in number with the rules."""
    spec, rng = find_game(game), random.Random(seed)
    kinds = [category.name for category in spec.categories if category.name != spec.controlled]
    predicates = [(f"p{number}", kinds[number % len(kinds)]) for number in range(rules // _RULES_PER_PREDICATE)]
    functions = [
        f"def {name}(scene: Scene, player: {spec.controlled}, thing: {kind}):\n    return "
        + _BODIES[number % len(_BODIES)].format(a=rng.uniform(4, 40), b=rng.uniform(2, 12), other=rng.choice(kinds))
        for number, (name, kind) in enumerate(predicates)
    ]
    heads = ["neural", "logic", *rng.choices(spec.actions, k=rules - 2)]
    lines = [
        f"{rng.uniform(0.1, 1):.2f} {head}(X) :- {a}(X, P, A), {b}(X, P, B), not {c}(X, P, C)."
        for head in heads
        for (a, _), (b, _), (c, _) in [rng.sample(predicates, 3)]
    ]
    meta = PolicyMeta(format_version=FORMAT_VERSION, game=spec.name)
    return Policy(meta=meta, rules="\n".join(lines), valuations="\n".join(functions))


def logic_cost(policy: Policy, envs: int) -> tuple[float, float]:
    """The milliseconds and the megabytes that valuations, reasoner and blender take for a step of `envs` games."""
    program, logic = policy.program, LogicPolicy(policy.program, Architecture())
    states = {key: array[:envs] for key, array in sample_states(Setup(game=policy.meta.game)).items()}
    decisions = torch.zeros(len(states["scene"]), dtype=torch.long)

    def step() -> None:
        probabilities, vote = logic(torch.from_numpy(program.facts(states)), decisions)
        (probabilities.square().sum() + vote.sum()).backward()

    saved: list[torch.Tensor] = []
    with using_threads(1):
        seconds = min(Timer(step).repeat(7, 5)) / 5
        # Python's tracer sees NumPy's arrays. Of torch's, those count that are kept for the backward pass.
        tracemalloc.start()
        with saved_tensors_hooks(lambda tensor: saved.append(tensor) or tensor, lambda tensor: tensor):
            step()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    return 1e3 * seconds, (peak + sum(tensor.nbytes for tensor in saved)) / 1e6
