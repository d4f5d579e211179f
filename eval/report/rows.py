"""The rows of a report's tables. Their field names are the columns of the CSV files."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from ...agents.play.arena import Workers
from ...agents.training.run import Run
from ..scores import evaluate
from .curves import estimate, series
from .entries import Entry, Group


class RunRow(NamedTuple):
    """The game score and beta are those at the end of training. The validation score is the best checkpoint's."""

    run: str
    game: str
    agent: str
    seed: int
    steps: int
    seconds: float
    game_score: float | None
    neural_share: float | None
    best_steps: int
    validation_score: float | None


class GroupRow(NamedTuple):
    game: str
    agent: str
    runs: int
    steps: float
    seconds: float
    game_score: float | None
    low: float | None
    high: float | None
    neural_share: float | None


class ScoreRow(NamedTuple):
    """The interval is over the runs' means, or over the games where there is one run or a policy."""

    game: str
    agent: str
    runs: int
    games: int
    score: float | None
    low: float | None
    high: float | None


class WeightRow(NamedTuple):
    """`best` and `last` are the checkpoints. A policy has neither."""

    source: str
    line: int
    rule: str
    written: float
    best: float | None
    last: float | None


class RoundRow(NamedTuple):
    policy: str
    round: int
    best: str
    games: int
    score: float | None
    low: float | None
    high: float | None
    tokens: int
    emulator_steps: int
    seconds: float
    tried: str
    difference: str


def run_rows(group: Group) -> Iterator[RunRow]:
    for entry, run in zip(group.entries, group.runs, strict=False):
        score, beta = (series(entry, metric)[1][-1:].tolist() or [None] for metric in ("game_score", "neural_share"))
        best = run.best.standing
        yield RunRow(
            run=entry.name,
            game=str(group.setup),
            agent=group.label,
            seed=run.settings.seed,
            steps=run.steps,
            seconds=run.last.standing.seconds,
            game_score=score[0],
            neural_share=beta[0],
            best_steps=best.steps,
            validation_score=best.validation.mean if best.validation else None,
        )


def group_row(runs: Sequence[RunRow]) -> GroupRow:
    steps, seconds = fmean(run.steps for run in runs), fmean(run.seconds for run in runs)
    score = estimate([run.game_score for run in runs if run.game_score is not None])
    beta, _, _ = estimate([run.neural_share for run in runs if run.neural_share is not None])
    return GroupRow(runs[0].game, runs[0].agent, len(runs), steps, seconds, *score, beta)


def score_row(group: Group, episodes: int, seed: int, workers: Workers) -> ScoreRow:
    played = [evaluate(entry.agent, group.setup, episodes, seed, workers) for entry in group.entries]
    sample = [each.mean for each in played] if len(played) > 1 else played[0].scores
    return ScoreRow(str(group.setup), group.label, len(group.runs), episodes * len(played), *estimate(sample))


def weight_rows(entry: Entry) -> Iterator[WeightRow]:
    program, run = entry.policy.program, entry.agent
    best = last = [None] * len(program.rules)
    if isinstance(run, Run):
        if not run.settings.has_rules:
            return
        best, last = run.rule_weights().tolist(), run.rule_weights(last=True).tolist()
    for rule, *trained in zip(program.rules, best, last, strict=True):
        yield WeightRow(entry.name, rule.line, str(rule), rule.weight, *trained)


def round_rows(entry: Entry) -> Iterator[RoundRow]:
    for number, each in enumerate(entry.rounds):
        played, cost = (len(each.scores), *estimate(each.scores)), (each.tokens, each.steps, each.seconds)
        yield RoundRow(entry.name, number, each.best, *played, *cost, "\n".join(each.tried), each.difference)
