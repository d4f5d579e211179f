"""Arguments that several commands share."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...agents.games.registry import Setup
from ...agents.policy.library import find_folder
from ...agents.policy.model import Policy
from .output import say

if TYPE_CHECKING:
    from ...agents.training.run import Run


def count(text: str | int) -> int:
    """`2000000`, `2_000_000`, `2e6`, `2M` or `500k`."""
    found = re.fullmatch(r"(\d[\d_]*(?:\.\d+)?(?:e\d{1,2})?)([km]?)", str(text).strip().lower())
    if not found:
        raise typer.BadParameter(f"{text!r} is not a count such as 2000000, 2e6 or 2M.")
    return round(float(found[1].replace("_", "")) * {"": 1, "k": 1e3, "m": 1e6}[found[2]])


def names(values: list[str] | None) -> tuple[str, ...]:
    """From a flag that is repeated, or holds a list with commas."""
    return tuple(name.strip().lower() for value in values or () for name in value.split(",") if name.strip())


def locate(name: str) -> Path:
    folder = find_folder(name)
    if folder != Path(name):
        say(f"Using {'the shipped policy ' + name if folder.is_absolute() else folder}.")
    return folder


def open_to_play(folder: Path, variant: str | None, mods: list[str] | None) -> tuple["Policy | Run", Setup]:
    """A policy or a run, and the game that the flags ask it to play."""
    from ...agents.api import load, policy_of
    from ...agents.training.run import Run

    agent = load(folder)
    setup = Setup.choose(policy_of(agent).meta.game, variant, names(mods))
    if isinstance(agent, Run) and agent.setup.modifications != setup.modifications:
        say(f"The run was trained on {agent.setup}.")
    return agent, setup


Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
PolicyName = Annotated[str, typer.Argument(metavar="POLICY", help="A folder, or the name of a shipped policy.")]
PolicyOrRun = Annotated[str, typer.Argument(metavar="POLICY|RUN", help="A folder, or the name of a shipped policy.")]
Variant = Annotated[str | None, typer.Option(help="`paper` plays the game as the BlendRL paper changed it.")]
Mods = Annotated[list[str] | None, typer.Option("--mod", metavar="NAME", help="A modification; see `author games`.")]
Workers = Annotated[int | None, typer.Option(min=1, help="Processes that play games.", show_default="one per core")]
Device = Annotated[str, typer.Option(help="auto, cpu, cuda or cuda:N. `auto` takes CUDA if it is there.")]
Ray = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play the games on this Ray cluster instead.")]
