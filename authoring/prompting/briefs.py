"""A game's brief: facts in plain words, each on a line, tagged `[skill]` if it belongs to one."""

import re
from collections.abc import Collection
from pathlib import Path

from ...agents.errors import InputError, suggestion
from ...agents.files import read_text
from ...agents.games.spec import GameSpec

PROMPTS = Path(__file__).parents[2] / "prompts"
_FACT = re.compile(r"(?:[-*+]\s+)?(?:\[\s*(\w+)\s*\]\s*)?(.*)")


def read_facts(spec: GameSpec, omitted: Collection[str], path: Path | None = None) -> tuple[str, ...]:
    """From the game's own brief or the one at `path`, without the facts of omitted skills."""
    if path is None and spec.brief is not None:
        path, text = Path(f"the brief of {spec.name}"), spec.brief
    else:
        text = read_text(path := path or PROMPTS / "briefs" / f"{spec.name}.md", 100_000)
    facts = []
    for number, line in enumerate(text.splitlines(), 1):
        tag, fact = _FACT.findall(line.strip())[0]
        if (skill := tag.lower()) and skill not in spec.skills:
            raise InputError(f"{path}:{number}: {spec.name} has no skill {tag!r}. {suggestion(skill, spec.skills)}")
        if fact and skill not in omitted:
            if leak := next((name for name in omitted if gives_away(spec, name, fact)), None):
                raise InputError(f"{path}:{number}: this fact speaks of {leak}, which is omitted. Tag it [{leak}].")
            facts.append(fact)
    if not facts:
        raise InputError(f"{path} holds no facts. Write one on each line.")
    return tuple(facts)


def gives_away(spec: GameSpec, skill: str, text: str) -> bool:
    return any(word in text.lower() for word in spec.skills[skill].words)
