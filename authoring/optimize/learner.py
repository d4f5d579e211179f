"""Aleph's covering loop, over ground literals."""

import numpy as np

from .bitsets import overlaps, pack
from .clauses import Clause, Literal, literals
from .problem import Facts, Settings

MIN_PRECISION = 0.7
MIN_COVER = 2
"""Good examples that no earlier clause covers. A clause for one example would only repeat it."""
_SEEDS_PER_CLAUSE = 3
"""So that data which no clause fits does not cost a search for each of its good examples."""


def learn(facts: Facts, good: np.ndarray, settings: Settings, rng: np.random.Generator) -> list[Clause]:
    """`good` [examples] holds the labels. The clauses that cover most come first."""
    if good.all():
        return []
    fields, truths = literals(facts, len(good))
    bad_sets = pack(truths[:, ~good])
    clauses, uncovered, untried = [], good.copy(), good.copy()
    for _ in range(_SEEDS_PER_CLAUSE * settings.clauses):
        if len(clauses) == settings.clauses or not untried.any():
            break
        seed = rng.choice(np.flatnonzero(untried))
        untried[seed] = False
        most_specific = np.flatnonzero(truths[:, seed])
        good_sets = pack(truths[most_specific].compress(uncovered, axis=1))
        if body := sorted(most_specific[_best_subset(good_sets, bad_sets[most_specific], settings)]):
            covered = truths[body].all(0)
            counts = int((covered & good).sum()), int((covered & ~good).sum())
            clauses.append(Clause(tuple(Literal(*fields[index]) for index in body), *counts))
            uncovered &= ~covered
            untried &= ~covered
    return sorted(clauses, key=lambda clause: -clause.good)


def _best_subset(good_sets: np.ndarray, bad_sets: np.ndarray, settings: Settings) -> list[int]:
    """Of the literals, given as the examples [literals, words] of which they hold: a body, or none.

    A beam search from short to long, for Aleph's coverage (good less bad) among the bodies that are precise enough.
    """
    best, best_score, nodes = [], 0, settings.search_nodes
    bodies: list[frozenset[int]] = [frozenset()]
    good, bad = (np.bitwise_or.reduce(sets, keepdims=True) for sets in (good_sets, bad_sets))
    for longer in reversed(range(settings.clause_length if len(good_sets) else 0)):
        hits, misses = overlaps(good, good_sets).ravel(), overlaps(bad, bad_sets).ravel()
        nodes -= len(hits)
        precision = hits / (hits + misses)
        scores = np.where((precision >= MIN_PRECISION) & (hits >= MIN_COVER), hits - misses, 0)
        if scores.max() > best_score:
            parent, literal = divmod(int(scores.argmax()), len(good_sets))
            best, best_score = [*bodies[parent], literal], scores.max()
        # A further literal can only lose good examples, and one that shuts out no bad example is of no use.
        narrows = misses < np.repeat(overlaps(bad, bad).diagonal(), len(good_sets))
        hopeful = np.flatnonzero((hits > best_score) & (hits >= MIN_COVER) & narrows)
        if not (longer and len(hopeful)) or nodes < len(good_sets):
            break
        width, beam = max(nodes // (longer * len(good_sets)), 1), {}
        for node in hopeful[np.argsort(-(hits * precision)[hopeful], kind="stable")].tolist():
            parent, literal = divmod(node, len(good_sets))
            beam.setdefault(bodies[parent] | {literal}, (parent, literal))
            if len(beam) == width:
                break
        bodies, (parents, added) = list(beam), np.array(list(beam.values())).T
        good, bad = good[parents] & good_sets[added], bad[parents] & bad_sets[added]
    return best
