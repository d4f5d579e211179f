"""Checking where output is to go, before the work is done."""

from collections.abc import Sequence
from pathlib import Path

from ...agents.errors import InputError

PAGES, VIDEOS = (".html", ".htm"), (".gif", ".mp4")


def check_file(path: Path, suffixes: Sequence[str]) -> None:
    """The suffix also keeps a slip of the hand from overwriting a policy or a checkpoint."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give a file that ends in {suffixes[0]}.")
    if path.suffix.lower() not in suffixes:
        raise InputError(f"{path} must end in {' or '.join(suffixes)}.")
    check_folder(path.parent)


def check_folder(folder: Path) -> None:
    for each in (folder, *folder.parents):
        if each.exists() and not each.is_dir():
            raise InputError(f"{each} is a file, so nothing can be written into it. Give a folder.")
