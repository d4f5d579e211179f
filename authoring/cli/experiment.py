"""`author experiment`."""

from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated

import typer

from ...agents.errors import InputError, unknown
from ..experiments.plans import PLANS
from .options import Device, Json, Workers, count
from .output import result, say
from .progress import display


def experiment(
    name: Annotated[str, typer.Argument(metavar="|".join(PLANS), show_default=False)],
    out: Annotated[Path, typer.Option(metavar="DIR", file_okay=False, help="The folder of the runs and scores.")],
    only: Annotated[str, typer.Option(metavar="PATTERN", help="Only these runs, such as 'kangaroo-*'.")] = "*",
    steps: Annotated[
        int | None, typer.Option(parser=count, metavar="N", help="In place of each run's own budget.")
    ] = None,
    episodes: Annotated[int, typer.Option(min=1, help="Games for each score.")] = 30,
    device: Device = "auto",
    workers: Workers = None,
    as_json: Json = False,
) -> None:
    """Train and score the agents of an experiment of the BlendRL paper. Run it again to go on where it stopped."""
    from ...agents.training.signals import Stopped
    from ..experiments.laboratory import Laboratory
    from ..experiments.table import markdown

    if name not in PLANS:
        raise unknown("experiment", name, PLANS)
    if not (plan := [(arm, test) for arm, test in PLANS[name] if fnmatchcase(arm.name, only)]):
        names = dict.fromkeys(arm.name for arm, _ in PLANS[name])
        raise InputError(f"--only {only!r} matches none of: {', '.join(names)}.")
    try:
        with display() as show:
            laboratory = Laboratory(out, episodes, steps, device, workers, say, show)
            findings = [laboratory.find(*each) for each in plan]
    except Stopped as stop:
        say("Stopped and saved. Run the same command to go on.")
        raise typer.Exit(128 + stop.args[0]) from None
    rows = [
        {"name": each.arm.name, "test": each.test.label, "steps": each.steps, "passed_over": each.passed_over}
        | each.measurement.model_dump(include={"scores", "neural_share", "omitted_action_share"})
        for each in findings
    ]
    result(as_json, {"findings": rows}, markdown(findings))
