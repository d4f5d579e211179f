"""`author tune`: sweeps of one constant at a time, then CMA-ES over all numbers. Every change must win a contest."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from statistics import fmean

from ...agents.api import PolicyLike, as_policy
from ...agents.errors import BlendsmithError, InputError
from ...agents.games.registry import Setup
from ...agents.games.spec import Score
from ...agents.play.arena import Arena, Workers
from ...agents.policy.model import Policy
from ...agents.policy.numbers import WEIGHT, read_numbers
from ...eval.figures import summary
from ...eval.samples import dry_run
from ...eval.selection.contest import FINAL_GAMES, FINAL_MARGINS, HEAT_GAMES, contest, scores
from ...eval.selection.playtester import OutOfSteps, Playtester
from .evolution import GAMES, POPULATION, evolve, shifted, with_numbers

_SWEEP_SHARE = 0.6
_SWEEP_SPREADS = (-1.5, 1.5)
_CONSTANTS_PER_CONTEST = 3
_CONTEST_GAMES = HEAT_GAMES + 2 * FINAL_GAMES * len(FINAL_MARGINS)


@dataclass(frozen=True)
class Tuned:
    policy: Policy = field(repr=False)
    changes: dict[str, tuple[float, float]]
    scores_before: list[Score]
    scores_after: list[Score]
    steps: int


def tune(
    policy: PolicyLike,
    setup: Setup | None = None,
    max_steps: int = 1_000_000,
    workers: Workers = None,
    say: Callable[[str], None] = lambda _: None,
) -> Tuned:
    """The given policy comes back unless another measures better."""
    policy = as_policy(policy)
    start = read_numbers(policy.rules, policy.valuations)
    if not start:
        raise InputError("The policy has nothing to tune: no constant with a plain number, and no written weight.")
    with Arena(workers) as arena:
        search = _Search(Playtester(arena, policy.on(setup), max_steps), policy, say)
        search.sweep([name for name in start if not name.startswith(WEIGHT)])
        search.evolve(list(start))
    better = fmean(search.record) >= fmean(search.first_record)
    best, record = (search.best, search.record) if better else (policy, search.first_record)
    numbers = read_numbers(best.rules, best.valuations)
    changes = {name: (start[name], value) for name, value in numbers.items() if value != start[name]}
    return Tuned(best, changes, search.first_record, record, search.tester.steps)


class _Search:
    def __init__(self, tester: Playtester, policy: Policy, say: Callable[[str], None]) -> None:
        self.tester, self.best, self._say = tester, policy, say
        try:
            self.record = self.first_record = scores(tester.play([policy], FINAL_GAMES)[0])
        except OutOfSteps:
            raise BlendsmithError(f"{tester.max_steps:,} steps do not cover one playtest. Allow more.") from None
        self._steps_per_game = tester.steps / FINAL_GAMES
        say(f"As given: {summary(self.record)}.")

    def sweep(self, names: Sequence[str]) -> None:
        with suppress(OutOfSteps):
            for first in range(0, len(names), _CONSTANTS_PER_CONTEST):
                if self.tester.steps < _SWEEP_SHARE * self.tester.max_steps:
                    some = names[first : first + _CONSTANTS_PER_CONTEST]
                    self._challenge(f"Sweep of {', '.join(some)}", list(self._neighbours(some)))

    def evolve(self, names: Sequence[str]) -> None:
        games_left = (self.tester.max_steps - self.tester.steps) / self._steps_per_game
        # A fifth is held back, because better policies play longer.
        if (generations := int((0.8 * games_left - _CONTEST_GAMES) // (POPULATION * GAMES))) > 0:
            with suppress(OutOfSteps):
                self._challenge(
                    f"CMA-ES, {generations} generations", [evolve(self.tester, self.best, names, generations)]
                )

    def _neighbours(self, names: Sequence[str]) -> Iterator[dict[str, float]]:
        numbers, spec = read_numbers(self.best.rules, self.best.valuations), self.best.program.spec
        return ({name: shifted(name, numbers[name], spreads, spec)} for name in names for spreads in _SWEEP_SPREADS)

    def _challenge(self, title: str, changes: list[dict[str, float]]) -> None:
        challengers = [each for each in (with_numbers(self.best, change) for change in changes) if not dry_run(each)]
        if not challengers:
            return
        result = contest(self.tester, challengers, self.best, self.record)
        self.record += scores(result.holder_final)
        if result.won:
            self.best, self.record = challengers[result.leader], scores(result.leader_final)
            self._steps_per_game = fmean(episode.steps for episode in result.leader_final)
        self._say(
            f"{title}: {f'now {summary(self.record)}' if result.won else 'no gain'}. {self.tester.steps:,} steps used."
        )
