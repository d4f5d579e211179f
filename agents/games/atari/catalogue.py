"""Which Atari games can be played, and by which adapter."""

import re
from importlib import import_module
from typing import TYPE_CHECKING

from ...errors import InputError, unknown
from .table import ENTRIES

if TYPE_CHECKING:
    from .adapter import Adapter

CURATED = ("kangaroo", "seaquest", "donkeykong", "freeway")
"""The games that have an adapter and a brief of their own."""

_FAULTS = {
    "fails with an error": "adventure pitfall2 timepilot zaxxon",
    "changes its number of objects during a game": "carnival centipede hero",
    "reports objects under the wrong categories": "mariobros pitfall roadrunner",
    "gives another number of objects than it declares": "assault asteroids bankheist battlezone beamrider "
    "crazyclimber enduro frogger keystonekapers krull namethisgame phoenix privateeye qbert upndown videopinball",
    "misplaces the enemies, and misses those that dive and their shots": "galaxian",
    "never moves an object": "kingkong",
}
REFUSED = {game: fault for fault, games in _FAULTS.items() for game in games.split()}
"""What is wrong with OCAtari's extractor for each of its other games."""


def names() -> tuple[str, ...]:
    return (*CURATED, *ENTRIES)


def plain(name: str) -> str:
    """The same for `DonkeyKong`, `donkey-kong` and `ALE/DonkeyKong-v5`, and for `Ms. Pac-Man` and `mspacman`."""
    bare = re.sub(r"^ale/|(noframeskip|deterministic)?-v\d$|[\W_]", "", name.strip().lower())
    return bare.replace("montezumas", "montezuma")


def find_adapter(name: str) -> "type[Adapter]":
    plain_name = plain(name)
    if plain_name in names():
        from .foreign import require_installed

        require_installed()
        if plain_name in CURATED:
            return import_module(f".{plain_name}", __package__).ADAPTER
        from .generic import generic_adapter

        return generic_adapter(plain_name)
    if plain_name in REFUSED:
        reason = f"OCAtari's extractor for it {REFUSED[plain_name]}"
    elif plain_name in _all_roms():
        reason = "OCAtari does not extract its objects"
    else:
        raise unknown("game", plain_name, names())
    raise InputError(f"{plain_name} cannot be played: {reason}. `author games` lists the games that can.")


def _all_roms() -> list[str]:
    from ale_py import roms

    return [rom.replace("_", "") for rom in roms.get_all_rom_ids()]
