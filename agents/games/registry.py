"""Games by name, and the choice of a game with its modifications."""

from typing import TYPE_CHECKING, Any

import cloudpickle

from ..errors import InputError, unknown
from ..files import Record
from .atari.catalogue import find_adapter, names, plain
from .plugins import VARIABLE, describe_failure, load_plugins
from .spec import GameSpec

if TYPE_CHECKING:
    from .atari.env import AtariEnv
    from .declared import Declaration, DeclaredEnv

_declared: dict[str, "Declaration"] = {}
_arrived: dict[str, bytes] = {}
"""From the parent process. They are unpacked when needed, where a failure can be reported."""


def register(declaration: "Declaration") -> None:
    if plain(name := declaration.spec.name) in names():
        raise InputError(f"{name} is the name of an Atari game. Choose another.")
    _arrived.pop(name, None)
    _declared[name] = declaration


def declared_names() -> list[str]:
    load_plugins()
    return list(_declared)


def find_declaration(name: str) -> "Declaration | None":
    """Among the games that are declared by now."""
    if name in _arrived:
        try:
            register(cloudpickle.loads(_arrived[name]))
        except Exception as error:
            raise InputError(f"A worker cannot rebuild the game {name}. {describe_failure(error)}") from error
    return _declared.get(name) or next((game for own, game in _declared.items() if plain(own) == plain(name)), None)


def packed(declaration: "Declaration") -> bytes:
    """With the code of all that a worker could not import: lambdas, and what a script or a notebook defines."""
    try:
        return cloudpickle.dumps(declaration)
    except Exception as error:
        raise InputError(
            f"`env` or `see` of {declaration.spec.name} refers to something that cannot be sent to a worker process: "
            f"{error}. Create it inside the environment instead."
        ) from None


def find_game(name: str) -> GameSpec:
    """Plugins are loaded only for a name that is not known without them."""
    if declaration := find_declaration(name):
        return declaration.spec
    try:
        return find_adapter(name).spec
    except InputError as error:
        not_atari = error
    declared = declared_names()
    if declaration := find_declaration(name):
        return declaration.spec
    listed = f" Declared games: {', '.join(declared)}." * bool(declared)
    how = f"For an environment of your own, call `declare` first, or set {VARIABLE} to the .py file that does."
    raise InputError(f"{not_atari}{listed} {how}")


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

    def __reduce__(self) -> tuple[Any, ...]:
        """A declared game travels with its setup."""
        declaration = find_declaration(self.game)
        return _unpickle, (dict(self), declaration and packed(declaration))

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

    def make(self, pixels: bool = False) -> "AtariEnv | DeclaredEnv":
        """A Gymnasium environment whose observations are what policies and runs act on."""
        if self.spec.declared and (declaration := find_declaration(self.game)):
            from .declared import DeclaredEnv

            return DeclaredEnv(declaration, pixels)
        from .atari.env import AtariEnv

        return AtariEnv(find_adapter(self.game), self.modifications, pixels)


def _unpickle(fields: dict[str, Any], declaration: bytes | None) -> Setup:
    if declaration:
        _arrived[fields["game"]] = declaration
    return Setup(**fields)
