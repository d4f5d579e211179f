"""A game's brief: facts in plain words, each on a line, tagged `[skill]` if it belongs to one.

A line such as `[shooting] actions: *fire` is no fact. It says what is hidden along with the skill.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import Path

from ...agents.errors import InputError, unknown
from ...agents.files import Unreadable, read_text
from ...agents.games.spec import GameSpec, OwnSkills

PROMPTS = Path(__file__).parents[2] / "prompts"
MAX_BYTES = 100_000
_TAGGED = re.compile(r"(?:[^\w\s\[]\s*|\d+[.)]\s*)?\[\s*([^\W\d][\w -]*?)\s*\](?!\()\s*(.*)")
_BULLET = re.compile(r"[-*+]\s+")
_PARTS = re.compile(r"(?:actions?|objects?|fields?)\s*:(.*)", re.IGNORECASE)
_TYPO = 0.8
"""A tag this like a skill's name is taken for a slip, since its fact would otherwise not be omitted."""


@dataclass(frozen=True)
class Brief:
    facts: tuple[str, ...]
    """Without those of omitted skills."""
    skills: OwnSkills
    """The omitted skills that the brief itself defines."""


@dataclass(frozen=True)
class _Line:
    number: int
    skill: str
    text: str


def own_text(spec: GameSpec) -> str | None:
    """The brief that comes with a game, if any does."""
    path = PROMPTS / "briefs" / f"{spec.name}.md"
    return spec.brief if spec.declared or not path.exists() else read_text(path)


def read_brief(spec: GameSpec, omitted: Collection[str], path: Path | None = None) -> Brief:
    """The one at `path`, or the game's own."""
    text = read_text(path, MAX_BYTES) if path else own_text(spec) or ""
    path, lines = path or Path(f"the brief of {spec.name}"), list(_lines(text))
    skills: dict[str, tuple[str, ...]] = {}
    facts: list[_Line] = []
    for line in lines:
        if line.skill and (parts := _PARTS.fullmatch(line.text)):
            try:
                skills[line.skill] = tuple(dict.fromkeys([*skills.get(line.skill, ()), *_named(spec, parts[1])]))
            except InputError as error:
                raise Unreadable(path, str(error), line.number) from None
        else:
            facts.append(line)
    defined = [*spec.skills, *skills]
    for line in facts:
        if line.skill and line.skill not in defined:
            if near := get_close_matches(line.skill, defined, 1, _TYPO):
                raise Unreadable(path, f"There is no skill {line.skill!r}. Did you mean {near[0]}?", line.number)
            skills[line.skill] = ()
    if not lines:
        raise InputError(f"{path} holds no facts. Write one on each line.")
    spec = spec.with_skills(skills).without(omitted)
    kept = [line for line in facts if line.text and line.skill not in omitted]
    for line in kept:
        if leak := next((name for name in omitted if gives_away(spec, name, line.text)), None):
            raise Unreadable(path, f"This fact speaks of {leak}, which is omitted. Tag it [{leak}].", line.number)
    if not kept:
        raise InputError(f"{path} holds no facts that are not omitted. Write one on each line.")
    return Brief(tuple(line.text for line in kept), {name: skills[name] for name in omitted if name in skills})


def gives_away(spec: GameSpec, skill: str, text: str) -> bool:
    return any(word in text.lower() for word in spec.skills[skill].words)


def _lines(text: str) -> Iterator[_Line]:
    """A line that is indented under a tagged one has the same tag."""
    skill, depth = "", 0
    for number, line in enumerate(text.expandtabs().splitlines(), 1):
        if not (content := " ".join(line.split())):
            continue
        indent = len(line) - len(line.lstrip())
        if tagged := _TAGGED.fullmatch(content):
            skill, depth = tagged[1].lower(), indent
        elif indent <= depth:
            skill = ""
        bullet = _BULLET.match(content)
        yield _Line(number, skill, tagged[2] if tagged else content[bullet.end() if bullet else 0 :])


def _named(spec: GameSpec, listed: str) -> Iterator[str]:
    if not (patterns := re.findall(r"[^\s,;.`'\"]+", listed)):
        raise InputError("Name at least one after the colon.")
    for pattern in patterns:
        if not (found := [name for name in spec.hideable if fnmatchcase(name.lower(), pattern.lower())]):
            raise unknown("action, object or field to hide", pattern, spec.hideable)
        # `Fire` may be an object and `fire` an action.
        yield from [pattern] if pattern in found else found
