"""What a report compares."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...agents.api import policy_of
from ...agents.games.registry import Setup
from ...agents.policy.model import Policy
from ...agents.training.metrics import read_metrics
from ...agents.training.run import Run
from .labels import describe_agent, label


class AuthoringRound(NamedTuple):
    """How a policy stood after a round. The costs count from the start of its authoring."""

    best: str
    digest: str
    scores: Sequence[float]
    tried: Sequence[str]
    difference: str
    tokens: int
    steps: int
    seconds: float


@dataclass(frozen=True)
class Entry:
    name: str
    agent: Policy | Run
    rounds: Sequence[AuthoringRound] = ()
    """Those that wrote its policy."""

    @property
    def policy(self) -> Policy:
        return policy_of(self.agent)

    @cached_property
    def metrics(self) -> list[dict[str, float]]:
        return read_metrics(self.agent.folder) if isinstance(self.agent, Run) else []


@dataclass(frozen=True)
class Group:
    """Runs that differ only in their seed, or one policy."""

    setup: Setup
    label: str
    entries: list[Entry]

    @property
    def runs(self) -> list[Run]:
        return [entry.agent for entry in self.entries if isinstance(entry.agent, Run)]


def grouped(entries: Sequence[Entry]) -> list[Group]:
    """A policy stands beside the runs of its game, on each setup that those were trained on."""
    runs = [entry.agent for entry in entries if isinstance(entry.agent, Run)]
    members: dict[tuple[Setup, str], list[Entry]] = {}
    for entry in entries:
        if isinstance(entry.agent, Run):
            members.setdefault((entry.agent.setup, label(entry.agent, runs)), []).append(entry)
            continue
        setups = [run.setup for run in runs if run.setup.game == entry.policy.meta.game] or [entry.policy.on(None)]
        members |= {(setup, f"{entry.name}, {describe_agent(None)}"): [entry] for setup in setups}
    return [Group(setup, name, found) for (setup, name), found in members.items()]
