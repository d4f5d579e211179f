"""The `author` command. Each command imports what it needs when it runs, so that the others start quickly."""

import typer

from . import bench, explain, games, optimize, policies, report, scores, train, writing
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
    "bench": bench.bench,
}.items():
    app.command(name)(reporting_errors(command))
app.add_typer(optimize.app, name="optimize")


def main() -> None:
    app(prog_name="author")
