"""`author explain`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ...agents.errors import InputError
from ...agents.files import write_atomically
from .options import Json, Mods, PolicyOrRun, Variant, count, locate, open_to_play
from .output import err, result, say

VIDEO_STEPS = 450
"""Half a minute."""


def explain(
    policy: PolicyOrRun,
    out: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Write a page that opens offline.")] = None,
    video: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a .gif or an .mp4.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="The game that `author eval` plays with this seed.")] = 0,
    start: Annotated[int, typer.Option(parser=count, metavar="N", help="The first step to explain.")] = 0,
    steps: Annotated[
        int | None,
        typer.Option(parser=count, metavar="N", help="How many steps.", show_default="450 to 2000, by their cost"),
    ] = None,
    death: Annotated[int | None, typer.Option(min=1, metavar="N", help="Lead up to the Nth lost life instead.")] = None,
    last: Annotated[bool, typer.Option("--last", help="Take a run's last checkpoint, and not its best.")] = False,
    variant: Variant = None,
    mod: Mods = None,
    as_json: Json = False,
) -> None:
    """Play a stretch of a game, and show for every step why the agent acted as it did."""
    from ...agents.training.run import Run
    from ...eval.figures import one_score
    from ...eval.report.destinations import PAGES, VIDEOS, check_file

    if out is None and video is None:
        raise InputError("Give --out FILE.html for a page, or --video FILE for a GIF or an MP4.")
    for path, suffixes in ((out, PAGES), (video, VIDEOS)):
        if path:
            check_file(path, suffixes)
    folder = locate(policy)
    agent, setup = open_to_play(folder, variant, mod)
    if isinstance(agent, Run) and not last and not agent.best.weights:
        say("No checkpoint beat the rules alone, so they play. --last explains the latest checkpoint.")

    with err.status(f"Playing and explaining a game of {setup}"):
        from ...eval.explain.explanation import explain_game
        from ...eval.explain.page import explanation_page
        from ...eval.explain.video import write_video

        steps = VIDEO_STEPS if steps is None and out is None else steps
        found = explain_game(agent, setup, seed, steps=steps, start=start, death=death, last=last)
        if out:
            write_atomically(out, explanation_page(found, folder.resolve().name))
        if video:
            write_video(found, video)

    footage = found.footage
    data: dict[str, Any] = {
        "files": {str(path): path.stat().st_size for path in (out, video) if path},
        "start": footage.start,
        "steps": len(footage),
        "score": footage.scores[-1].item(),
        "game_over": footage.game_over,
        "deaths": [{"step": footage.start + index, "cause": cause} for index, cause in found.deaths],
        "neural_share": float(found.decisions.beta.mean()),
        "faithfulness": found.faithfulness._asdict(),
        "completeness_gap": found.completeness_gap,
    }
    end = footage.start + len(footage)
    lines = [f"Wrote {path} ({size / 1e6:.1f} MB)." for path, size in data["files"].items()]
    score = one_score(data["score"])
    lines.append(f"Steps {footage.start:,} to {end - 1:,}. Score: {score}. Deaths: {len(found.deaths)}.")
    lines += [] if footage.game_over else [f"The game goes on: --start {end} explains the next steps."]
    result(as_json, data, "\n".join(lines))
