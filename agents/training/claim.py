"""One writer for each run."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import InputError
from .run import is_run

LOCK_FILE = ".training.lock"


@contextmanager
def claimed(folder: Path, new: bool) -> Iterator[None]:
    """Be the folder's only writer. The claim ends with the process, however that ends."""
    if new:
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file. Choose a new folder for the run.")
        # A lock file marks what was left by a run that was killed before it had written itself.
        if folder.is_dir() and any(folder.iterdir()) and not is_run(folder) and not (folder / LOCK_FILE).exists():
            raise InputError(f"{folder} is not empty. Choose a new folder for the run.")
        folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / LOCK_FILE)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another process is training in {folder}. Wait for it, or choose another folder.") from None
    try:
        if new and is_run(folder):
            raise InputError(
                f"{folder} already holds a run. Carry it on with `author train --resume {folder}`, "
                "or choose another folder."
            )
        yield
    finally:
        lock.release()
