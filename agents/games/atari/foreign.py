"""The only module that uses the inner names of OCAtari and HackAtari.

Importing either package takes seconds, needs libGL and changes the warning filters. Their game modules need none of
that, so they are loaded as members of stand-in packages, and a user's own `import ocatari` is left alone.
"""

import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol


class Memory(Protocol):
    def get_ram(self) -> list[int]: ...
    def set_ram(self, address: int, value: int) -> None: ...


def _game_module(package: str, folder: str, game: str) -> ModuleType:
    alias = f"_blendsmith_{package}"
    if alias not in sys.modules:
        found = find_spec(package)
        assert found is not None and found.origin is not None, f"{package} is not installed"
        stand_in = ModuleType(alias)
        stand_in.__path__ = [str(Path(found.origin).with_name(folder))]
        sys.modules[alias] = stand_in
    return import_module(f"{alias}.{game}")


@cache
def _ocatari_module(game: str) -> ModuleType:
    """An extractor may make dozens of empty objects in a step, so theirs start from shared attributes."""
    module: Any = _game_module("ocatari", "ram", game)
    if empty := getattr(module, "NoObject", None):
        module.NoObject = type("NoObject", (empty,), {**vars(empty()), "__init__": lambda self, nslen=2: None})
    return module


class Extractor:
    """OCAtari's objects of one game. It builds on its previous call, so each new game needs a new one."""

    def __init__(self, game: str) -> None:
        module = _ocatari_module(game)
        self._detect = module._detect_objects_ram
        self._objects = module._init_objects_ram(False)

    def __call__(self, ram: list[int]) -> dict[int, tuple[int, ...]]:
        """(left, top, width, height, 0, 0) of each present object, by OCAtari's slot."""
        objects: list[Any] = self._objects
        self._detect(objects, ram, False)
        return {slot: (*found._xy, *found.wh, 0, 0) for slot, found in enumerate(objects) if found}


def hackatari_hook(game: str, name: str, memory: Memory) -> Callable[[], None]:
    """HackAtari's modification `name`, to be called before every frame."""
    (hook,), _, _ = _game_module("hackatari", "games", game).modif_funcs(memory, [name])
    return hook
