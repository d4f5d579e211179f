"""Runs that are kept on disk, so that a stopped benchmark carries on, and tables of them."""

import json
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from ....agents.files import write_atomically
from ..search import Outcome

Run = dict[str, Any]


@dataclass(frozen=True)
class Shelf:
    folder: Path

    def run(self, name: str, work: Callable[[], Run]) -> Run:
        path = self.folder / f"{name.replace(' ', '-')}.json"
        if not path.exists():
            start = time.process_time()
            write_atomically(path, json.dumps(work() | {"seconds": time.process_time() - start}))
        return json.loads(path.read_text())

    def runs(self, name: str, seeds: Iterable[int], search: Callable[[int], Outcome]) -> list[Run]:
        return [self.run(f"{name} {seed}", lambda seed=seed: summarise(search(seed))) for seed in seeds]


def summarise(outcome: Outcome) -> Run:
    return {
        "evaluations": outcome.evaluations,
        "best": outcome.costs[0],
        "costs": sorted(Counter(outcome.all_costs.tolist()).items()),
        "rounds": [vars(each) | {"clauses": list(map(str, each.clauses))} for each in outcome.rounds],
    }


def found(run: Run, limit: float) -> int:
    """Distinct instances that cost no more."""
    return sum(count for cost, count in run["costs"] if cost <= limit)


def table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (head, ["---"] * len(head), *rows)) + "\n"


def threshold_table(methods: Mapping[str, Sequence[Run]], every: int = 1) -> str:
    """Mean precision, and mean distinct good instances. The ratio is the last method's precision over `plain`'s."""
    rows = []
    for number in range(0, min(len(run["rounds"]) for runs in methods.values() for run in runs), every):
        threshold, precision, distinct = (
            {name: fmean(run["rounds"][number][key] for run in runs) for name, runs in methods.items()}
            for key in ("threshold", "precision", "distinct_good")
        )
        ratio = f"{list(precision.values())[-1] / precision['plain']:.2f}" if precision["plain"] else "-"
        cells = [f"{precision[name]:.3f} / {round(distinct[name], 1):g}" for name in methods]
        rows.append([f"{threshold['plain']:.4g}", *cells, ratio])
    return table(["Threshold", *methods, "Ratio"], rows)
