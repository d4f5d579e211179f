"""Short names for agents, and for groups of runs."""

from collections.abc import Sequence
from typing import Any

from ...agents.networks.architecture import Architecture
from ...agents.training.run import Run

_INCIDENTAL = {"seed", "checkpoint_seconds", "cuda_graphs"}


def describe_agent(architecture: Architecture | None) -> str:
    if architecture is None:
        return "rules alone"
    if architecture.agent == "logic":
        return "trained rules"
    return f"{'blend' if architecture.agent == 'blend' else 'network alone'} on {architecture.neural}"


def recipe(run: Run) -> dict[str, Any]:
    """Runs on one setup with equal recipes differ only by chance."""
    # A network alone never reads its policy.
    policy = run.policy.digest[:8] if run.settings.has_rules else None
    return {
        "policy": policy,
        **run.settings.model_dump(exclude=_INCIDENTAL),
        "reward function": run.meta.reward_function,
    }


def label(run: Run, others: Sequence[Run]) -> str:
    """The kind of agent, and the settings in which others of that kind on the same setup differ."""
    kind, own = describe_agent(run.settings), recipe(run)
    peers = [recipe(each) for each in others if each.setup == run.setup and describe_agent(each.settings) == kind]
    return ", ".join([kind, *(f"{key} {value}" for key, value in own.items() if any(p[key] != value for p in peers))])
