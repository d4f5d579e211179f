"""The three files of a policy, as one validated value."""

import hashlib
import json
import shutil
import tempfile
from functools import lru_cache
from pathlib import Path
from typing import Self

from pydantic import ValidationError, field_validator, model_validator

from ..errors import InputError
from ..files import Record, check_format_version, describe_invalid, read_text
from ..games.registry import Setup, find_game
from ..games.spec import GameSpec
from ..problems import META_FILE, RULES_FILE, VALUATIONS_FILE, PolicyError, Problem, Problems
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
        find_game(self.game).without(self.omitted)
        return self

    @property
    def spec(self) -> GameSpec:
        return find_game(self.game).without(self.omitted)


@lru_cache(maxsize=64)
def _compile(game: str, omitted: tuple[str, ...], rules: str, valuations: str) -> Program:
    return Program(find_game(game).without(omitted), rules, valuations)


class Policy(Record):
    """Building one raises PolicyError unless it compiles."""

    meta: PolicyMeta
    rules: str
    valuations: str

    @model_validator(mode="after")
    def _compiles(self) -> Self:
        _ = self.program
        return self

    @property
    def program(self) -> Program:
        return _compile(self.meta.game, self.meta.omitted, self.rules, self.valuations)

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
        texts, problems = {}, []
        for name in (META_FILE, RULES_FILE, VALUATIONS_FILE):
            try:
                texts[name] = read_text(folder / name)
            except InputError as error:
                problems.append(Problem(file=name, line=1, message=str(error)))
        if problems:
            raise PolicyError(problems)
        return cls(meta=_read_meta(texts[META_FILE]), rules=texts[RULES_FILE], valuations=texts[VALUATIONS_FILE])

    def save(self, folder: Path) -> None:
        """Write the three files, over any that are there. None changes until all are on the disk."""
        folder.mkdir(parents=True, exist_ok=True)
        staging = Path(tempfile.mkdtemp(prefix=".", dir=folder))
        try:
            for name, text in self.files.items():
                (staging / name).write_bytes(text.encode())
            for name in self.files:
                (staging / name).replace(folder / name)
        finally:
            shutil.rmtree(staging)


def _read_meta(text: str) -> PolicyMeta:
    problems = Problems(META_FILE)
    try:
        data = json.loads(text)
        check_format_version(data, FORMAT_VERSION, "policy")
        return PolicyMeta.model_validate(data)
    except json.JSONDecodeError as error:
        problems.add(error.lineno, f"This is not valid JSON: {error.msg}.")
    except ValidationError as error:
        problems.add(1, describe_invalid(error))
    except InputError as error:
        problems.add(1, str(error))
    raise PolicyError(problems)
