"""The three files of a policy, as one validated value."""

import hashlib
import json
import shutil
import tempfile
from functools import lru_cache, partial
from pathlib import Path
from typing import Self

from pydantic import field_validator, model_validator

from ..errors import InputError
from ..files import Record, Unreadable, plain_lines, read_record, read_text
from ..games.registry import Setup, find_declaration, find_game
from ..games.spec import GameSpec
from ..problems import META_FILE, RULES_FILE, VALUATIONS_FILE, PolicyError, Problem
from .program import Program

FORMAT_VERSION = 1


class Tokens(Record):
    prompt: int = 0
    reply: int = 0
    estimated: bool = False

    @property
    def total(self) -> int:
        return self.prompt + self.reply


class PolicyMeta(Record):
    format_version: int
    game: str
    omitted: tuple[str, ...] = ()
    skills: dict[str, tuple[str, ...]] = {}  # noqa: RUF012
    """What belongs to each omitted skill that a user's brief defined."""
    hints: tuple[str, ...] = ()
    model: str | None = None
    cassette_digest: str | None = None
    tokens: Tokens | None = None
    versions: dict[str, str] | None = None

    @field_validator("game")
    @classmethod
    def _known_game(cls, name: str) -> str:
        return find_game(name).name

    @model_validator(mode="after")
    def _known_skills(self) -> Self:
        _ = self.spec
        return self

    @property
    def spec(self) -> GameSpec:
        return find_game(self.game).with_skills(self.skills).without(self.omitted)


@lru_cache(maxsize=64)
def _compile(game: str, _declaration: object, omitted: tuple, skills: tuple, rules: str, valuations: str) -> Program:
    """The declaration is part of the key, since a game may be declared anew."""
    return Program(find_game(game).with_skills(dict(skills)).without(omitted), rules, valuations)


class Policy(Record):
    """Building one raises PolicyError unless it compiles."""

    meta: PolicyMeta
    rules: str
    valuations: str

    @field_validator("rules", "valuations")
    @classmethod
    def _plain(cls, text: str) -> str:
        return plain_lines(text)

    @model_validator(mode="after")
    def _compiles(self) -> Self:
        _ = self.program
        return self

    def __repr__(self) -> str:
        return f"<Policy for {self.meta.game}: {len(self.program.rules)} rules, {self.digest}>"

    @property
    def program(self) -> Program:
        meta, skills = self.meta, tuple(self.meta.skills.items())
        return _compile(meta.game, find_declaration(meta.game), meta.omitted, skills, self.rules, self.valuations)

    @property
    def files(self) -> dict[str, str]:
        meta = self.meta.model_dump_json(indent=2, exclude_defaults=True) + "\n"
        return {META_FILE: meta, RULES_FILE: self.rules, VALUATIONS_FILE: self.valuations}

    @property
    def digest(self) -> str:
        """Of the rules and valuations."""
        return hashlib.sha256(json.dumps([self.rules, self.valuations]).encode()).hexdigest()[:16]

    def on(self, setup: Setup | None) -> Setup:
        """`setup`, if the policy can play it, or by default the unmodified game."""
        if setup and setup.game != self.meta.game:
            raise InputError(f"The policy is for {self.meta.game}, so it cannot play {setup.game}.")
        return setup or Setup(game=self.meta.game)

    @classmethod
    def load(cls, folder: Path) -> Self:
        read_meta = partial(read_record, model=PolicyMeta, format_version=FORMAT_VERSION, kind="policy")
        parts, problems = {}, []
        for name, read in {META_FILE: read_meta, RULES_FILE: read_text, VALUATIONS_FILE: read_text}.items():
            try:
                parts[name] = read(folder / name)
            except Unreadable as error:
                problems.append(Problem(file=name, line=error.line or 1, message=error.message))
            except InputError as error:
                problems.append(Problem(file=name, line=1, message=str(error)))
        if problems:
            raise PolicyError(problems)
        return cls(meta=parts[META_FILE], rules=parts[RULES_FILE], valuations=parts[VALUATIONS_FILE])

    def save(self, folder: Path | str) -> None:
        """Write the three files, over any that are there. None changes until all are on the disk."""
        (folder := Path(folder)).mkdir(parents=True, exist_ok=True)
        staging = Path(tempfile.mkdtemp(prefix=".", dir=folder))
        try:
            for name, text in self.files.items():
                (staging / name).write_bytes(text.encode())
            for name in self.files:
                (staging / name).replace(folder / name)
        finally:
            shutil.rmtree(staging)
