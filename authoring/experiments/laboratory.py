"""Carrying out a plan in a folder. Whatever is there already, a run or a score, is not made again."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ...agents.errors import InputError
from ...agents.files import Record, read_record, write_atomically
from ...agents.games.registry import Setup
from ...agents.games.spec import Score
from ...agents.play.episodes import Actor, RulesActor
from ...agents.policy.library import SHIPPED
from ...agents.policy.model import Policy
from ...agents.training.checkpoint import digest
from ...agents.training.run import Run, is_run
from ...agents.training.settings import Settings
from ...agents.training.signals import Stopped
from ...eval.scores import play_games
from ..llm.cassette import Cassette, cassette_beside
from ..pipeline.replay import rebuild
from .plans import OMITTED, Arm, Test

if TYPE_CHECKING:
    from ...agents.training.train import Report

FORMAT_VERSION = 1
SCORES = "scores"


class Measurement(Record):
    """An agent's games, on seeds from 0."""

    format_version: int = FORMAT_VERSION
    agent: str
    """A digest of its policy and weights."""
    setup: Setup
    scores: tuple[Score, ...]
    neural_share: float
    omitted_action_share: float


@dataclass(frozen=True)
class Finding:
    arm: Arm
    test: Test
    measurement: Measurement
    steps: int = 0
    """Of the checkpoint that played."""
    passed_over: bool = False
    """Validation kept the untrained rules, so the last checkpoint played in their place."""


def _policy(arm: Arm) -> Policy:
    folder = SHIPPED / f"{arm.game}-omit-{OMITTED[arm.game]}"
    return rebuild(Cassette.load(cassette_beside(folder)), 0) if arm.draft else Policy.load(folder)


@dataclass(frozen=True)
class Laboratory:
    folder: Path
    episodes: int = 30
    steps: int | None = None
    """In place of each run's own budget."""
    device: str = "auto"
    workers: int | None = None
    say: Callable[[str], None] = lambda _: None
    progress: "Report | None" = None

    def find(self, arm: Arm, test: Test) -> Finding:
        policy = _policy(arm)
        if not arm.settings:
            return Finding(arm, test, self._measured(arm, test, policy, RulesActor(policy), policy.digest))
        run = self._trained(arm, policy)
        passed_over = not run.best.weights
        checkpoint = run.last if passed_over else run.best
        identity = f"{policy.digest}-{digest(checkpoint.weights)}"
        measurement = self._measured(arm, test, policy, run.actor(last=passed_over), identity)
        return Finding(arm, test, measurement, checkpoint.standing.steps, passed_over)

    def score_file(self, arm: Arm, test: Test) -> Path:
        return self.folder / SCORES / f"{arm.name}.{test.label.replace(' ', '-')}.json"

    def _trained(self, arm: Arm, policy: Policy) -> Run:
        folder, setup = self.folder / arm.name, Setup.choose(arm.game, "paper")
        settings = Settings.choose(**{**arm.settings, "steps": self.steps or arm.settings["steps"]})
        if is_run(folder):
            run = Run.open(folder)
            if (run.policy.digest, run.setup, run.settings.model_dump()) != (
                policy.digest,
                setup,
                settings.model_dump(),
            ):
                raise InputError(f"{folder} has another policy, game or settings. Choose another folder.")
            if run.finished:
                return run
        from ...agents.training.train import resume, train

        self.say(f"Training {arm.name}.")
        how = {"device": self.device, "workers": self.workers, "progress": self.progress}
        result = resume(folder, **how) if is_run(folder) else train(policy, folder, settings, setup, **how)
        if result.stopped_by:
            raise Stopped(result.stopped_by)
        Run.open(folder).drop_optimiser()
        return Run.open(folder)

    def _measured(self, arm: Arm, test: Test, policy: Policy, actor: Actor, identity: str) -> Measurement:
        path, setup = self.score_file(arm, test), test.setup(arm.game)
        if path.exists():
            stored = read_record(path, Measurement, FORMAT_VERSION, "score")
            if (stored.agent, stored.setup, len(stored.scores)) == (identity, setup, self.episodes):
                return stored
            raise InputError(f"{path} holds other games, or another agent's. Delete it, or choose another folder.")
        self.say(f"Playing {self.episodes} games with {arm.name}: {test.label}.")
        played = play_games(actor, setup, self.episodes, 0, self.workers)
        measurement = Measurement(
            agent=identity,
            setup=setup,
            scores=tuple(played.scores),
            neural_share=played.neural_share if arm.settings else 0,
            omitted_action_share=played.omitted_action_share(policy.meta.spec),
        )
        write_atomically(path, measurement.model_dump_json() + "\n")
        return measurement
