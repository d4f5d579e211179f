"""`python -m blendsmith.authoring.optimize.benchmark`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ...cli.output import reporting_errors
from ..jobshop.reading import read_shop
from ..jobshop.shop import random_shop
from . import chess, freeway, jobshop, rules
from .runs import Shelf


class Suite(StrEnum):
    KRK = "krk"
    JOBSHOP = "jobshop"
    RULES = "rules"


def main(
    suite: Suite,
    shops: Annotated[Path | None, typer.Option(help="The OR-Library's jobshop1.txt, for the public shops.")] = None,
    out: Annotated[Path, typer.Option(help="Finished runs are kept here, and not run again.")] = Path("runs/optimize"),
    first_seed: Annotated[int, typer.Option(min=0)] = 0,
    seeds: Annotated[int | None, typer.Option(min=1, show_default="10, or 3 for rules")] = None,
) -> None:
    """Print the tables of one suite in Markdown."""
    shelf, chosen = Shelf(out), range(first_seed, first_seed + (seeds or (3 if suite == Suite.RULES else 10)))
    if suite == Suite.KRK:
        tables = chess.compare(shelf, chosen)
    elif suite == Suite.JOBSHOP:
        public = {name: read_shop(shops, name) for name in jobshop.OPTIMA if name != "5x5"} if shops else {}
        tables = jobshop.compare(shelf, chosen, {"5x5": random_shop(), **public})
    else:
        tables = rules.compare(shelf, chosen, *freeway.policies())
    for table in tables:
        print(table, flush=True)


if __name__ == "__main__":
    typer.run(reporting_errors(main))
