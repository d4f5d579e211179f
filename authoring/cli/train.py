"""`author train`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...agents.errors import InputError
from .options import Device, Json, Mods, Variant, Workers, count, locate, names
from .output import result
from .progress import display, duration

if TYPE_CHECKING:
    from ...agents.training.progress import Result


def _setting(text: str, default: str | bool = False, **more: Any) -> Any:
    return typer.Option(help=text, show_default=default, rich_help_panel="Settings", **more)


def train(
    policy: Annotated[
        str | None, typer.Argument(metavar="POLICY", help="A folder, or the name of a shipped policy.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="RUN", help="A new folder for the run.")] = None,
    resume: Annotated[Path | None, typer.Option(metavar="RUN", help="Carry a run on to its own budget.")] = None,
    steps: Annotated[int | None, _setting("Stop after this many steps.", "1M", parser=count, metavar="N")] = None,
    minutes: Annotated[float | None, _setting("Stop after this much time.")] = None,
    seed: Annotated[int | None, _setting("The same seed gives the same run on a CPU.", "0")] = None,
    agent: Annotated[str | None, _setting("Who plays.", "blend", metavar="blend|neural|logic")] = None,
    neural: Annotated[
        str | None, _setting("What the network sees.", "pixels on Atari, else objects", metavar="pixels|objects")
    ] = None,
    blender: Annotated[str | None, _setting("What decides who acts.", "logic", metavar="logic|neural|both")] = None,
    num_envs: Annotated[int | None, _setting("Games played side by side.", "64")] = None,
    num_steps: Annotated[int | None, _setting("Steps of each game between updates.", "64")] = None,
    update_epochs: Annotated[int | None, _setting("Passes over each rollout.", "4")] = None,
    num_minibatches: Annotated[int | None, _setting("Gradient steps in each pass.", "8")] = None,
    preset: Annotated[str | None, _setting("`paper` starts from the BlendRL paper's hyperparameters.")] = None,
    config: Annotated[Path | None, _setting("A TOML file of settings. Flags win over it.", metavar="FILE")] = None,
    variant: Variant = None,
    mods: Mods = None,
    device: Device = "auto",
    workers: Workers = None,
    as_json: Json = False,
) -> None:
    """Train a policy, blended with a network, by PPO."""
    from ...agents import api
    from ...agents.games.registry import Setup
    from ...agents.policy.model import Policy
    from ...agents.training.run import is_run
    from ...agents.training.settings import Settings, read_config

    flags = _given(
        steps=steps,
        minutes=minutes,
        seed=seed,
        agent=agent,
        neural=neural,
        blender=blender,
        num_envs=num_envs,
        num_steps=num_steps,
        update_epochs=update_epochs,
        num_minibatches=num_minibatches,
        preset=preset,
    )
    if resume is not None:
        others = flags | _given(out=out, config=config, variant=variant, mod=mods or None)
        if extra := ["POLICY"] * (policy is not None) + [f"--{name.replace('_', '-')}" for name in others]:
            raise InputError(f"A resumed run keeps its own policy, settings and budget. Leave out {', '.join(extra)}.")
        from ...agents.training import train as training

        with display() as show:
            outcome = training.resume(resume, device=device, workers=workers, progress=show)
    else:
        if policy is None or out is None:
            raise InputError("Give a policy and a folder, as in `author train POLICY --out RUN`; or --resume RUN.")
        settings = Settings.choose(**(read_config(config) if config else {}) | flags)
        if is_run(folder := locate(policy)):
            raise InputError(f"{folder} is a run. Carry it on with `author train --resume {folder}`.")
        loaded = Policy.load(folder)
        setup = Setup.choose(loaded.meta.game, variant, names(mods))
        with display() as show:
            outcome = api.train(loaded, out, settings, setup, device=device, workers=workers, progress=show)

    if outcome.leader:
        data = {
            name: value
            for name, value in asdict(outcome).items()
            if name not in ("validating", "leader", "seconds_left")
        }
        result(as_json, data | {"folder": str(outcome.folder)}, _summary(outcome))
    if outcome.stopped_by:
        raise typer.Exit(128 + outcome.stopped_by)


def _given(**flags: Any) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None}


def _summary(outcome: "Result") -> str:
    from ...eval.figures import one_score

    lines = [
        f"Trained {outcome.steps:,} steps in {duration(outcome.seconds)} on {outcome.device}, "
        f"at {outcome.steps_per_second:,.0f} steps a second."
    ]
    if outcome.score is not None:
        lines.append(f"The latest training games scored {one_score(outcome.score)}.")
    if outcome.best_steps is None:
        lines.append("No validation games were played, so the run's agent is its last checkpoint.")
    elif outcome.best_steps:
        lines.append(
            f"The run's agent is the checkpoint at {outcome.best_steps:,} steps, the best in validation games."
        )
    else:
        lines.append(
            "No checkpoint has clearly beaten the untrained policy in validation games, so that is the run's agent."
        )
    if outcome.stopped_by:
        return "\n".join([*lines, f"Stopped and saved. Carry on with: author train --resume {outcome.folder}"])
    return "\n".join([*lines, f"Score it with: author eval {outcome.folder}"])
