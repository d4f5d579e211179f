"""Recovering a good policy from a mixture."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean

from ....agents.play.arena import Arena
from ....agents.policy.model import Policy
from ....eval.figures import summary
from ....eval.scores import evaluate
from ..rules.choice import choose_rules
from ..rules.judge import Judge
from ..rules.pool import Pool
from ..rules.problem import RuleSubsets
from ..search import optimize
from .baselines import uniform
from .runs import Run, Shelf, summarise, table, threshold_table

BUDGET, GAMES = 80, 1


def compare(shelf: Shelf, seeds: Sequence[int], good: Policy, mixed: Policy, budget: int = BUDGET) -> Iterator[str]:
    def row(name: str, policy: Policy, run: Run) -> list[object]:
        score, spent = scores(policy), [run.get("evaluations", ""), f"{run['seconds']:.0f}" if run else ""]
        return [name, len(Pool([policy]).choices), summary(score), f"{fmean(score) / fmean(scores(good)):.0%}", *spent]

    def scores(policy: Policy) -> list[int]:
        return shelf.run(f"scores {policy.digest}", lambda: {"scores": evaluate(policy, workers=1).scores})["scores"]

    chosen = {seed: shelf.run(f"rules screened {seed}", partial(_choose, mixed, budget, seed)) for seed in seeds}
    rows = [row("good", good, {}), row("mixed", mixed, {})]
    rows += [row(f"seed {seed}", Policy.model_validate(run["policy"]), run) for seed, run in chosen.items()]
    yield table(["Policy", "Rules", "Score", "Share", "Evaluations", "CPU seconds"], rows)
    methods = {
        name: [shelf.run(f"rules {name} {seed}", partial(_rival, name, mixed, seed, chosen[seed])) for seed in seeds]
        for name in ("uniform", "plain")
    }
    methods["screened"] = list(chosen.values())
    yield threshold_table(methods)
    lowest = [[seed, *(f"{runs[place]['best']:.1f}" for runs in methods.values())] for place, seed in enumerate(seeds)]
    yield table(["Lowest cost, seed", *methods], lowest)


def _choose(mixed: Policy, budget: int, seed: int) -> Run:
    chosen = choose_rules([mixed], budget, GAMES, seed, workers=1)
    return summarise(chosen.outcome) | {"policy": chosen.policy.model_dump(), "budget": budget}


def _rival(name: str, mixed: Policy, seed: int, leader: Run) -> Run:
    """On the same games as the leader, and at the thresholds that it took."""
    thresholds, pool = tuple(each["threshold"] for each in leader["rounds"]), Pool([mixed])
    with Arena(1) as arena:
        problem = RuleSubsets(pool, Judge(pool, arena, mixed.on(None), GAMES, seed))
        problem.settings = replace(problem.settings, thresholds=thresholds)
        if name == "uniform":
            return summarise(uniform(problem, leader["budget"], seed, thresholds))
        return summarise(optimize(problem, leader["budget"], seed, ilp=False))
