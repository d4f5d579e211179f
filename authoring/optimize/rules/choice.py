"""`author optimize rules`, from policies to a policy."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ....agents.games.registry import Setup
from ....agents.play.arena import Arena, Workers
from ....agents.policy.model import Policy
from ..search import Outcome, Round, optimize
from .judge import Judge
from .pool import Pool
from .problem import RuleSubsets


@dataclass(frozen=True)
class Chosen:
    policy: Policy
    rules: list[str]
    """Its action rules."""
    cost: float
    final_scores: list[float]
    offered: dict[str, str]
    """Every action rule, by the name that clauses use."""
    outcome: Outcome
    steps: int


def choose_rules(
    policies: Sequence[Policy],
    budget: int,
    games: int,
    seed: int = 0,
    ilp: bool = True,
    setup: Setup | None = None,
    workers: Workers = None,
    report: Callable[[Round], None] = lambda _: None,
) -> Chosen:
    """Try at most `budget` subsets, each in at most `games` games, and then hold a final among the best."""
    pool = Pool(policies)
    with Arena(workers) as arena:
        judge = Judge(pool, arena, policies[0].on(setup), games, seed)
        outcome = optimize(RuleSubsets(pool, judge), budget, seed, ilp, report)
        best, final_scores = judge.winner()
    texts = [choice.text for choice in pool.choices]
    rules, offered = [texts[index] for index in best.subset], dict(zip(pool.names, texts, strict=True))
    return Chosen(pool.policy(best.subset), rules, best.cost, final_scores, offered, outcome, judge.steps)
