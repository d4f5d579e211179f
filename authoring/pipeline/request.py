"""What a user asks for, and the request that a cassette records of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...agents.errors import InputError, unknown
from ...agents.games.registry import Setup
from ...agents.play.arena import Workers
from ...agents.policy.model import Policy
from ..llm.cassette import Request
from ..llm.choice import ModelOptions
from ..prompting.briefs import own_text, read_brief
from ..prompting.drafts import Draft
from .budget import Budget


@dataclass(frozen=True)
class Job:
    """What `generate` and `refine` share. In a replay, what is left unset comes from the cassette."""

    out: Path | None = None
    hints: Sequence[str] = ()
    variant: str | None = None
    mods: Sequence[str] = ()
    brief: Path | None = None
    source: ModelOptions = ModelOptions()  # noqa: RUF009
    budget: Budget = Budget()  # noqa: RUF009
    force: bool = False
    workers: Workers = None
    say: Callable[[str], None] = lambda _: None


def make_request(game: str, omit: Sequence[str], policy: Policy | None, job: Job) -> Request:
    """Without any brief it has no facts yet, since a replay needs no probes."""
    setup, omitted = Setup.choose(game, job.variant, list(job.mods)), tuple(sorted(set(omit)))
    hints, skills = (policy.meta.hints, policy.meta.skills) if policy else ((), {})
    spec, facts = setup.spec.with_skills(skills), ()
    if job.brief or own_text(spec):
        if skills and not job.brief and not spec.declared:
            raise InputError(f"The policy omits {', '.join(skills)} as your own brief defines it. Give --brief again.")
        brief = read_brief(spec, omitted, job.brief)
        facts, skills = brief.facts, {**skills, **brief.skills}
    elif strange := [name for name in omitted if name not in spec.skills]:
        raise InputError(
            f"{unknown(f'{spec.name} skill', strange[0], spec.skills)} To define one, save `author games {spec.name} "
            f"--brief` to a file, add `[{strange[0]}] actions: {spec.actions[-1]}`, and pass it to --brief."
        )
    if toothless := [name for name, parts in skills.items() if not parts]:
        job.say(
            f"Only the facts of {toothless[0]} are hidden, since no line `[{toothless[0]}] actions: ...` names more."
        )
    given = policy and Draft(rules=policy.rules, valuations=policy.valuations)
    all_hints = tuple(dict.fromkeys(filter(None, (hint.strip() for hint in (*hints, *job.hints)))))
    return Request(setup=setup, omitted=omitted, skills=skills, hints=all_hints, facts=facts, given=given)
