"""The brief of a game that has none: what probes of it showed, as facts."""

from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np

from ...agents.games.registry import Setup
from ...agents.games.spec import GameSpec
from ...eval.evidence.narration import PRESENT, X, Y
from ...eval.evidence.probes import HOLD, Probes

_WAYS = ({-1: "left", 1: "right"}, {-1: "up", 1: "down"})
_CHANGES = {1: "rose", -1: "fell"}
_MOST_AMOUNTS = 6
_NARROW = 8
"""A place is worth naming if it spans less than the screen's side over this."""


def starter_facts(setup: Setup, spec: GameSpec) -> tuple[str, ...]:
    """`spec` is the setup's, with whatever is to stay hidden."""
    probes = Probes(setup, spec)
    return (
        f"The goal is the highest score over a whole game. The facts below were observed in {len(probes.points) - 1:,} "
        f"steps of random play, with each action held for {HOLD} steps at a time. They are incomplete, and what "
        "happened together may not be cause and effect.",
        *_games(probes),
        *_actions(probes),
        *_reach(probes),
        *_points(probes),
        *_lives(probes),
    )


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}" if value % 0.5 else f"{value:g}"


def _span(values: Iterable[float]) -> str:
    listed = sorted(values)
    return " to ".join(dict.fromkeys(map(_number, (listed[0], listed[-1]))))


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"


def _quoted(actions: Iterable[str]) -> str:
    return ", ".join(f"`{action}`" for action in actions)


def _games(probes: Probes) -> Iterator[str]:
    if probes.games:
        scores, lengths = zip(*probes.games, strict=True)
        yield f"The game ended {_times(len(scores))}, after {_span(lengths)} steps, with a score of {_span(scores)}."
    else:
        yield "The game did not end in that time."


def _actions(probes: Probes) -> Iterator[str]:
    explained = set()
    for fact, actions in (*_movements(probes), *_changes(probes), *_appearances(probes)):
        explained.update(actions)
        yield f"With {_quoted(actions)}: {fact}."
    if rest := [action for action in probes.actions if action not in explained]:
        yield f"With {_quoted(rest)}: no steady effect showed, though one may in the right situation."


def _movements(probes: Probes) -> Iterator[tuple[str, list[str]]]:
    spec = probes.spec
    for (axis, name), (sign, verb) in product(enumerate("xy"), _CHANGES.items()):
        if actions := probes.movers(axis, sign):
            moved = "'s" if spec.declared else f" moved {_WAYS[axis][sign]}; its"
            speed = f"up to about {probes.speed(axis, actions):.2g} a step"
            yield f"the {spec.controlled}{moved} `{name}` {verb} by {speed}", actions


def _changes(probes: Probes) -> Iterator[tuple[str, list[str]]]:
    """Of the fields that the game adds."""
    spec = probes.spec
    series = {
        f"the {category.name}'s `{name}`": probes.objects[:, spec.slots([category.name])[0], spec.columns.index(name)]
        for category in spec.categories
        if category.name not in spec.hidden and (category.slots == 1 or category.name == spec.controlled)
        for name in spec.visible(category.fields)
    }
    series |= {
        f"`scene.{name}`": probes.scene[:, spec.scene_columns.index(name)] for name in spec.visible(spec.scene_fields)
    }
    for (subject, values), (sign, verb) in product(series.items(), _CHANGES.items()):
        if actions := probes.causes(sign * np.diff(values) > 0):
            yield f"{subject} often {verb}", actions


def _appearances(probes: Probes) -> Iterator[tuple[str, list[str]]]:
    spec = probes.spec
    for name in spec.visible(category.name for category in spec.categories):
        if name != spec.controlled and (actions := probes.summoners(name)):
            yield f"a new {name} often appeared", actions


def _reach(probes: Probes) -> Iterator[str]:
    if len(seen := probes.player[probes.in_play & (probes.player[:, PRESENT] > 0)]):
        yield f"The {probes.spec.controlled} was seen at `x` = {_span(seen[:, X])} and `y` = {_span(seen[:, Y])}."


def _amounts(points: np.ndarray) -> str:
    distinct = np.unique(points)
    if len(distinct) > _MOST_AMOUNTS:
        return _span(distinct)
    return " or ".join(", ".join(f"{each:g}" for each in distinct).rsplit(", ", 1))


def _points(probes: Probes) -> Iterator[str]:
    points = probes.points
    if not (points > 0).any():
        yield "No step raised the score."
    for sign, verb in _CHANGES.items():
        steps = np.flatnonzero(sign * points > 0)
        amounts = sign * points[steps]
        if len(steps) > len(points) / 2:
            yield f"The score {verb} at {len(steps) / len(points):.0%} of all steps, by {_amounts(amounts)}."
        elif len(steps):
            clues = _vanishings(probes, steps)
            yield f"The score {verb} {_times(len(steps))}, by {_amounts(amounts)}.{clues}"


def _lives(probes: Probes) -> Iterator[str]:
    lives, steps = probes.scene[:, probes.spec.scene_columns.index("lives")], np.flatnonzero(probes.life_lost)
    if not lives.any():
        yield "`scene.lives` stayed at 0."
        return
    touches = [(name, times) for name, times in probes.touches(steps).most_common(3) if times >= len(steps) / 5]
    met = "".join(f" In {times} of these, some {name} had just come into contact." for name, times in touches)
    clues = met or _vanishings(probes, steps)
    yield f"`scene.lives` began at {lives[0]:g}, and fell {_times(len(steps))}.{clues}"


def _vanishings(probes: Probes, steps: np.ndarray) -> str:
    spec, text = probes.spec, ""
    for each in probes.vanishings(steps):
        narrow = [
            f"`{name}` = {_span(values)}"
            for name, values, side in zip("xy", each.places.T, spec.size, strict=True)
            if np.ptp(values) < side * spec.unit / _NARROW
        ]
        where = f", last seen at {' and '.join(narrow)}" * bool(narrow)
        text += f" In {each.times} of these, some {each.category} vanished at about that time{where}."
    return text
