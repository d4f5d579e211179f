"""The short forms of `generate` and `refine`, which take the commands' flags as keywords."""

from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, TypedDict, Unpack

from ..agents.api import PolicyLike, as_policy
from ..agents.errors import unknown
from ..agents.games.registry import Setup
from ..agents.play.arena import Workers
from .pipeline import jobs
from .pipeline.jobs import Authored
from .pipeline.request import Job

_USUAL = Job()


class Options(TypedDict, total=False):
    """The fields of `Job` and `ModelOptions`, and those of `Budget` under the names of their flags."""

    out: Path | str
    hints: Sequence[str]
    variant: str
    mods: Sequence[str]
    brief: Path | str
    force: bool
    workers: Workers
    say: Callable[[str], None]
    llm: str
    model: str
    base_url: str
    cassette: Path | str
    timeout: float
    rounds: int
    max_steps: int
    max_tokens: float
    max_minutes: float


def generate(game: str | Setup, omit: Sequence[str] = (), job: Job = _USUAL, **options: Unpack[Options]) -> Authored:
    """Have a model write a policy. `options` change `job`. A run that was stopped goes on from its cassette."""
    if isinstance(game, Setup):
        game, job = game.game, replace(job, variant=job.variant or game.variant, mods=job.mods or game.mods)
    return jobs.generate(game, _several(omit), _changed(job, dict(options)))


def refine(policy: PolicyLike, job: Job = _USUAL, **options: Unpack[Options]) -> Authored:
    """Have a model playtest and revise a policy into the folder `out`. It keeps its hints and omissions."""
    return jobs.refine(as_policy(policy), _changed(job, dict(options)))


def _changed(job: Job, options: dict[str, Any]) -> Job:
    for name in options:
        if name not in Options.__annotations__:
            raise unknown("option", name, Options.__annotations__)
    given = {name.removeprefix("max_"): value for name, value in options.items()}

    def change(part: Any) -> Any:
        values = {field.name: given.get(field.name, getattr(part, field.name)) for field in fields(part)}
        paths = {name: Path(values[name]) for name in ("out", "brief", "cassette") if values.get(name) is not None}
        return replace(part, **values | paths)

    job = change(job)
    lists = {"hints": _several(job.hints), "mods": _several(job.mods)}
    return replace(job, source=change(job.source), budget=change(job.budget), **lists)


def _several(texts: Sequence[str]) -> Sequence[str]:
    """A lone text is one, and not its letters."""
    return [texts] if isinstance(texts, str) else texts
