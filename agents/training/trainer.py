"""The training loop: play, update, validate, save."""

from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from statistics import fmean
from time import perf_counter

import numpy as np

from .. import seeds
from ..compute.tape import ancestors
from ..errors import BlendsmithError
from ..games.spec import Observation
from ..games.vector import VectorGames, WorkerError
from ..networks.agent import Agent
from .checkpoint import Checkpoint, digest
from .collector import Collector
from .hardware import Hardware, using_threads
from .keeper import Keeper, diverged
from .learner import Learner
from .outcome import Outcome
from .player import Player
from .progress import RECENT_GAMES, Progress, Result
from .returns import Rollout
from .rewards import RewardFunction, RewardScale, reward_function
from .run import Run
from .signals import Stopped, StopRequest
from .stopwatch import LEARNING, Stopwatch
from .team import Team, TeamError
from .validation import Trial

SMALLEST_GROUP = 16
"""Choosing for fewer games takes hardly less time, so it would not pay to let smaller groups take turns."""
_ENV_SEEDS, _ITERATION = range(2)


class Trainer:
    """Carries a run on from a checkpoint. Whatever it starts ends with `resources`."""

    def __init__(
        self,
        run: Run,
        start: Checkpoint,
        team: Team,
        stop: StopRequest,
        resources: ExitStack,
        workers: int | None,
        reward: RewardFunction | None,
        report: Callable[[Progress], None],
    ) -> None:
        self._run, self._team, self._stop, self._resources, self._report = run, team, stop, resources, report
        self._settings = settings = run.settings
        self._workers = workers or team.cores
        self._keeper = Keeper(run, start) if team.leads else None
        self._standing = standing = start.standing
        self._stopwatch = Stopwatch(standing.parts)
        self._scores = deque(standing.recent_scores, RECENT_GAMES)
        self._neural_share: float | None = None
        self._scale = RewardScale(settings.num_envs // team.size, standing.return_moments)
        self._trial = Trial.plan(settings)
        self._trial_games: VectorGames | None = None

        program = run.policy.program
        # Recursion through trained weights repeats until its values settle, which a fixed CUDA graph cannot do.
        capturable = all(node.op != "loop" for node in ancestors([program.bodies], program.fact_nodes))
        self._hardware = hardware = Hardware.choose(team.device, settings, team.cores, capturable)
        self._agent = Agent.restored(program, settings, start.weights, hardware.precision).to(hardware.device)
        self._player = Player(self._agent, hardware, self._stopwatch)

        own = settings.num_envs // team.size
        sizes = (own - own // 2, own // 2) if own >= 2 * SMALLEST_GROUP else (own,)
        self._groups = [self._games(size) for size in sizes]
        first_seed = int(self._rng(_ENV_SEEDS).integers(seeds.TRAINING, seeds.LIMIT - own))
        rewards = reward_function(settings, reward)
        self._collector = Collector(
            self._groups, first_seed, settings.num_steps, self._player, rewards, hardware, self._stopwatch
        )
        self._learner = Learner(self._agent, self._collector.states, settings, hardware, team, self._stopwatch)
        self._learner.optimiser.load(start.optimiser)
        self._began = self._saved = perf_counter()
        self._earlier_seconds = standing.seconds

    def train(self) -> Result:
        try:
            while True:
                if self._validation_is_due():
                    self._validate()
                self._report(self._progress())
                if self._fraction() == 1:
                    break
                self._stop_if_asked()
                self._iterate()
                if perf_counter() - self._saved >= self._settings.checkpoint_seconds:
                    self._save()
        except (Stopped, WorkerError, TeamError) as error:
            # A signal to the whole process group also ends the workers, and that is no failure.
            if self._stop.signal is None:
                with suppress(BlendsmithError):
                    self._save()
                raise type(error)(f"{error}\nCarry on with `author train --resume {self._run.folder}`.") from None
        self._save()
        return Result(
            **vars(self._progress()),
            folder=self._run.folder,
            device=str(self._hardware.device),
            stopped_by=self._stop.signal,
            weights_digest=digest(self._agent.weights()),
            leader=self._team.leads,
        )

    def _iterate(self) -> None:
        settings, rng = self._settings, self._rng(_ITERATION)
        with self._stopwatch("acting"), using_threads(self._hardware.acting_threads):
            self._player.catch_up()
            rollout = self._collector.collect(rng, self._pulse)
        with self._stopwatch("update"), using_threads(self._hardware.threads):
            rewards = rollout.rewards
            if settings.norm_reward:
                self._scale.moments += sum(self._team.gather(self._scale.measure(rewards, rollout.discounts(settings))))
                rewards = self._scale(rewards)
            learning_rate = self._learner.schedule(self._standing.steps, self._standing.seconds)
            losses = self._learner.update(rollout, rewards, rng, self._pulse)
        if not np.isfinite(list(losses.values())).all():
            raise diverged(self._standing.steps)
        # Every member goes by the leader's clock, so that all have the same learning rate and end together.
        self._note(steps=self._standing.steps + settings.batch_size, seconds=self._team.gather(self._seconds())[0])
        self._record(self._summarise(rollout) | losses | {"learning_rate": learning_rate})

    def _summarise(self, rollout: Rollout) -> dict[str, float]:
        spec, playing = self._run.policy.program.spec, rollout.in_play[:-1]
        counts = np.bincount(rollout.actions[playing], minlength=len(spec.actions))
        totals = np.array([rollout.betas[:-1][playing].sum(), rollout.rewards.sum(), rollout.life_lost.sum(), *counts])
        shared = self._team.gather((totals, rollout.scores))
        beta, reward, lives_lost, *counts = np.sum([each for each, _ in shared], axis=0).tolist()
        uses = dict(zip(spec.actions, map(int, counts), strict=True))
        scores = [score for _, each in shared for score in each]
        self._scores.extend(scores)

        figures = {"steps_per_second": self._speed(), "training_reward": reward / self._settings.batch_size}
        figures["lives_lost"] = lives_lost
        if scores:
            figures |= {"games": len(scores), "game_score": fmean(scores)}
        if played := sum(counts):
            self._neural_share = beta / played
            omitted = sum(count for action, count in uses.items() if action in spec.hidden)
            figures |= {"neural_share": self._neural_share, "omitted_action_share": omitted / played}
        return {**figures, **{f"actions/{action}": count for action, count in uses.items()}}

    def _validation_is_due(self) -> bool:
        standing = self._standing
        wanted = standing.steps >= standing.next_validation or self._fraction() == 1
        return self._trial is not None and wanted and standing.validated_at != standing.steps

    def _validate(self) -> None:
        """The first candidate is the rules alone, so that training cannot hand back less than it was given."""
        assert self._trial is not None
        trial, team, steps = self._trial, self._team, self._standing.steps
        rules_alone = steps == 0 and self._settings.has_rules
        self._report(self._progress(validating=True))
        with self._stopwatch("validation"), using_threads(self._hardware.acting_threads):
            self._player.catch_up()
            outcome = Outcome()
            if own := trial.seeds(team.rank, team.size):
                self._trial_games = self._trial_games or self._games(len(own))
                choose = self._decide_by_rules if rules_alone else self._player.actions
                outcome = trial.play(self._trial_games, own, choose, self._pulse)
            outcome = Outcome.together(team.gather(outcome))
        self._note(
            validated_at=steps,
            validation=outcome,
            rules_alone=outcome if rules_alone else self._standing.rules_alone,
            # The second keeps enough in hand for the last validation, which is always made.
            next_validation=steps + round(outcome.steps / self._settings.validation_share) * (2 if steps == 0 else 1),
        )
        self._record({"validation_score": outcome.mean})
        if self._keeper:
            self._keeper.consider(Checkpoint(self._standing, {} if rules_alone else self._agent.weights()))
        self._save()

    def _decide_by_rules(self, observation: Observation, _: np.ndarray) -> np.ndarray:
        return self._run.policy.program.decide(observation)[0]

    def _save(self) -> None:
        with self._stopwatch("saving"):
            if self._keeper:
                self._note(
                    parts=dict(self._stopwatch.seconds),
                    return_moments=tuple(self._scale.moments.tolist()),
                    recent_scores=tuple(self._scores),
                )
                self._keeper.save(Checkpoint(self._standing, self._agent.weights(), self._learner.optimiser.state()))
        self._saved = perf_counter()

    def _pulse(self) -> None:
        """Called many times a second. In a team, a member that left on its own would leave the others waiting."""
        if self._stop.signal is not None and self._team.size == 1:
            raise Stopped
        for games in self._groups:
            games.check_alive()

    def _stop_if_asked(self) -> None:
        """Stop if any member has been asked to."""
        if signals := [number for number in self._team.gather(self._stop.signal) if number]:
            self._stop.signal = signals[0]
            raise Stopped

    def _games(self, count: int) -> VectorGames:
        games = VectorGames(self._run.setup, count, self._settings.pixels, self._workers, copy=False)
        return self._resources.enter_context(closing(games))

    def _rng(self, purpose: int) -> np.random.Generator:
        """Made anew from where the run stands, so that a checkpoint need hold no generator."""
        return np.random.default_rng([purpose, self._settings.seed, self._standing.steps, self._team.rank])

    def _note(self, **changes: object) -> None:
        self._standing = self._standing.model_copy(update=changes)

    def _record(self, figures: dict[str, float]) -> None:
        if self._keeper:
            with self._stopwatch("saving"):
                self._keeper.record({"steps": self._standing.steps, "seconds": self._standing.seconds, **figures})

    def _seconds(self) -> float:
        return self._earlier_seconds + perf_counter() - self._began

    def _fraction(self) -> float:
        return self._settings.fraction_done(self._standing.steps, self._standing.seconds)

    def _speed(self) -> float:
        return self._standing.steps / (sum(self._stopwatch.seconds[part] for part in LEARNING) or 1)

    def _progress(self, validating: bool = False) -> Progress:
        best = self._keeper and self._keeper.best
        return Progress(
            steps=self._standing.steps,
            seconds=self._standing.seconds,
            fraction=self._fraction(),
            seconds_left=self._settings.seconds_left(self._standing.steps, self._standing.seconds, self._speed()),
            steps_per_second=self._speed(),
            parts=dict(self._stopwatch.seconds),
            score=fmean(self._scores) if self._scores else None,
            neural_share=self._neural_share,
            best_steps=best.steps if best else None,
            best_score=best.validation.mean if best and best.validation else None,
            validating=validating,
        )
