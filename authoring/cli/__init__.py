"""The `author` command. Each command imports what it needs when it runs, so that the others start quickly."""

import io
import os
import sys

import typer

from . import bench, experiment, explain, games, optimize, policies, report, scores, train, writing
from .output import reporting_errors

app = typer.Typer(
    help="Describe a game in words; get a readable logic policy, blended with a neural one.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for name, command in {
    "games": games.games,
    "generate": writing.generate,
    "refine": writing.refine,
    "tune": writing.tune,
    "check": policies.check,
    "show": policies.show,
    "train": train.train,
    "eval": scores.evaluate,
    "explain": explain.explain,
    "report": report.report,
    "experiment": experiment.experiment,
    "bench": bench.bench,
}.items():
    app.command(name)(reporting_errors(command))
app.add_typer(optimize.app, name="optimize")


def main() -> None:
    # Torch's idle threads spin for milliseconds by default, which is ruinous when anything else needs their cores.
    # This is read when torch is imported.
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
    # On Windows, output to a file or a pipe has a legacy encoding, which lacks most characters.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    app(prog_name="author")
