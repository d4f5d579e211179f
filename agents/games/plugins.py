"""Running the code that declares a user's games. Only the user names it: a stored policy or run never does."""

import os
import runpy
import sys
import traceback
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path

from ..errors import BlendsmithError, InputError

VARIABLE = "BLENDSMITH_GAMES"
ENTRY_POINTS = "blendsmith.games"
_started: set[str] = set()


def load_plugins() -> None:
    """Run each file or module in the variable, and each installed entry point, once."""
    for source in filter(None, map(str.strip, os.environ.get(VARIABLE, "").split(os.pathsep))):
        _once(f"{source}, which {VARIABLE} names", partial(_run, source))
    for point in entry_points(group=ENTRY_POINTS):
        _once(f"{point.value}, an entry point in {ENTRY_POINTS}", point.load)


def _run(source: str) -> None:
    if not source.endswith(".py"):
        import_module(source)
        return
    path = Path(source).expanduser().resolve(strict=True)
    sys.path.append(str(path.parent))
    # Workers cannot import a module of this name, so what the file defines is sent to them whole.
    runpy.run_path(str(path), run_name="<games>")


def _once(what: str, load: Callable[[], object]) -> None:
    if what in _started:
        return
    _started.add(what)
    try:
        load()
    except Exception as error:
        _started.remove(what)
        raise InputError(f"Cannot load {what}. {describe_failure(error)}") from error


def describe_failure(error: Exception) -> str:
    """What went wrong in a user's code, and where."""
    if isinstance(error, BlendsmithError):
        return str(error)
    ours = (str(Path(__file__).parents[1]), str(Path(os.__file__).parent), "<frozen")
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(ours)]
    return f"{type(error).__name__}: {error}" + "".join(f" ({at.filename}:{at.lineno})" for at in frames[-1:])
