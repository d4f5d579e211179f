"""Findings as a table in Markdown."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import fmean

from ...eval.figures import interval, number
from .laboratory import Finding

_HEADER = ("Game", "Played on", "Agent", "Steps", "Score", "Mean β", "Omitted actions")
_PASSED_OVER = "\\* The last checkpoint. It did not clearly beat the rules in validation, so they are the run's agent."


def markdown(findings: Sequence[Finding]) -> str:
    rows = [_HEADER, ("---",) * len(_HEADER), *_rows(findings)]
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join(lines + ["", _PASSED_OVER] * any(each.passed_over for each in findings))


def _rows(findings: Sequence[Finding]) -> Iterator[tuple[str, ...]]:
    for start, group in groupby(findings, lambda each: (each.arm.game, each.test.label, each.arm.label)):
        seeds = list(group)
        for each in seeds:
            scores = each.measurement.scores
            bounds = f" ({' to '.join(map(number, found))})" if (found := interval(scores)) else ""
            label = start[2] + (f", seed {each.arm.settings['seed']}" if len(seeds) > 1 else "")
            steps = f"{each.steps / 1e6:.2g}M" + " \\*" * each.passed_over if each.arm.settings else ""
            yield *start[:2], label, steps, number(fmean(scores)) + bounds, *_shares([each])
        if len(seeds) > 1:
            mean = fmean(fmean(each.measurement.scores) for each in seeds)
            yield *start[:2], f"{start[2]}, mean", "", number(mean), *_shares(seeds)


def _shares(findings: Sequence[Finding]) -> tuple[str, str]:
    beta = fmean(each.measurement.neural_share for each in findings)
    return f"{beta:.2f}", f"{fmean(each.measurement.omitted_action_share for each in findings):.1%}"
