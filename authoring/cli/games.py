"""`author games`."""

from typing import Annotated, Any

import typer

from ...agents.games.atari.catalogue import names
from ...agents.games.registry import find_game
from ...agents.games.spec import GameSpec
from ...agents.valuations.values import OBJECT_FIELDS
from .options import Json
from .output import result


def games(
    game: Annotated[str | None, typer.Argument(help="Show this game in full.")] = None, as_json: Json = False
) -> None:
    """List the games, their objects and fields, the skills that can be omitted, and the modifications."""
    specs = [find_game(name) for name in ([game] if game else names())]
    text = _in_full(specs[0]) if game else "\n".join(map(_in_short, specs))
    result(as_json, {"games": [_as_data(spec) for spec in specs]}, text)


def _as_data(spec: GameSpec) -> dict[str, Any]:
    return {
        "name": spec.name,
        "objects": [category.name for category in spec.categories],
        "fields": {category.name: [*OBJECT_FIELDS, *category.fields] for category in spec.categories},
        "scene": spec.scene_columns,
        "controlled": spec.controlled,
        "actions": spec.actions,
        "skills": list(spec.skills),
        "modifications": list(spec.modifications),
        "variants": spec.variants,
    }


def _in_short(spec: GameSpec) -> str:
    objects = ", ".join(category.name for category in spec.categories)
    return f"{spec.name}\n  objects: {objects}\n  skills that can be omitted: {', '.join(spec.skills) or 'none'}"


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
    lines = [spec.name, f"Actions: {', '.join(spec.actions)}"]
    for title, entries in sections.items():
        lines += [f"\n{title}:", *([f"  {name}: {text}" for name, text in entries.items()] or ["  none"])]
    return "\n".join(lines)
