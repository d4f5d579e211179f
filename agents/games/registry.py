"""Games by name, and the choice of a game with its modifications."""

import re
from typing import TYPE_CHECKING

from ..errors import unknown
from ..files import Record
from .atari import catalogue
from .spec import GameSpec

if TYPE_CHECKING:
    from .atari.adapter import Adapter
    from .atari.env import AtariEnv

GAMES = catalogue.CURATED


def _adapter(name: str) -> "type[Adapter]":
    return catalogue.find_adapter(re.sub(r"^ale/|(noframeskip|deterministic)?-v\d$|[-_ ]", "", name.strip().lower()))


def find_game(name: str) -> GameSpec:
    """`donkeykong`, `donkey-kong`, `DonkeyKong` and `ALE/DonkeyKong-v5` name the same game."""
    return _adapter(name).spec


class Setup(Record):
    """A game as it is played. Build one with `choose`, which checks the names."""

    game: str
    variant: str | None = None
    mods: tuple[str, ...] = ()

    @classmethod
    def choose(cls, game: str, variant: str | None = None, mods: tuple[str, ...] | list[str] = ()) -> "Setup":
        spec = find_game(game)
        if variant is not None and variant not in spec.variants:
            raise unknown(f"{spec.name} variant", variant, spec.variants)
        for name in mods:
            if name not in spec.modifications:
                raise unknown(f"{spec.name} modification", name, spec.modifications)
        return cls(game=spec.name, variant=variant, mods=tuple(sorted(set(mods))))

    def __hash__(self) -> int:
        return hash((self.game, self.variant, self.mods))

    def __str__(self) -> str:
        return f"{self.game} with {', '.join(self.modifications)}" if self.modifications else f"unmodified {self.game}"

    @property
    def spec(self) -> GameSpec:
        return find_game(self.game)

    @property
    def modifications(self) -> tuple[str, ...]:
        """The variant's and the single ones together, in the order in which they act."""
        chosen = {*(self.spec.variants[self.variant] if self.variant else ()), *self.mods}
        return tuple(name for name in self.spec.modifications if name in chosen)

    def make(self, pixels: bool = False) -> "AtariEnv":
        from .atari.env import AtariEnv

        return AtariEnv(_adapter(self.game), self.modifications, pixels)
