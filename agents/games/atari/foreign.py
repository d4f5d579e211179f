"""The only module that uses the inner names of OCAtari and HackAtari.

Importing either package takes seconds, needs libGL and changes the warning filters. Their game modules need none of
that, so they are loaded as members of stand-in packages, and a user's own `import ocatari` is left alone.

Nor do those modules need the NumPy 1 that OCAtari asks for, which has no build for our Python. So pip cannot resolve
the two as our dependencies, and they are installed without theirs.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, Protocol

import numpy as np

from ...errors import BlendsmithError
from ...versions import installed_version

PINNED = {"ocatari": "2.2.1", "hackatari": "0.0.6"}
INSTALL = f"pip install --no-deps {' '.join(f'{name}=={version}' for name, version in PINNED.items())}"


class Memory(Protocol):
    def get_ram(self) -> list[int]: ...
    def set_ram(self, address: int, value: int) -> None: ...


@cache
def require_installed() -> None:
    for name, wanted in PINNED.items():
        if (found := installed_version(name)) != wanted:
            state = f"{found} is installed" if found else "it is not installed"
            raise BlendsmithError(f"Atari games need {name} {wanted}, and {state}. Run: {INSTALL}")


@cache
def _stand_in(package: str, *folders: str) -> ModuleType:
    found = find_spec(package)
    assert found is not None and found.origin is not None, f"{package} is not installed"
    if folders:
        _stand_in(package, *folders[:-1])
    module = ModuleType(".".join([f"_blendsmith_{package}", *folders]))
    module.__path__ = [str(Path(found.origin).parent.joinpath(*folders))]
    sys.modules[module.__name__] = module
    return module


def _game_module(package: str, folder: str, game: str) -> Any:
    return import_module(f".{game}", _stand_in(package, folder).__name__)


def _match_objects(objects: list[Any], boxes: Sequence[Sequence[int]], start: int, count: int, kind: type) -> None:
    """Share `boxes` out among `count` slots so that objects move least. OCAtari's own comes with OpenCV."""
    from scipy.optimize import linear_sum_assignment

    held, boxes = objects[start : start + count], boxes[:count]
    # An empty slot is further away than anything on the screen.
    distances = [[abs(old.x - box[0]) + abs(old.y - box[1]) if old else 1000 for box in boxes] for old in held]
    chosen = {index: boxes[at] for index, at in zip(*linear_sum_assignment(distances), strict=True)}
    for index, old in enumerate(held):
        if index not in chosen:
            objects[start + index] = old and _game_module("ocatari", "ram", "game_objects").NoObject()
        elif old:
            old.xywh = chosen[index][:4]
        else:
            objects[start + index] = kind(*chosen[index])


@cache
def _ocatari_module(game: str) -> Any:
    vars(_stand_in("ocatari", "vision", "utils"))["match_objects"] = _match_objects
    return _game_module("ocatari", "ram", game)


@cache
def _code_and_empty(game: str) -> tuple[CodeType, type]:
    """An extractor may make dozens of empty objects in a step, so theirs start from shared attributes."""
    module, empty = _ocatari_module(game), _game_module("ocatari", "ram", "game_objects").NoObject
    quick = type("NoObject", (empty,), {**vars(empty()), "__init__": lambda self, nslen=2: None})
    return module.__loader__.get_code(module.__name__), quick


def declared_categories(game: str) -> Iterator[tuple[str, int, str]]:
    """In the order of the slots: each category's name, its number of slots, and OCAtari's description, if any."""
    module = _ocatari_module(game)
    for name, slots in module.MAX_NB_OBJECTS.items():
        description, *_ = (getattr(module, name).__doc__ or "").partition(":ivar")
        yield name, slots, " ".join(description.split())


class Extractor:
    """OCAtari's objects of one game. It builds on its previous call, so each new game needs a new one."""

    def __init__(self, game: str) -> None:
        # Some game modules keep state in their globals, so each extractor has a copy of its own.
        module, (code, empty) = _ocatari_module(game), _code_and_empty(game)
        names: dict[str, Any] = {"__name__": module.__name__, "__package__": module.__package__}
        exec(code, names)
        names["NoObject"] = empty
        self._detect = names["_detect_objects_ram"]
        self.objects: list[Any] = names["_init_objects_ram"](False)
        """By slot. An absent one is false; the others have `category` and `xywh`."""

    def update(self, ram: list[int] | np.ndarray) -> None:
        self._detect(self.objects, ram, False)

    def __call__(self, ram: list[int]) -> dict[int, tuple[int, ...]]:
        """(left, top, width, height, 0, 0) of each present object, by OCAtari's slot."""
        self.update(ram)
        return {slot: (*found._xy, *found.wh, 0, 0) for slot, found in enumerate(self.objects) if found}


def hackatari_hook(game: str, name: str, memory: Memory) -> Callable[[], None]:
    """HackAtari's modification `name`, to be called before every frame."""
    (hook,), _, _ = _game_module("hackatari", "games", game).modif_funcs(memory, [name])
    return hook
