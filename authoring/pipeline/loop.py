"""Playtest and revise."""

from statistics import fmean

from ...agents.play.arena import Arena
from ...eval.selection.contest import clearly_worse
from ...eval.selection.playtester import OutOfSteps
from ..llm.cassette import Edit, Round
from ..prompting.replies import UnusableReply
from ..prompting.templates import LIMITS
from ..prompting.validation import as_policy
from .budget import DEFAULT_ROUNDS, Budget
from .proposals import Proposal, read_proposal
from .replay import cook
from .studio import NoUsableReply, Studio
from .trials import Trials
from .versions import Version

_HISTORY_ROWS = 60
_DIFFERENCE_CHARACTERS = 8_000


class Loop:
    """`best` changes only by winning a contest. `current`, which the model revises, may run ahead of it."""

    def __init__(self, studio: Studio, arena: Arena, budget: Budget, recipe: tuple[Edit, ...]) -> None:
        self._studio, self._budget, self._trials = studio, budget, Trials(studio, arena, budget.steps)
        draft = cook(studio.cassette, recipe)
        first = Version(
            "first draft" if recipe else "as given", recipe, draft, as_policy(draft, studio.meta), name="v0"
        )
        self._versions = [first]
        self._best = self._current = self._last_best = first
        self._last_round: list[Version] = []
        self._notes, self._rounds_pursued = "", 0
        self._rounds: list[Round] = []

    def run(self) -> list[Round]:
        rounds = DEFAULT_ROUNDS if self._budget.rounds is None else self._budget.rounds
        try:
            if rounds:
                self._trials.introduce(self._best)
            self._close_round([])
            for number in range(1, rounds + 1):
                if spent := self._spent_budget():
                    self._studio.say(f"Stopping: the budget of {spent} would not cover another round.")
                    break
                self._play(self._ask(number))
        except OutOfSteps:
            self._studio.say("Stopping: the budget of steps ran out during a playtest, which does not count.")
            self._close_round([])
        except NoUsableReply as error:
            self._studio.say(f"Stopping with the best policy so far. {error}")
            self._close_round([])
        return self._rounds

    def _spent_budget(self) -> str | None:
        """The next round is taken to cost what the last one did."""
        budget = self._budget
        before, now = self._rounds[max(len(self._rounds) - 2, 0)].cost, self._studio.cost
        expected = {
            "steps": (2 * now.steps - before.steps, budget.steps),
            "tokens": (2 * now.tokens.total - before.tokens.total, budget.tokens),
            "time": (2 * now.seconds - before.seconds, 60 * budget.minutes),
        }
        return next((name for name, (total, limit) in expected.items() if total > limit), None)

    def _ask(self, number: int) -> Proposal:
        studio, current, partial = self._studio, self._current, []

        def read(exchange: int, reply: str) -> Proposal:
            proposal = read_proposal(studio, self._versions, current, exchange, reply)
            partial.extend([proposal] * bool(proposal.candidates))
            # One repair is worth asking for while some candidates are valid, and no more.
            if proposal.problems and len(partial) < 2:
                raise UnusableReply(*proposal.problems)
            return proposal if proposal.candidates else partial[-1]

        shown = {
            each.name: each for each in (self._best, *self._last_round) if each is not current and each.brief_report
        }
        others = [(each, _shortened(each.draft.difference_from(current.draft))) for each in shown.values()]
        history = [str(each) for each in self._versions[-_HISTORY_ROWS:]]
        try:
            return studio.consult(
                "revise",
                read,
                round=number,
                history=history,
                best=self._best,
                current=current,
                others=others,
                notes=self._notes,
            )
        except NoUsableReply:
            if not partial:
                raise
            return partial[-1]

    def _play(self, proposal: Proposal) -> None:
        self._notes, tuned = proposal.notes, [self._trials.tune(*proposal.tuning)] if proposal.tuning else []
        distinct: dict[str, Version] = {}
        for version in (*proposal.candidates, *tuned, *proposal.variations):
            distinct.setdefault(version.policy.digest, version)
        distinct.pop(self._best.policy.digest, None)
        entrants = list(distinct.values())[: LIMITS.entrants]
        for version in entrants:
            version.name = f"v{len(self._versions)}"
            self._versions.append(version)
        if entrants:
            self._advance(entrants, *self._trials.contest(entrants, self._best))
        self._last_round = entrants
        self._close_round(entrants)

    def _advance(self, entrants: list[Version], leader: Version, won: bool) -> None:
        pursued = max((each for each in entrants if each.pursue), key=lambda each: fmean(each.scores), default=None)
        if won:
            self._best, self._rounds_pursued = leader, 0
        if pursued and not won and self._rounds_pursued < LIMITS.patience:
            self._current, self._rounds_pursued = pursued, self._rounds_pursued + 1
        else:
            # A draw keeps the newer version, so that fixes too small to measure add up.
            self._current = self._best if clearly_worse(leader.scores, self._best.fresh_scores) else leader
            self._rounds_pursued = 0

    def _close_round(self, entrants: list[Version]) -> None:
        first, best = self._versions[0], self._best
        if best is not first and fmean(best.fresh_scores) < fmean(first.fresh_scores):
            best = first
        self._rounds.append(
            Round(
                best=best.name,
                recipe=best.recipe,
                digest=best.policy.digest,
                scores=[*best.fresh_scores],
                tried=[str(each) for each in entrants],
                difference=best.draft.difference_from(self._last_best.draft),
                exchanges=[*self._studio.used],
                cost=self._studio.cost,
            )
        )
        self._last_best = best
        self._studio.reached(self._rounds)


def _shortened(difference: str) -> str:
    return (
        difference
        if len(difference) <= _DIFFERENCE_CHARACTERS
        else difference[:_DIFFERENCE_CHARACTERS] + "\n(and more)"
    )
