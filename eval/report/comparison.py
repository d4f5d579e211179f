"""All that a report says, as tables."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from io import StringIO
from itertools import product

from ...agents.errors import InputError
from ...agents.play.arena import Workers
from .curves import AXES, METRICS, CurvePoint, curve
from .entries import Entry, Group, grouped
from .rows import (
    GroupRow,
    RoundRow,
    RunRow,
    ScoreRow,
    WeightRow,
    group_row,
    round_rows,
    run_rows,
    score_row,
    weight_rows,
)


@dataclass(frozen=True)
class Comparison:
    members: list[Group]
    authored: list[Entry]
    """One entry for each authoring history."""
    groups: list[GroupRow]
    runs: list[RunRow]
    scores: list[ScoreRow]
    curves: list[CurvePoint]
    weights: list[WeightRow]
    rounds: list[RoundRow]

    def __repr__(self) -> str:
        return f"<Comparison of {'; '.join(group.label for group in self.members)}>"

    def csv_files(self) -> dict[str, str]:
        """By file name. A table without rows is its header alone."""
        kinds = {"groups": GroupRow, "runs": RunRow, "scores": ScoreRow}
        kinds |= {"curves": CurvePoint, "weights": WeightRow, "rounds": RoundRow}
        return {f"{name}.csv": _csv([kind._fields, *getattr(self, name)]) for name, kind in kinds.items()}


def compare(entries: Sequence[Entry], episodes: int = 0, seed: int = 0, workers: Workers = None) -> Comparison:
    """With `episodes`, each entry also plays that many games, as in `evaluate`. Otherwise only files are read."""
    if not entries or len({entry.name for entry in entries}) < len(entries):
        raise InputError("A report needs at least one run or policy, and a different name for each.")
    groups = grouped(entries)
    runs = [list(run_rows(group)) for group in groups if group.runs]
    # Runs of one policy share its history, which goes by the policy's own name where that was given too.
    histories: dict[tuple[str, ...], Entry] = {}
    for entry in sorted(entries, key=lambda entry: entry.agent is not entry.policy):
        histories.setdefault((entry.policy.digest, *(each.digest for each in entry.rounds)), entry)
    authored = [entry for entry in histories.values() if entry.rounds]
    return Comparison(
        members=groups,
        authored=authored,
        groups=list(map(group_row, runs)),
        runs=[row for rows in runs for row in rows],
        scores=[score_row(group, episodes, seed, workers) for group in groups if episodes],
        curves=[point for each in product(groups, METRICS, AXES) for point in curve(*each)],
        weights=[row for entry in entries for row in weight_rows(entry)],
        rounds=[row for entry in authored for row in round_rows(entry)],
    )


def _csv(rows: Sequence[Sequence[object]]) -> str:
    csv.writer(file := StringIO()).writerows(map(_cell, row) for row in rows)
    return file.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{round(value, 6):.12g}"
    # A spreadsheet would run such text as a formula.
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value
