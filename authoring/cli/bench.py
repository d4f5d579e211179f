"""`author bench`."""

from enum import StrEnum
from typing import Annotated, Any

import typer

from ...agents.errors import InputError
from ...agents.policy.model import Policy
from ...agents.workers import cores
from .options import Device, Json, locate
from .output import result, say

_SHIPPED = ("kangaroo-omit-punching", "seaquest-omit-shooting", "donkeykong-omit-jumping")
_OBJECT_ROLLOUTS = 5
"""For each rollout on pixels, which takes about as many times as long."""


class Work(StrEnum):
    PIXELS = "pixels"
    OBJECTS = "objects"
    EVAL = "eval"
    SCALING = "scaling"


def bench(
    policies: Annotated[list[str] | None, typer.Argument(metavar="[POLICY]...", show_default="one per game")] = None,
    only: Annotated[list[Work] | None, typer.Option(help="Time only this.")] = None,
    random_rules: Annotated[
        int | None, typer.Option(min=6, max=5000, help="In each policy's place, time one of this many random rules.")
    ] = None,
    num_envs: Annotated[int | None, typer.Option(min=1, show_default="as in training")] = None,
    num_steps: Annotated[int | None, typer.Option(min=1, show_default="as in training")] = None,
    update_epochs: Annotated[int | None, typer.Option(min=1, show_default="as in training")] = None,
    num_minibatches: Annotated[int | None, typer.Option(min=1, show_default="as in training")] = None,
    rollouts: Annotated[int, typer.Option(min=1, help="Timed on pixels, after one to warm up.")] = 2,
    episodes: Annotated[int, typer.Option(min=1, help="Games of the timed eval.")] = 30,
    device: Device = "auto",
    as_json: Json = False,
) -> None:
    """Time training and evaluation beside Stable-Baselines3 and bare emulators. Run nothing else meanwhile."""
    from ...agents.training.settings import Settings
    from ...eval.bench import suite
    from ...eval.bench.scaling import random_policy

    sizes = dict(num_envs=num_envs, num_steps=num_steps, update_epochs=update_epochs, num_minibatches=num_minibatches)  # noqa: C408
    given: dict[str, Any] = {name: value for name, value in sizes.items() if value}
    on_pixels, on_objects = Settings.choose(**given), Settings.choose(neural="objects", **given)
    subjects = {name: Policy.load(locate(name)) for name in policies or _SHIPPED}
    if declared := [name for name, policy in subjects.items() if policy.program.spec.declared]:
        raise InputError(f"{declared[0]} plays a declared game, and the yardsticks are Atari emulators.")
    if random_rules:
        games = dict.fromkeys(policy.meta.game for policy in subjects.values())
        subjects = {f"{game}, {random_rules} random rules": random_policy(game, random_rules) for game in games}
    rows, lines = [], [f"On {cores()} cores:"]
    for name, policy in subjects.items():
        benchmarks = {
            Work.PIXELS: suite.pixels(policy, on_pixels, rollouts, device),
            Work.OBJECTS: suite.objects(policy, on_objects, _OBJECT_ROLLOUTS * rollouts, device),
            Work.EVAL: suite.rules_alone(policy, episodes),
            Work.SCALING: suite.scaling(policy.meta.game),
        }
        lines.append(f"\n{name}")
        for work in only or Work:
            say(f"Timing {name}: {work}.")
            for each in benchmarks[work]:
                rows.append({"policy": name, **vars(each), "ratio": each.ratio})
                ours = f"{each.work:<26}{each.ours:>9.4g} {each.unit:<8}"
                lines.append(f"  {ours}{each.ratio:>7.3f} x {each.yardstick} ({each.theirs:.4g})")
    result(as_json, {"cores": cores(), "comparisons": rows}, "\n".join(lines))
