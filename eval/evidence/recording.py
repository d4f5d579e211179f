"""One game as arrays over its steps."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np

from ...agents.games.observations import LARGEST
from ...agents.games.spec import Observation
from ...agents.policy.program import NO_RULE, THRESHOLD, Program
from .narration import REACH, Narrator, X, Y

CELL = 8
"""Positions within one square of this side, in pixels of the screen, count as one place."""


def rule_label(program: Program, row: int) -> str:
    if row == NO_RULE:
        return "(no rule)"
    rule = program.rules[program.deciding[row]]
    return f"{rule.head.predicate}@{rule.line}"


class Recording:
    """Index `t` holds the state before step `t`, the rule that decided in it, and what came of that."""

    def __init__(
        self,
        program: Program,
        states: Observation,
        rules: Sequence[float],
        points: Sequence[float],
        in_play: Sequence[bool],
        life_lost: Sequence[bool],
    ) -> None:
        self.program, self.narrator = program, Narrator(program.spec)
        self.objects, self.scene = states["objects"], states["scene"]
        self.rules, self.points = np.array(rules, int), np.array(points)
        self.in_play, self.life_lost = np.array(in_play), np.array(life_lost)
        self.player = self.objects[:, program.spec.controlled_slot]
        self.levels = self.narrator.levels(self.scene)
        nodes = [program.bodies, *(table.node for table in program.tables.values())]
        holds, truths = [], []
        for portion in program.portions(states):
            bodies, *tables = program.evaluate(nodes, portion)
            holds.append(bodies.T * program.weights[program.deciding] >= THRESHOLD)
            best = [table.reshape(-1, table.shape[-1]).max(0) for table in tables]
            truths.append(np.reshape(best, (len(tables), bodies.shape[-1])).T > 0.5)
        self.holds = np.concatenate(holds)
        """[steps, deciding rules]"""
        self.truths = np.concatenate(truths)
        """[steps, predicates]: whether it is true of any objects."""

    def __len__(self) -> int:
        return len(self.rules)

    def stretches(self) -> list[range]:
        """The spans of play between deaths, pauses and changes of level."""
        lives = np.cumsum(self.life_lost) - self.life_lost
        keys = list(zip(self.in_play.tolist(), self.levels.tolist(), lives.tolist(), strict=True))
        spans = ((key, list(steps)) for key, steps in groupby(range(len(self)), keys.__getitem__))
        return [range(steps[0], steps[-1] + 1) for (playing, _, _), steps in spans if playing]

    def places(self, steps: range) -> int:
        cells = self.player[steps.start : steps.stop, [X, Y]] // (CELL * self.program.spec.unit)
        return len({(x, y) for x, y in cells.tolist()})

    def label(self, step: int) -> str:
        return rule_label(self.program, self.rules[step])

    def circumstances(self, step: int) -> str:
        true = [name for name, holds in zip(self.program.tables, self.truths[step], strict=True) if holds]
        status = self.narrator.status(self.objects[step], self.scene[step])
        return f"{status}; true of some objects: {', '.join(true[:40]) or 'nothing'}".removeprefix("; ")

    def trace(self, steps: Iterable[int], origin: int, watched: Sequence[int] = (), others: int = 3) -> list[str]:
        """A line per step: the player, the rule that decided, and the watched and nearest objects."""
        # On a small grid the usual reach is a cell or two.
        narrator, reach = self.narrator, LARGEST if self.program.spec.declared else REACH

        def line(step: int) -> str:
            objects = self.objects[step]
            near = [
                *narrator.nearest(objects, list(watched), 1, np.inf),
                *narrator.nearest(objects, narrator.others, others, reach),
            ]
            around = narrator.relative(objects, list(dict.fromkeys(near))[:others])
            return f"{narrator.player(objects)} -> {self.label(step)} | {around}".removesuffix(" | ")

        runs = ((text, [step - origin for step in same]) for text, same in groupby(steps, line))
        return [f"{same[0]}{f'..{same[-1]}' if len(same) > 1 else ''}: {text}" for text, same in runs]
