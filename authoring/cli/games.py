"""`author games`."""

from typing import Annotated, Any

import typer

from ...agents.errors import InputError
from ...agents.games.atari.catalogue import REFUSED, names
from ...agents.games.registry import Setup, declared_names, find_game
from ...agents.games.spec import GameSpec
from ...agents.valuations.values import OBJECT_FIELDS
from ..prompting.briefs import own_text
from .options import Json
from .output import result


def games(
    game: Annotated[str | None, typer.Argument(help="Show this game in full.")] = None,
    brief: Annotated[bool, typer.Option("--brief", help="Print the game's brief instead, to save and edit.")] = False,
    as_json: Json = False,
) -> None:
    """List the games, their objects and fields, the skills that can be omitted, and the modifications."""
    if game is None:
        if brief:
            raise InputError("Name the game whose brief to print, as in `author games pong --brief`.")
        specs = [find_game(name) for name in (*names(), *declared_names())]
        refused = f"\nRefused, since OCAtari's objects are unsound: {', '.join(sorted(REFUSED))}."
        data = {"games": [_as_data(spec) for spec in specs], "refused": REFUSED}
        result(as_json, data, "\n".join([*map(_in_short, specs), refused]))
    elif brief:
        from ..prompting.starter import starter_facts

        setup = Setup.choose(game)
        text = own_text(setup.spec) or "".join(f"- {fact}\n" for fact in starter_facts(setup, setup.spec))
        result(as_json, {"games": [_as_data(setup.spec) | {"brief": text}]}, text.rstrip())
    else:
        result(as_json, {"games": [_as_data(spec := find_game(game))]}, _in_full(spec))


def _as_data(spec: GameSpec) -> dict[str, Any]:
    return {
        "name": spec.name,
        "objects": [category.name for category in spec.categories],
        "fields": {category.name: [*OBJECT_FIELDS, *category.fields] for category in spec.categories},
        "scene": spec.scene_columns,
        "controlled": spec.controlled,
        "actions": spec.actions,
        "has_brief": bool(own_text(spec)),
        "skills": list(spec.skills),
        "modifications": list(spec.modifications),
        "variants": spec.variants,
    }


def _in_short(spec: GameSpec) -> str:
    objects = ", ".join(category.name for category in spec.categories)
    skills = f"\n  skills that can be omitted: {', '.join(spec.skills)}" * bool(spec.skills)
    return f"{spec.name}\n  objects: {objects}{skills}"


def _in_full(spec: GameSpec) -> str:
    objects = {}
    for category in spec.categories:
        objects[f"{category.name} (up to {category.slots})"] = category.description
        objects |= {f"{category.name}.{name}": meaning for name, meaning in category.fields.items()}
    sections = {
        f"Objects, each with {', '.join(OBJECT_FIELDS)}": objects,
        "The scene has last_action, step, lives and": spec.scene_fields,
        "Skills that can be omitted": {name: ", ".join(skill.actions) for name, skill in spec.skills.items()},
        "Modifications": spec.modifications,
        "Variants": {name: ", ".join(mods) or "unmodified" for name, mods in spec.variants.items()},
    }
    lines = [spec.name, f"Actions: {', '.join(spec.actions)}", f"They control the first {spec.controlled}."]
    for title, entries in sections.items():
        lines += [
            f"\n{title}:",
            *([f"  {name}: {text}".removesuffix(": ") for name, text in entries.items()] or ["  none"]),
        ]
    kind = "its brief" if own_text(spec) else "a starter brief, from probes of the game"
    return "\n".join([*lines, f"\n`author games {spec.name} --brief` prints {kind}."])
