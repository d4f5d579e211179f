"""Showing how training is going."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from time import monotonic
from typing import TYPE_CHECKING

from .output import err, say

if TYPE_CHECKING:
    from ...agents.training.progress import Progress

LOG_SECONDS = 15
"""Between lines of progress, where standard error is not a terminal."""


@contextmanager
def display() -> Iterator[Callable[["Progress"], None]]:
    """A live bar on a terminal, and a line now and then in a log."""
    from rich import progress as bars

    columns = bars.BarColumn(20), bars.TaskProgressColumn(), bars.TextColumn("{task.description}", markup=False)
    bar = bars.Progress(*columns, console=err, transient=True, refresh_per_second=2)
    task, due = bar.add_task("", total=1), 0.0

    def show(progress: "Progress") -> None:
        nonlocal due
        if err.is_terminal:
            bar.update(task, completed=progress.fraction, description=_status(progress))
            bar.start()
        elif monotonic() >= due and progress.steps:
            say(f"{progress.fraction:4.0%}  {_status(progress)}")
            due = monotonic() + LOG_SECONDS

    try:
        yield show
    finally:
        if err.is_terminal:
            bar.stop()


def _status(progress: "Progress") -> str:
    from ...eval.figures import one_score

    parts = [f"{progress.steps:,} steps"]
    if progress.score is not None:
        parts.append(f"score {one_score(progress.score)}")
    if progress.steps:
        parts.append(f"{progress.steps_per_second:,.0f}/s")
    if progress.validating:
        parts.append("validating")
    elif progress.fraction:
        parts.append(f"{duration(progress.seconds_left)} left")
    return ", ".join(parts)


def duration(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))
