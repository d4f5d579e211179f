"""The findings of several games as a report of bounded size, for a model or a person."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from statistics import fmean

from ...agents.play.episodes import Episode
from ...agents.policy.program import NO_RULE, Program
from ..figures import number, summary
from .findings import PATIENCE, Findings
from .incidents import Incident
from .recording import rule_label

MAX_CHARACTERS = 36_000
_SECTION_CHARACTERS = 5_000
_PLACE = 16
LEGEND = (
    "A rule is named head@line. A trace line reads `step: player -> deciding rule | nearby objects`; "
    "Name(+12,-3) v(-1,0) is an object whose centre is 12 right of the player's and 3 above it, with its vx and vy."
)


def report(program: Program, episodes: Sequence[Episode], brief: bool = False) -> str:
    """`brief` keeps the scores, the tables of levels, deaths and stalls, and one trace of each."""
    games: list[Findings] = [episode.findings for episode in episodes]
    # Without scenery one level is like another, and its deaths are best counted together.
    by_level = any(layout for game in games for layout in game.layouts.values())
    deaths = [death for game in games for death in game.deaths]
    stalls = [stall for game in games for stall in game.stalls]
    place, death = partial(_place, _PLACE * program.spec.unit), "ending" if program.spec.declared else "death"
    death_groups = _groups(deaths, lambda each: (each.kind, place(each) if by_level else each.rules), len)
    setbacks = [setback for game in games for setback in game.setbacks]
    setback_groups = _groups(setbacks, lambda each: (each.kind, each.rules), len)
    stall_groups = _groups(stalls, place, lambda group: sum(stall.steps for stall in group))
    sections = [
        ("Scores", _scores(episodes)),
        ("Levels", [] if program.spec.declared or program.spec.generic else _levels(games)),
        (f"{death.title()}s", _deaths(deaths, death_groups[: 5 if brief else 12])),
        ("Lost points", _deaths(setbacks, setback_groups[: 3 if brief else 8]) if setbacks else []),
        ("Stalls (long without moving on or scoring)", _stalls(stall_groups[: 2 if brief else 5], games)),
    ]
    if not brief:
        sections += [
            ("Points", _points(games)),
            ("Rules", _rules(program, games)),
            ("Predicates", _predicates(program, games)),
        ]
    sections += [_example("stall", group) for group in stall_groups[: 1 if brief else 2]]
    sections += [_example(death, group) for group in _varied(death_groups, 1 if brief else 6)]
    sections += [_example("loss of points", group) for group in _varied(setback_groups, 1 if brief else 4)]
    if not brief and by_level:
        sections += _routes(games) + _layouts(games)
    text = "" if brief else LEGEND + "\n\n"
    for title, lines in sections:
        body = "\n".join(lines)
        if len(body) > _SECTION_CHARACTERS:
            body = body[:_SECTION_CHARACTERS].rpartition("\n")[0] + "\n(and more)"
        if lines and len(text) + len(title) + len(body) + 8 <= MAX_CHARACTERS:
            text += f"### {title}\n{body}\n\n"
    return text.rstrip()


def _place(side: float, incident: Incident) -> Hashable:
    return incident.level, incident.x // side, incident.y // side


def _groups(
    incidents: Iterable[Incident], key: Callable[[Incident], Hashable], weight: Callable[[list[Incident]], int]
) -> list[list[Incident]]:
    groups = defaultdict(list)
    for incident in incidents:
        groups[key(incident)].append(incident)
    return sorted(groups.values(), key=weight, reverse=True)


def _varied(groups: list[list[Incident]], count: int) -> list[list[Incident]]:
    """The commonest, though a cause counts for less each time that it recurs."""
    seen, worth = Counter[str](), []
    for group in groups:
        seen[group[0].kind] += 1
        worth.append(len(group) / seen[group[0].kind])
    return [groups[index] for index in sorted(range(len(groups)), key=lambda index: -worth[index])[:count]]


def _span(values: Iterable[float]) -> str:
    listed = list(values)
    return f"{min(listed):g}" + (f"..{max(listed):g}" if max(listed) > min(listed) else "")


def _where(group: list[Incident]) -> str:
    return " | ".join(_span(getattr(each, name) for each in group) for name in ("level", "x", "y"))


def _commonest(labels: Iterable[str], count: int) -> str:
    return ", ".join(f"{label} ({times})" for label, times in Counter(labels).most_common(count))


def _scores(episodes: Sequence[Episode]) -> list[str]:
    scores = sorted(episode.score for episode in episodes)
    lines = [
        f"Mean {summary(scores)}; {fmean(episode.steps for episode in episodes):,.0f} steps a game.",
        "Each: " + " ".join(str(round(score, 4)) for score in scores[:: -(-len(scores) // 40)]),
    ]
    if stopped := sum(not episode.whole for episode in episodes):
        lines.append(f"{stopped} were stopped after {PATIENCE} steps without points, a new place or a lost life.")
    return lines


def _levels(games: Sequence[Findings]) -> list[str]:
    rows = ["level | games that reached it | times cleared | deaths | steps a game | points a game"]
    for level in sorted({level for game in games for level in game.layouts}):
        there = [game for game in games if level in game.layouts]
        cleared = sum(game.cleared.count(level) for game in there)
        deaths = sum(death.level == level for game in there for death in game.deaths)
        steps = fmean(sum(visit.steps for visit in game.visits if visit.level == level) for game in there)
        points = fmean(game.level_points.get(level, 0) for game in there)
        rows.append(f"{level} | {len(there)} | {cleared} | {deaths} | {steps:.0f} | {number(points)}")
    return rows


def _deaths(deaths: Sequence[Incident], groups: list[list[Incident]]) -> list[str]:
    if not deaths:
        return ["None."]
    return [
        f"{len(deaths)} in all: {_commonest((death.kind for death in deaths), 8)}.",
        "times | cause | level | x | y | deciding rule | nearby, in one of them",
        *(
            f"{len(group)} | {group[0].kind} | {_where(group)} | "
            f"{_commonest((each.rules[0] for each in group), 2)} | {group[0].nearby or 'nothing'}"
            for group in groups
        ),
    ]


def _stalls(groups: list[list[Incident]], games: Sequence[Findings]) -> list[str]:
    total = sum(game.steps_in_play for game in games)
    rows = [
        f"{len(group)} | {sum(each.steps for each in group) / total:.0%} | {group[0].kind} | {_where(group)} | "
        + _commonest((rule for each in group for rule in each.rules), 3)
        for group in groups
    ]
    return ["times | share of play | how | level | x | y | deciding rules", *rows] if rows else []


def _example(what: str, group: list[Incident]) -> tuple[str, list[str]]:
    one = group[len(group) // 2]
    title = f"One {what} of {len(group)} alike: {one.kind}, level {one.level}"
    return title, [*one.trace, f"At the last step: {one.circumstances}"]


def _points(games: Sequence[Findings]) -> list[str]:
    awards = sum((game.awards for game in games), Counter())
    points = {source: sum(game.points.get(source, 0) for game in games) for source in awards}
    return [
        f"{number(total / len(games), [total])} a game {source} ({awards[source] / len(games):.1f} awards a game)"
        for source, total in sorted(points.items(), key=lambda each: -abs(each[1]))[:8]
    ] or ["None."]


def _share(part: float, whole: float) -> str:
    return "never" if not part else "<1%" if part < whole / 100 else f"{part / whole:.0%}"


def _rules(program: Program, games: Sequence[Findings]) -> list[str]:
    total = sum(game.steps_in_play for game in games)
    rows = ["rule | body holds | decides | of those decisions, the player did not change"]
    for row in (*range(len(program.deciding)), NO_RULE):
        holds, decides, futile = (
            sum(getattr(game, name)[row] for game in games) for name in ("holds", "decides", "futile")
        )
        if row == NO_RULE:
            rows.append(f"(no rule) | | {_share(decides, total)} |")
        elif program.targets[row] >= len(program.spec.actions):
            rows.append(f"{rule_label(program, row)} | {_share(holds, total)} | (blending) |")
        else:
            effect = _share(futile, decides) if decides and program.targets[row] else ""
            rows.append(f"{rule_label(program, row)} | {_share(holds, total)} | {_share(decides, total)} | {effect}")
    return rows


def _predicates(program: Program, games: Sequence[Findings]) -> list[str]:
    total = sum(game.steps_in_play for game in games)
    truths = {name: sum(game.truths[index] for game in games) for index, name in enumerate(program.tables)}
    named = {"Never true": 0, "Always true of some objects": total}
    found = {title: [name for name, times in truths.items() if times == count] for title, count in named.items()}
    return [f"{title}: {', '.join(names)}." for title, names in found.items() if names]


def _routes(games: Sequence[Findings]) -> list[tuple[str, list[str]]]:
    visits = [visit for game in games for visit in game.visits]
    furthest = max(visits, key=lambda visit: (visit.level, visit.places))
    return [(f"The life that got furthest, on level {furthest.level} (sampled steps)", furthest.route)]


def _layouts(games: Sequence[Findings]) -> list[tuple[str, list[str]]]:
    layouts = {level: layout for game in games for level, layout in game.layouts.items()}
    return [
        (f"Fixed objects of level {level}, as [x left..right, y top..bottom]", layouts[level])
        for level in sorted(layouts)
    ]
