"""The short forms of the common calls, which take names and paths as well as values."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from .errors import InputError
from .games.registry import Setup
from .play.episodes import Actor, RulesActor
from .policy.library import find_folder
from .policy.model import Policy
from .training.run import Run, is_run
from .training.settings import Settings

if TYPE_CHECKING:
    from .training.progress import Result
    from .training.rewards import RewardFunction
    from .training.train import Report

PolicyLike = Policy | str | Path
AgentLike = Policy | Run | str | Path
_FOR_DECLARED_GAMES = {"neural": "objects", "reward": "points"}
"""Such a game may have no frames, and its rewards were made to be learned from as they are."""


def load(agent: AgentLike) -> Policy | Run:
    """The policy or run in a folder, or the shipped policy of that name. A policy or run comes back as it is."""
    if isinstance(agent, Policy | Run):
        return agent
    if not isinstance(agent, str | Path):
        folder = " Give its `folder`." * hasattr(agent, "folder")
        raise InputError(
            f"Expected a policy, a run, or the folder or name of one, not a {type(agent).__name__}.{folder}"
        )
    folder = find_folder(agent)
    return Run.open(folder) if is_run(folder) else Policy.load(folder)


def as_policy(policy: PolicyLike) -> Policy:
    if isinstance(loaded := load(policy), Run):
        raise InputError(f"{loaded.folder} is a run, and a policy is needed. `trained_policy()` gives a run's rules.")
    return loaded


def policy_of(agent: Policy | Run) -> Policy:
    return agent.policy if isinstance(agent, Run) else agent


def actor_of(agent: Policy | Run, last: bool = False) -> Actor:
    return agent.actor(last) if isinstance(agent, Run) else RulesActor(agent)


def train(
    policy: PolicyLike,
    folder: Path | str,
    settings: Settings | None = None,
    setup: Setup | None = None,
    *,
    reward: "RewardFunction | str | None" = None,
    device: str = "auto",
    workers: int | None = None,
    progress: "Report | None" = None,
    **changes: Any,
) -> "Result":
    """Train an agent from `policy` in a new folder. `changes` are settings by name, such as `steps=50_000`.

    Ctrl-C and SIGTERM save the run and return early, with the signal in `stopped_by`.
    """
    from .training import train as training

    policy = as_policy(policy)
    setup = policy.on(setup)
    if isinstance(reward, str):
        reward, changes = None, changes | {"reward": reward}
    settings = Settings.choose(**(settings.model_dump(exclude_unset=True) if settings else {}) | changes)
    if setup.spec.declared:
        settings = Settings.choose(**_FOR_DECLARED_GAMES | settings.model_dump(exclude_unset=True))
        setup.make(settings.pixels).close()  # A game without frames says so before a run is written.
    return training.train(
        policy, folder, settings, setup, reward=reward, device=device, workers=workers, progress=progress
    )
