"""A round in words."""

from collections.abc import Sequence

from ...eval.figures import summary
from ..llm.cassette import Cost, Round


def describe_round(rounds: Sequence[Round], number: int, with_difference: bool = True) -> str:
    now, before = rounds[number], rounds[number - 1].cost if number else Cost()
    tokens = f"{'about ' * now.cost.tokens.estimated}{now.cost.tokens.total - before.tokens.total:,} tokens"
    cost = f"{tokens}, {now.cost.steps - before.steps:,} emulator steps, {now.cost.seconds - before.seconds:.0f} s"
    score = f", which scores {summary(now.scores)}" if now.scores else ""
    lines = [f"Round {number}: the best is {now.best}{score}. Cost: {cost}."]
    if with_difference:
        lines += [f"  {row}" for row in (*now.tried, *now.difference.splitlines())]
    return "\n".join(lines)
