"""From a revision to the versions that will play."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...agents.errors import suggestion
from ...agents.policy.numbers import read_numbers
from ..llm.cassette import Edit
from ..prompting.replies import Candidate, UnusableReply, read_revision
from ..prompting.templates import LIMITS
from ..prompting.validation import as_policy
from .studio import Studio
from .versions import Version


@dataclass
class Proposal:
    notes: str
    candidates: list[Version] = field(default_factory=list)
    variations: list[Version] = field(default_factory=list)
    tuning: tuple[Version, tuple[str, ...]] | None = None
    problems: list[str] = field(default_factory=list)
    """Of the candidates that were left out."""


def read_proposal(studio: Studio, versions: Sequence[Version], current: Version, exchange: int, reply: str) -> Proposal:
    revision = read_revision(reply)
    proposal, bases = Proposal(revision.notes), {version.name: version for version in versions}
    for number, candidate in enumerate(revision.candidates[: LIMITS.candidates]):
        try:
            version = _build(
                studio, candidate, _base(candidate, bases, current), Edit(exchange=exchange, candidate=number)
            )
        except UnusableReply as error:
            proposal.problems += [f"Candidate {number + 1}: {problem}" for problem in error.problems]
            continue
        bases[f"candidate{number + 1}"] = version
        proposal.candidates.append(version)
        sweeps = ({name: value} for name, values in candidate.sweeps.items() for value in values[: LIMITS.entrants])
        proposal.variations += [each for each in map(version.with_numbers, sweeps) if not studio.problems(each.draft)]
        if candidate.tune and not proposal.tuning:
            proposal.tuning = version, candidate.tune
    return proposal


def _base(candidate: Candidate, bases: dict[str, Version], current: Version) -> Version:
    if candidate.base is None:
        return current
    found = re.match(r"v\d+|candidate\d+", candidate.base.lower().replace(" ", ""))
    if not found or found[0] not in bases:
        raise UnusableReply(f"Its base, {candidate.base}, is neither a version nor a valid earlier candidate.")
    return bases[found[0]]


def _build(studio: Studio, candidate: Candidate, base: Version, edit: Edit) -> Version:
    draft = base.draft.with_files(candidate.files)
    if problems := studio.problems(draft):
        raise UnusableReply(*problems)
    known = read_numbers("", draft.valuations)
    if strange := [name for name in (*candidate.sweeps, *candidate.tune) if name not in known]:
        raise UnusableReply(f"{strange[0]} is not a constant with a plain number. {suggestion(strange[0], known)}")
    return Version(candidate.title, (*base.recipe, edit), draft, as_policy(draft, studio.meta), base, candidate.pursue)
