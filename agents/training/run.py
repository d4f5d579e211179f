"""The folder of a training run. Reading one needs no torch."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import model_validator

from ..errors import InputError
from ..files import Record, read_record, write_atomically
from ..games.registry import Setup
from ..networks.actor import AgentActor, UntrainedActor
from ..play.episodes import Actor
from ..policy.model import Policy
from .checkpoint import Checkpoint
from .settings import PLAIN_PIXELS, UNGUIDED, Settings
from .validation import Trial
from .written import with_weights

FORMAT_VERSION = 3
RUN_FILE = "run.json"
POLICY_FOLDER = "policy"
LAST_FILE = "checkpoint.safetensors"
BEST_FILE = "best.safetensors"
RULE_WEIGHTS = "logic.reasoner.weights"
_LACKING = {1: UNGUIDED | PLAIN_PIXELS, 2: PLAIN_PIXELS}
"""The settings that each older format lacks, at the values that its runs train with."""


class RunMeta(Record):
    format_version: int
    setup: Setup
    settings: Settings
    policy_digest: str
    reward_function: str | None = None
    """The name of the user's own, if one was given."""
    versions: dict[str, str]

    @model_validator(mode="before")
    @classmethod
    def _from_older_formats(cls, stored: Any) -> Any:
        match stored:
            case {"format_version": int(version), "settings": dict(settings)} if version in _LACKING:
                return stored | {"settings": _LACKING[version] | settings}
        return stored


def is_run(folder: Path) -> bool:
    return (Path(folder) / RUN_FILE).is_file()


@dataclass(frozen=True)
class Run:
    """Checkpoints are read when first needed, and then stay as they were."""

    folder: Path
    meta: RunMeta
    policy: Policy
    """As it was before training."""

    def __repr__(self) -> str:
        return f"<Run in {self.folder}, on {self.setup}>"

    @classmethod
    def open(cls, folder: Path | str) -> Self:
        folder = Path(folder)
        if not is_run(folder):
            raise InputError(f"{folder} is not a training run: it has no {RUN_FILE}.")
        meta = read_record(folder / RUN_FILE, RunMeta, FORMAT_VERSION, "run")
        Setup.choose(meta.setup.game, meta.setup.variant, meta.setup.mods)
        policy = Policy.load(folder / POLICY_FOLDER)
        policy.on(meta.setup)
        if policy.digest != meta.policy_digest:
            raise InputError(
                f"{folder / POLICY_FOLDER} has been edited, so the run's weights no longer belong to it. "
                "Undo the edit, or train the edited policy as a new run."
            )
        return cls(folder, meta, policy)

    def create(self, first: Checkpoint) -> None:
        """The folder is a run only once all that it takes to resume it is there."""
        self.policy.save(self.folder / POLICY_FOLDER)
        first.save(self.folder / LAST_FILE)
        write_atomically(self.folder / RUN_FILE, self.meta.model_dump_json(indent=2) + "\n")

    @property
    def setup(self) -> Setup:
        return self.meta.setup

    @property
    def settings(self) -> Settings:
        return self.meta.settings

    @property
    def steps(self) -> int:
        """Trained so far. `best.standing.steps` tells how many of them the best checkpoint had."""
        return self.last.standing.steps

    @property
    def finished(self) -> bool:
        """The budget is spent, and the last checkpoint has been judged."""
        standing, settings = self.last.standing, self.settings
        judged = standing.validated_at == standing.steps or Trial.plan(settings) is None
        return judged and settings.fraction_done(standing.steps, standing.seconds) == 1

    def drop_optimiser(self) -> None:
        """Shrink a finished run to what it takes to play and report it."""
        replace(self.last, optimiser={}).save(self.folder / LAST_FILE)
        if self.best.weights and self.best.standing.steps == self.steps:
            (self.folder / BEST_FILE).unlink(missing_ok=True)

    @cached_property
    def last(self) -> Checkpoint:
        return Checkpoint.load(self.folder / LAST_FILE)

    @cached_property
    def best(self) -> Checkpoint:
        """The one that scored most in validation games, or the last if there were none."""
        return Checkpoint.load(self.folder / BEST_FILE) if (self.folder / BEST_FILE).exists() else self.last

    def actor(self, last: bool = False) -> Actor:
        """The best agent, or the `last`. It samples its actions, and its note on each step is beta."""
        if last not in self._actors:
            weights, policy = (self.last if last else self.best).weights, self.policy
            self._actors[last] = AgentActor(policy, self.settings, weights) if weights else UntrainedActor(policy)
        return self._actors[last]

    @cached_property
    def _actors(self) -> dict[bool, Actor]:
        """Building a network takes far longer than a step."""
        return {}

    def rule_weights(self, last: bool = False) -> np.ndarray:
        """[rules]: those that the best agent plays with, or the `last`."""
        return (self.last if last else self.best).weights.get(RULE_WEIGHTS, self.policy.program.weights).astype(float)

    def trained_policy(self, last: bool = False) -> Policy:
        """The policy with those weights, but for any that would put its rules in another order than the agent's."""
        return with_weights(self.policy, self.rule_weights(last), self.settings.margin)
