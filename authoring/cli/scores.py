"""`author eval`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ...agents.errors import InputError
from ...agents.files import write_atomically
from ...agents.games.registry import Setup
from ...eval.report.destinations import check_folder
from .options import Json, Mods, PolicyOrRun, Ray, Variant, Workers, locate, names, open_to_play
from .output import err, result


def evaluate(
    policy: PolicyOrRun,
    episodes: Annotated[int, typer.Option(min=1, help="Whole games to play.")] = 30,
    seed: Annotated[int, typer.Option(min=0, help="Game i has this seed plus i.")] = 0,
    random: Annotated[bool, typer.Option("--random", help="Play at random. Name a game, not a policy.")] = False,
    variant: Variant = None,
    mod: Mods = None,
    trace: Annotated[Path | None, typer.Option(dir_okay=False, help="Write each game's actions, for replay.")] = None,
    workers: Workers = None,
    ray: Ray = None,
    as_json: Json = False,
) -> None:
    """Play whole games with a policy alone or a trained agent, and print the score."""
    from ...agents.training.run import Run
    from ...eval import figures, scores

    if random:
        agent, setup = None, Setup.choose(policy, variant, names(mod))
    else:
        agent, setup = open_to_play(locate(policy), variant, mod)
    if trace and setup.modifications:
        raise InputError("--trace needs the unmodified game, since a bare emulator cannot replay any other.")
    if trace:
        check_folder(trace.parent)
    with err.status(f"Playing {episodes} games of {setup}"):
        games = episodes, seed, ray or workers
        played = scores.evaluate_random(setup, *games) if agent is None else scores.evaluate(agent, setup, *games)
    if trace:
        write_atomically(trace, played.trace())
    keys = ("seed", "score", "steps", "levels_cleared")
    data: dict[str, Any] = {
        "mean": played.mean,
        "interval": figures.interval(played.scores),
        "modifications": setup.modifications,
        "episodes": [{key: getattr(episode, key) for key in keys} for episode in played.episodes],
    }
    text = f"Score{' of random play' * random} on {setup}: {figures.summary(played.scores)}"
    if isinstance(agent, Run) and agent.settings.agent == "blend":
        data["neural_share"] = played.neural_share
        text += f"\nShare of the network (mean beta): {played.neural_share:.2f}"
    result(as_json, data, text)
