"""The loop's playtests: recorded in the cassette, charged to the budget, and written into the versions."""

import time
from collections.abc import Callable, Sequence
from typing import Any

from ...agents import seeds
from ...agents.files import Record
from ...agents.games.spec import Score
from ...agents.play.arena import Arena
from ...agents.play.episodes import Episode
from ...eval.evidence.report import report
from ...eval.selection.contest import FINAL_GAMES, contest, scores
from ...eval.selection.playtester import OutOfSteps, Playtester
from ..tuning.evolution import evolve
from .studio import Studio
from .versions import Version

_SEEDS_PER_TRIAL = 1_000
_TUNING_GENERATIONS = 4


class Showing(Record):
    scores: list[Score]
    fresh_scores: list[Score]
    report: str
    brief_report: str


class Outcome(Record):
    steps: int = 0
    seconds: float = 0
    ran_out_at: int | None = None
    """The steps that were left for it, if they did not suffice."""
    showings: list[Showing] = []  # noqa: RUF012
    leader: int = 0
    won: bool = False
    numbers: dict[str, float] = {}  # noqa: RUF012


def _showing(version: Version, games: Sequence[Episode], fresh: Sequence[Episode], reported: bool = True) -> Showing:
    full, brief = (
        report(version.policy.program, games, brief) if games and reported else "" for brief in (False, True)
    )
    return Showing(scores=scores(games), fresh_scores=scores(fresh), report=full, brief_report=brief)


def _credit(version: Version, showing: Showing) -> None:
    version.scores += showing.scores
    version.fresh_scores += showing.fresh_scores
    version.report = showing.report or version.report
    version.brief_report = showing.brief_report or version.brief_report


class Trials:
    """Each method raises OutOfSteps if the budget ends within it."""

    def __init__(self, studio: Studio, arena: Arena, max_steps: int) -> None:
        self._studio, self._arena, self._max_steps = studio, arena, max_steps
        self._count = 0

    def introduce(self, version: Version) -> None:
        def play(tester: Playtester) -> Outcome:
            (games,) = tester.play([version.policy], FINAL_GAMES)
            return Outcome(showings=[_showing(version, games, games)])

        _credit(version, self._run("playtest", [version.policy.digest], play).showings[0])

    def contest(self, challengers: Sequence[Version], holder: Version) -> tuple[Version, bool]:
        """The best challenger, and whether it beat the holder."""

        def play(tester: Playtester) -> Outcome:
            result = contest(tester, [each.policy for each in challengers], holder.policy, holder.fresh_scores)
            showings = [
                _showing(each, games, result.leader_final if leads else [], leads or not each.is_variation)
                for index, (each, games) in enumerate(zip(challengers, result.games, strict=True))
                for leads in [index == result.leader]
            ]
            showings.append(_showing(holder, result.holder_final, result.holder_final))
            return Outcome(showings=showings, leader=result.leader, won=result.won)

        outcome = self._run("contest", [each.policy.digest for each in (*challengers, holder)], play)
        for version, showing in zip((*challengers, holder), outcome.showings, strict=True):
            _credit(version, showing)
        return challengers[outcome.leader], outcome.won

    def tune(self, version: Version, names: Sequence[str]) -> Version:
        def play(tester: Playtester) -> Outcome:
            return Outcome(numbers=evolve(tester, version.policy, names, _TUNING_GENERATIONS))

        return version.with_numbers(self._run("tuning", [version.policy.digest, *names], play).numbers)

    def _run(self, kind: str, inputs: list[Any], play: Callable[[Playtester], Outcome]) -> Outcome:
        studio, first_seed = self._studio, seeds.PLAYTEST + self._count * _SEEDS_PER_TRIAL
        allowance = self._max_steps - studio.cost.steps
        self._count += 1

        def timed() -> Outcome:
            studio.say(f"Playing: {kind}.")
            tester, started = Playtester(self._arena, studio.request.setup, allowance, first_seed), time.monotonic()
            try:
                outcome = play(tester)
            except OutOfSteps:
                outcome = Outcome(ran_out_at=allowance)
            return outcome.model_copy(update={"steps": tester.steps, "seconds": round(time.monotonic() - started, 1)})

        outcome = studio.measure(kind, [inputs, first_seed], Outcome, timed)
        if outcome.ran_out_at is not None and allowance > outcome.ran_out_at:
            outcome = studio.measure(kind, [inputs, first_seed, allowance], Outcome, timed)
        studio.charge(outcome.steps, outcome.seconds)
        if outcome.ran_out_at is not None:
            raise OutOfSteps
        return outcome
