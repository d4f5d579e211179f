"""A comparison as one HTML page that needs nothing else."""

from base64 import b64encode
from collections.abc import Iterator
from statistics import fmean
from typing import Any

from markupsafe import Markup

from ...agents.games.registry import Setup
from ..figures import number, one_score
from .charts import chart, colour
from .comparison import Comparison
from .entries import Entry, Group
from .html import render

_CHARTS = {
    "Game score in training, against steps": ("game_score", "steps"),
    "Game score in training, against time": ("game_score", "seconds"),
    "β, the network's share": ("neural_share", "steps"),
    "Score in validation games": ("validation_score", "steps"),
}


def report_page(comparison: Comparison, title: str = "Report") -> str:
    setups = dict.fromkeys(group.setup for group in comparison.members)
    files = {name: text for name, text in comparison.csv_files().items() if text.count("\n") > 1}
    return render(
        __package__,
        "report.html.j2",
        title=title,
        comparison=comparison,
        games=[_game(comparison, setup) for setup in setups],
        histories=[_history(comparison, entry) for entry in comparison.authored],
        downloads={name: b64encode(text.encode()).decode() for name, text in files.items()},
        number=lambda value: "\N{EN DASH}" if value is None else number(value),
        score=lambda value: "\N{EN DASH}" if value is None else one_score(value),
    )


def _game(comparison: Comparison, setup: Setup) -> dict[str, Any]:
    groups = [group for group in comparison.members if group.setup == setup]

    def row(rows: list[Any], group: Group) -> Any:
        return next((each for each in rows if (each.game, each.agent) == (str(setup), group.label)), None)

    agents = [
        {
            "label": group.label,
            "colour": colour(series),
            "training": row(comparison.groups, group),
            "played": row(comparison.scores, group),
            "weights": list(_weights(comparison, group)),
        }
        for series, group in enumerate(groups)
    ]
    levels = {at: each["played"].score for at, each in enumerate(agents) if each["played"] and not each["training"]}
    return {"name": str(setup), "agents": agents, "charts": dict(_charts(comparison, groups, levels))}


def _charts(comparison: Comparison, groups: list[Group], levels: dict[int, float]) -> Iterator[tuple[str, Markup]]:
    for title, (metric, against) in _CHARTS.items():
        lines, unit = {}, 60 if against == "seconds" else 1
        for series, group in enumerate(groups):
            # Only in a blend is beta anything but 0 or 1.
            if metric != "neural_share" or any(run.settings.agent == "blend" for run in group.runs):
                key = (str(group.setup), group.label, metric, against)
                if points := [(p.x / unit, p.mean, p.low, p.high) for p in comparison.curves if p[:4] == key]:
                    lines[series] = points
        if lines:
            across = "minutes" if against == "seconds" else against
            yield title, chart(lines, across, levels if metric == "game_score" else {}, metric == "neural_share")


def _weights(comparison: Comparison, group: Group) -> Iterator[Any]:
    """Each rule's row, with the trained weights averaged over the group."""
    by_entry = ([row for row in comparison.weights if row.source == entry.name] for entry in group.entries)
    for rows in zip(*by_entry, strict=True):
        trained = {name: fmean(getattr(row, name) for row in rows) for name in ("best", "last") if group.runs}
        yield rows[0]._replace(**trained)


def _history(comparison: Comparison, entry: Entry) -> dict[str, Any]:
    rounds = [row for row in comparison.rounds if row.policy == entry.name]
    points = [(row.round, row.score, row.low, row.high) for row in rounds if row.games]
    own = [at for at, each in enumerate(entry.rounds) if each.digest == entry.policy.digest]
    return {
        "name": entry.name if entry.agent is entry.policy else f"the policy of {entry.name}",
        "meta": entry.policy.meta,
        "rounds": rounds,
        "own": own[0] if own else None,
        "chart": chart({0: points}, "round") if points else None,
    }
