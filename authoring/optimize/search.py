"""The threshold loop: label, learn clauses, train the network, choose what to clamp, sample."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...agents.errors import InputError
from ...agents.training.hardware import using_threads
from .clauses import Clause, features
from .learner import MIN_COVER, learn
from .ledger import Entry, Ledger
from .network import Network
from .problem import Problem, Settings

MAX_BUDGET = 1_000_000
_MIN_ROUNDS = 4


@dataclass(frozen=True)
class Round:
    threshold: float
    precision: float
    """The share of the population, repeats included, that costs no more than the threshold."""
    distinct_good: int
    evaluations: int
    """By the end of this round."""
    best_cost: float
    clauses: Sequence[Clause] = ()
    clamped: Sequence[int] = ()


@dataclass(frozen=True)
class Outcome:
    rounds: list[Round]
    evaluations: int
    instances: np.ndarray
    """The best that were found, and some others, in order of cost."""
    costs: np.ndarray
    all_costs: np.ndarray
    """Of every distinct instance that was found."""


def optimize(
    problem: Problem, budget: int, seed: int = 0, ilp: bool = True, report: Callable[[Round], None] = lambda _: None
) -> Outcome:
    """Minimise the cost in at most `budget` distinct evaluations. Without `ilp`, the network has no clauses."""
    if not 1 <= budget <= MAX_BUDGET or seed < 0:
        raise InputError(f"Give a budget from 1 to {MAX_BUDGET:,}, and a seed that is not negative.")
    settings, rng, ledger = problem.settings, np.random.default_rng(seed), Ledger(problem, budget)
    network, rounds = Network(problem.encoding, settings, int(rng.integers(2**63))), []
    planned = len(settings.thresholds) or max(budget // settings.population - 1, _MIN_ROUNDS)
    ledger.charge(ledger.canonical(problem.known()), budget)
    ledger.spend(partial(problem.uniform, rng), -(-ledger.left // (planned + 1)))
    screen, barren = settings.screen and not problem.background_reveals_cost, False
    # The layers are too small to share out, and one thread makes a seed give the same result on any number of cores.
    with using_threads(1):
        while len(rounds) < planned and ledger.left:
            before, share = ledger.evaluations, -(-ledger.left // (planned - len(rounds)))
            threshold = _threshold(ledger.costs, settings, rounds)
            instances, good = _examples(ledger, threshold, settings.memory)
            facts = problem.background(instances) if ilp else {}
            clauses = learn(facts, good, settings, rng) if ilp else []
            network.fit(instances, good, features(clauses, facts) if clauses else np.empty((len(good), 0), bool))
            clamped = _best_clamp(problem, network, clauses, ledger, share // 2, rng)
            # A barren round may only mean that the clauses cover nothing new, so the next one looks beyond them.
            sieve = clauses if screen and not barren else []
            draw = partial(_draw, problem, network, sieve, clamped)
            population = ledger.spend(draw, before + share - ledger.evaluations)
            rounds.append(assess(population, threshold, ledger, clauses, clamped))
            report(rounds[-1])
            if (barren := ledger.evaluations == before) and not (sieve or settings.thresholds):
                break
        if screen and rounds:
            # Clauses can be too narrow, so what screening has saved goes to samples that they may not cover.
            ledger.spend(partial(network.sample, clamped=rounds[-1].clamped), ledger.left)
    return conclude(rounds, ledger)


def conclude(rounds: list[Round], ledger: Ledger) -> Outcome:
    order = np.argsort(ledger.costs, kind="stable")
    return Outcome(rounds, ledger.evaluations, ledger.instances[order], ledger.costs[order], ledger.all_costs)


def assess(
    population: Sequence[Entry],
    threshold: float,
    ledger: Ledger,
    clauses: Sequence[Clause] = (),
    clamped: Sequence[int] = (),
) -> Round:
    good = [entry.form for entry in population if entry.cost <= threshold]
    progress = ledger.evaluations, float(ledger.costs.min())
    return Round(threshold, len(good) / max(len(population), 1), len(set(good)), *progress, clauses, clamped)


def _threshold(costs: np.ndarray, settings: Settings, rounds: Sequence[Round]) -> float:
    if settings.thresholds:
        return settings.thresholds[len(rounds)]
    quantile = float(np.sort(costs)[min(settings.elite - 1, len(costs) // 3)])
    return min([quantile, *(earlier.threshold for earlier in rounds[-1:])])


def _examples(ledger: Ledger, threshold: float, memory: int) -> tuple[np.ndarray, np.ndarray]:
    """The best good instances and the newest bad ones, which show where the network errs now; and their labels."""
    order = np.argsort(ledger.costs, kind="stable")
    # Until something meets the threshold, the best instances stand in.
    good = ledger.costs <= max(threshold, ledger.costs[order[:MIN_COVER]].max())
    among_best = order.argsort() < memory
    chosen = np.where(good, among_best, np.cumsum(~good) <= memory)
    instances = ledger.instances[chosen]
    ledger.forget(chosen | among_best)
    return instances, good[chosen]


def _best_clamp(
    problem: Problem, network: Network, clauses: Sequence[Clause], ledger: Ledger, limit: int, rng: np.random.Generator
) -> list[int]:
    """Of one random subset of each size, that whose samples the clauses cover most often.

    Where the background gives the cost away, the trials are paid for, with at most `limit` evaluations.
    """
    count = problem.settings.trials
    if clauses and problem.background_reveals_cost:
        count = min(count, limit // len(clauses))
    if len(clauses) < 2 or not count:
        return list(range(len(clauses)))
    subsets = [sorted(rng.choice(len(clauses), size + 1, replace=False).tolist()) for size in range(len(clauses))]
    samples = ledger.canonical(np.concatenate([network.sample(count, subset) for subset in subsets]))
    if problem.background_reveals_cost:
        ledger.charge(samples, limit)
    covered = features(clauses, problem.background(samples)).any(1)
    return subsets[covered.reshape(len(subsets), count).sum(1).argmax()]


def _draw(problem: Problem, network: Network, sieve: Sequence[Clause], clamped: list[int], count: int) -> np.ndarray:
    """Of `count` samples, those that a clause of the sieve covers, or all if there are none."""
    samples = network.sample(count, clamped)
    if not sieve:
        return samples
    covered = features(sieve, problem.background(problem.canonical(samples))).any(1)
    return samples[covered] if covered.any() else samples
