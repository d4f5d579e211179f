"""`author optimize`. Only these commands use the patented method, and each imports it when it runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...agents.errors import InputError
from ...agents.files import write_atomically
from ...agents.policy.model import Policy
from ...eval.report.destinations import check_file
from .options import Json, Mods, Ray, Variant, Workers, count, locate, names
from .output import reporting_errors, result, say
from .policies import rules_text
from .writing import Force, Out

if TYPE_CHECKING:
    from ..optimize.search import Outcome, Round

Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same search.")]
Budget = Annotated[int, typer.Option(parser=count, metavar="N", help="The most distinct cost evaluations.")]
NoIlp = Annotated[bool, typer.Option("--no-ilp", help="Use the plain network, without clauses.")]


def krk(seed: Seed = 0, budget: Budget = 5_000, no_ilp: NoIlp = False, as_json: Json = False) -> None:
    """Find the mates of king and rook against king."""
    from ..optimize.chess.board import notation
    from ..optimize.chess.problem import KingRookKing
    from ..optimize.search import optimize

    outcome = optimize(KingRookKing(), budget, seed, not no_ilp, _progress)
    mates, best = sorted(map(notation, outcome.instances[outcome.costs == 0])), notation(outcome.instances[0])
    text = "\n  ".join([f"{len(mates)} mates (White king, rook, Black king):", *mates])
    found = text if mates else f"No mate. The nearest position is {best}."
    _print(outcome, outcome.costs[0], {"best": best, "optimal": mates}, found, as_json)


def jobshop(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="JSPLIB, OR-Library or Taillard.", show_default="a random 5x5 shop"),
    ] = None,
    instance: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which instance of FILE; without FILE, the random shop's seed.")
    ] = None,
    gantt: Annotated[Path | None, typer.Option(metavar="FILE.svg", help="Draw the best schedule.")] = None,
    seed: Seed = 0,
    budget: Budget = 20_000,
    no_ilp: NoIlp = False,
    as_json: Json = False,
) -> None:
    """Find a short schedule for a job shop."""
    from ..optimize.jobshop.reading import read_shop
    from ..optimize.jobshop.shop import random_shop

    if gantt:
        check_file(gantt, [".svg"])
    if not file and instance and not (instance.isdecimal() and len(instance) < 10):
        raise InputError(f"Give the FILE that holds {instance!r}, or a seed of up to 9 digits for a random shop.")
    shop = read_shop(file, instance) if file else random_shop(int(instance or 0))

    from ..optimize.jobshop.gantt import gantt as chart
    from ..optimize.jobshop.problem import JobShop
    from ..optimize.search import optimize

    problem = JobShop(shop)
    outcome = optimize(problem, budget, seed, not no_ilp, _progress)
    starts = problem.starts(outcome.instances[:1])[0]
    lines = [f"Makespan {_plain(outcome.costs[0])}. Start times, in each job's route order:"]
    lines += [f"  j{job}: {' '.join(map(str, row))}" for job, row in enumerate(starts)]
    if gantt:
        write_atomically(gantt, chart(shop, starts))
        lines.append(f"Wrote {gantt}.")
    data = {"best": starts.tolist(), "machines": shop.machines.tolist(), "durations": shop.durations.tolist()}
    _print(outcome, outcome.costs[0], data, "\n".join(lines), as_json)


def rules(
    policies: Annotated[list[str], typer.Argument(metavar="POLICY...", help="Folders, or names of shipped policies.")],
    out: Out,
    seed: Seed = 0,
    budget: Budget = 100,
    games: Annotated[int, typer.Option(min=1, help="The most games for one subset, before the final.")] = 6,
    no_ilp: NoIlp = False,
    variant: Variant = None,
    mod: Mods = None,
    workers: Workers = None,
    ray: Ray = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Choose the subset of some policies' rules that plays best, preferring fewer."""
    from ...agents.games.registry import Setup
    from ...eval.figures import summary
    from ..pipeline.destination import check_destination

    given = [Policy.load(locate(name)) for name in policies]
    setup = Setup.choose(given[0].meta.game, variant, names(mod))
    check_destination(out, [], force)

    from ..optimize.rules.choice import choose_rules

    chosen = choose_rules(given, budget, games, seed, not no_ilp, setup, ray or workers, _progress)
    chosen.policy.save(out)
    lines = [rules_text(chosen.policy), "", f"Kept {len(chosen.rules)} of {len(chosen.offered)} action rules."]
    lines += [f"In the final they scored {summary(chosen.final_scores)}."] if chosen.final_scores else []
    data = {"best": chosen.rules, "out": str(out)}
    data |= {key: getattr(chosen, key) for key in ("offered", "final_scores", "steps")}
    _print(chosen.outcome, chosen.cost, data, "\n".join([*lines, f"Wrote {out}."]), as_json)


app = typer.Typer(help="Discrete search with a deep belief network and learned clauses.", no_args_is_help=True)
for command in (krk, jobshop, rules):
    app.command()(reporting_errors(command))


def _plain(number: float) -> float:
    return int(number) if float(number).is_integer() else round(float(number), 4)


def _progress(done: "Round") -> None:
    say(
        f"Threshold {_plain(done.threshold)}: precision {done.precision:.2f}, {done.distinct_good} distinct good, "
        f"best {_plain(done.best_cost)} after {done.evaluations:,} evaluations."
    )


def _print(outcome: "Outcome", cost: float, data: dict[str, Any], text: str, as_json: bool) -> None:
    rounds = [
        vars(each)
        | {key: _plain(getattr(each, key)) for key in ("threshold", "best_cost")}
        | {"clauses": [{"clause": str(clause), "good": clause.good, "bad": clause.bad} for clause in each.clauses]}
        for each in outcome.rounds
    ]
    if last := next((each for each in reversed(outcome.rounds) if each.clauses), None):
        lines = [f"  {clause}  % covers {clause.good} good, {clause.bad} bad" for clause in last.clauses]
        text = "\n".join([f"The last clauses, for a cost of at most {_plain(last.threshold)}:", *lines, "", text])
    result(as_json, {"evaluations": outcome.evaluations, "best_cost": _plain(cost), **data, "rounds": rounds}, text)
