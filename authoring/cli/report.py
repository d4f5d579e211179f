"""`author report`."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...agents.errors import InputError
from ...agents.files import write_atomically
from ...agents.policy.library import LOCAL, SHIPPED
from ...agents.policy.model import Policy
from ..llm.cassette import Cassette, cassette_beside
from .options import Json, Workers, locate
from .output import err, result

if TYPE_CHECKING:
    from ...eval.report.entries import Entry


def report(
    sources: Annotated[
        list[str], typer.Argument(metavar="RUN|POLICY...", help="Folders, or names of shipped policies.")
    ],
    out: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Write a page that opens offline.")] = None,
    csv: Annotated[Path | None, typer.Option(metavar="DIR", help="Write the tables into this folder.")] = None,
    episodes: Annotated[int, typer.Option(min=0, help="Also score each run and policy in this many games.")] = 0,
    seed: Annotated[int, typer.Option(min=0, help="Game i has this seed plus i.")] = 0,
    title: Annotated[str, typer.Option(help="The page's heading.")] = "Report",
    workers: Workers = None,
    as_json: Json = False,
) -> None:
    """Compare runs and policies: learning curves over seeds, beta, rule weights and authoring rounds."""
    from ...eval.report.comparison import compare
    from ...eval.report.destinations import PAGES, check_file, check_folder
    from ...eval.report.page import report_page

    if out is None and csv is None:
        raise InputError("Give --out FILE.html for a page, or --csv DIR for its tables.")
    if out:
        check_file(out, PAGES)
    if csv:
        check_folder(csv)
    folders: dict[Path, str] = {}
    for source in sources:
        folders.setdefault(locate(source).resolve(), str(Path(source)))
    with err.status("Playing games" if episodes else "Reading"):
        comparison = compare([_entry(name, folder) for folder, name in folders.items()], episodes, seed, workers)
        files = {out: report_page(comparison, title)} if out else {}
    if csv:
        files |= {csv / name: text for name, text in comparison.csv_files().items()}
    for path, text in files.items():
        write_atomically(path, text)
    data = {
        "files": list(map(str, files)),
        "groups": [row._asdict() for row in comparison.groups],
        "scores": [row._asdict() for row in comparison.scores],
    }
    result(as_json, data, "\n".join(f"Wrote {path}." for path in files))


def _entry(name: str, folder: Path) -> "Entry":
    from ...agents.training.run import Run, is_run
    from ...eval.report.entries import AuthoringRound, Entry

    if is_run(folder):
        agent = Run.open(folder)
        cassette = _cassette_that_wrote(agent.policy, folder.parent) if agent.settings.has_rules else None
    else:
        agent, beside = Policy.load(folder), cassette_beside(folder)
        cassette = Cassette.load(beside) if beside.exists() else None
    rounds = [
        AuthoringRound(
            r.best, r.digest, r.scores, r.tried, r.difference, r.cost.tokens.total, r.cost.steps, r.cost.seconds
        )
        for r in (cassette.rounds if cassette else ())
    ]
    return Entry(name, agent, rounds)


def _cassette_that_wrote(policy: Policy, near: Path) -> Cassette | None:
    """A run holds a copy of its policy but not the cassette, so that is looked for where policies are kept."""
    for path in (
        path for folder in (near, LOCAL, SHIPPED) for path in sorted(folder.glob(cassette_beside(Path("*")).name))
    ):
        with suppress(InputError):
            cassette = Cassette.load(path)
            if any(each.digest == policy.digest for each in cassette.rounds):
                return cassette
    return None
