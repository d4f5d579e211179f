"""The record of one authoring run: every prompt and reply, every measurement, and the recipe of each round's policy."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict

from ...agents.files import Record, read_record, write_atomically
from ...agents.games.registry import Setup
from ...agents.games.spec import Score
from ...agents.policy.model import Tokens
from ..prompting.drafts import Draft
from .source import Reply

FORMAT_VERSION = 1
MAX_BYTES = 200_000_000


class Request(Record):
    setup: Setup
    omitted: tuple[str, ...] = ()
    skills: dict[str, tuple[str, ...]] = {}  # noqa: RUF012
    """As in `PolicyMeta`."""
    hints: tuple[str, ...] = ()
    facts: tuple[str, ...]
    given: Draft | None = None
    """The policy to refine."""

    def differences(self, recorded: "Request") -> list[str]:
        ours, theirs = (
            {**each.setup.model_dump(), "omitted skills": each.omitted, "hints": each.hints}
            for each in (self, recorded)
        )
        found = [f"{key}: {_shown(theirs[key])}, not {_shown(ours[key])}" for key in ours if ours[key] != theirs[key]]
        if not found and self.skills != recorded.skills:
            found.append("another brief: it differs in what belongs to an omitted skill")
        if not found and [*map(str.split, self.facts)] != [*map(str.split, recorded.facts)]:
            changed = [
                fact for fact in (*self.facts, *recorded.facts) if (fact in self.facts) != (fact in recorded.facts)
            ]
            found.append(f"another brief: it differs in {repr(changed[0]) if changed else 'the order of its facts'}")
        return found + ["another policy to refine"] * (self.given != recorded.given)


def _shown(value: str | tuple[str, ...] | None) -> str:
    return repr(value if isinstance(value, str) else list(value)) if value else "none"


class Exchange(Record):
    step: str
    prompt: str
    reply: Reply
    seconds: float


class Edit(Record):
    """One step from a draft to the next: the files of a reply, or of one of its candidates, or new numbers."""

    exchange: int | None = None
    candidate: int | None = None
    numbers: dict[str, float] | None = None


class Cost(Record):
    tokens: Tokens = Tokens()
    steps: int = 0
    seconds: float = 0


class Round(Record):
    """How things stood after a round. Round 0 is the first draft, or the given policy."""

    best: str
    recipe: tuple[Edit, ...]
    digest: str
    scores: list[Score]
    """The best version's, over its playtests other than the heats that picked it."""
    tried: list[str]
    difference: str
    """From the previous round's best."""
    exchanges: list[int]
    cost: Cost
    """Like `exchanges`, from the start of the run."""


class Cassette(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format_version: Literal[1] = FORMAT_VERSION
    request: Request
    llm: str
    model: str
    versions: dict[str, str]
    exchanges: list[Exchange] = []
    measurements: dict[str, Any] = {}
    """Descriptions of the game, validator messages, playtests and tuned numbers, by what they were made from."""
    rounds: list[Round] = []
    written: list[str] = []
    """The digests of the policies that this run has written, and may therefore overwrite."""

    @classmethod
    def load(cls, path: Path) -> Self:
        return read_record(path, cls, FORMAT_VERSION, "cassette", MAX_BYTES)

    def save(self, path: Path) -> None:
        write_atomically(path, self.model_dump_json(indent=1) + "\n")


def cassette_beside(folder: Path) -> Path:
    folder = folder if folder.name not in ("", "..") else folder.resolve()
    return folder.with_name(f"{folder.name}.cassette.json")
