"""Which Atari games can be played, and by which adapter."""

from importlib import import_module
from typing import TYPE_CHECKING

from ...errors import unknown

if TYPE_CHECKING:
    from .adapter import Adapter

CURATED = ("kangaroo", "seaquest", "donkeykong", "freeway")
"""The games that have an adapter and a brief of their own."""


def names() -> tuple[str, ...]:
    return CURATED


def find_adapter(plain_name: str) -> "type[Adapter]":
    """The adapter of a game that is named in lower case, without separators. Any other name is an `InputError`."""
    if plain_name not in CURATED:
        raise unknown("game", plain_name, names())
    return import_module(f".{plain_name}", __package__).ADAPTER
