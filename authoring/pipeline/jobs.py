"""Generating and refining: from a request to a policy on disk."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from ...agents.errors import InputError
from ...agents.games.registry import Setup
from ...agents.play.arena import Arena
from ...agents.policy.library import LOCAL, SHIPPED
from ...agents.policy.model import Policy
from ...agents.versions import library_versions
from ..llm.cassette import Cassette, Request, Round, cassette_beside
from ..llm.choice import Llm
from ..prompting.starter import starter_facts
from .chain import first_draft
from .destination import check_destination
from .loop import Loop
from .replay import rebuild
from .request import Job, make_request
from .rounds import describe_round
from .studio import Studio

_OTHER_WAYS = (
    "To ask a model, set OPENAI_API_KEY, or give --base-url for a local server, or use --llm manual with a chat window."
)


@dataclass(frozen=True)
class Authored:
    policy: Policy
    folder: Path
    cassette: Path
    rounds: list[Round]
    replayed: bool

    def __repr__(self) -> str:
        return f"<Authored: a policy for {self.policy.meta.game} in {self.folder}, after round {len(self.rounds) - 1}>"


def generate(game: str, omit: Sequence[str] = (), job: Job = Job()) -> Authored:  # noqa: B008
    """Write a policy for a game. A run that was stopped goes on from its cassette."""
    return _run(make_request(game, omit, None, job), job)


def refine(policy: Policy, job: Job) -> Authored:
    """Playtest and revise a policy. It keeps its hints and omissions."""
    if job.out is None:
        raise InputError("Give a folder for the refined policy.")
    return _run(make_request(policy.meta.game, policy.meta.omitted, policy, job), job)


def _name(request: Request) -> str:
    return "-omit-".join([request.setup.game, *request.omitted])


def _run(request: Request, job: Job) -> Authored:
    llm = job.source.resolved()
    if job.source.llm == Llm.AUTO and llm is Llm.OPENAI:
        job.say("Chose --llm openai, because a key or a base URL is set.")
    return _replay(request, job) if llm is Llm.REPLAY else _record(request, job, llm)


def _replay(request: Request, job: Job) -> Authored:
    own = cassette_beside(job.out or LOCAL / _name(request))
    shipped = cassette_beside(SHIPPED / _name(request))
    path = job.source.cassette or next((each for each in (own, shipped) if each.exists()), None)
    if path is None:
        raise InputError(
            f"No key or base URL is in use, and no cassette is shipped for {_name(request)}. {_OTHER_WAYS}"
        )
    cassette = Cassette.load(path)
    recorded = cassette.request
    setup = Setup(
        game=request.setup.game,
        variant=request.setup.variant or recorded.setup.variant,
        mods=request.setup.mods or recorded.setup.mods,
    )
    # A cassette that the user names stays usable after the built-in brief has changed.
    facts = recorded.facts if job.source.cassette and not job.brief else request.facts or recorded.facts
    unset = {name: getattr(request, name) or getattr(recorded, name) for name in ("omitted", "skills", "hints")}
    differences = request.model_copy(update={"setup": setup, "facts": facts, **unset}).differences(recorded)
    if differences := differences + _other_model(job, cassette):
        raise InputError(f"{path} does not fit. It was recorded with {'; '.join(differences)}.\n{_OTHER_WAYS}")
    policy, rounds = rebuild(cassette, job.budget.rounds), cassette.rounds[: _after(job.budget.rounds)]
    folder = job.out or LOCAL / _name(recorded)
    check_destination(folder, [policy.digest], job.force)
    chosen = "Chose --llm replay, because no key or base URL is set. " * (job.source.llm == Llm.AUTO)
    how = "; ".join(dict.fromkeys(exchange.reply.obtained for exchange in cassette.exchanges))
    job.say(f"{chosen}Replaying {path.name}: {recorded.setup}, replies by {cassette.model} ({how}).")
    job.say("These figures are as recorded, not measured now.")
    for number in range(len(rounds)):
        job.say(describe_round(rounds, number, with_difference=False))
    policy.save(folder)
    return Authored(policy, folder, path, rounds, replayed=True)


def _after(rounds: int | None) -> int | None:
    return None if rounds is None else rounds + 1


def _other_model(job: Job, cassette: Cassette) -> list[str]:
    return [f"model: {cassette.model!r}, not {job.source.model!r}"] * (job.source.model not in (None, cassette.model))


def _record(request: Request, job: Job, llm: Llm) -> Authored:
    if not request.facts:
        game, spec = request.setup.game, request.setup.spec.with_skills(request.skills).without(request.omitted)
        job.say(f"{game} has no brief, so the model gets a starter brief. `author games {game} --brief` shows it.")
        request = request.model_copy(update={"facts": starter_facts(request.setup, spec)})
    folder = job.out or LOCAL / _name(request)
    path = job.source.cassette or cassette_beside(folder)
    exchange_folder = path.with_name(re.sub(r"(\.cassette)?\.json$", "", path.name) + ".exchange")
    lock = FileLock(path.with_name(f".{path.name}.lock"), timeout=0)
    try:
        with lock, Arena(job.workers) as arena:
            cassette = _open(path, request, job, llm)
            check_destination(folder, cassette.written, job.force)
            studio = Studio(cassette, path, job.source.source(cassette.model, exchange_folder), job.say)
            recipe = () if request.given else first_draft(studio)
            cassette.rounds = Loop(studio, arena, job.budget, recipe).run()
            policy = rebuild(cassette)
            cassette.written = list(dict.fromkeys([*cassette.written, policy.digest]))
            studio.save()
    except Timeout:
        raise InputError(f"Another run is writing {path}. Wait for it, or give another --out.") from None
    # The folder may have been edited during a long run.
    check_destination(folder, cassette.written, job.force)
    policy.save(folder)
    return Authored(policy, folder, path, cassette.rounds, replayed=False)


def _open(path: Path, request: Request, job: Job, llm: Llm) -> Cassette:
    if not path.exists():
        return Cassette(request=request, llm=llm, model=job.source.model_name(), versions=library_versions())
    cassette = Cassette.load(path)
    if not cassette.exchanges and not cassette.rounds:
        path.unlink()
        return _open(path, request, job, llm)
    other_source = [f"llm: {cassette.llm}, not {llm}"] * (cassette.llm != llm)
    if differences := request.differences(cassette.request) + _other_model(job, cassette) + other_source:
        raise InputError(
            f"{path} holds another run, recorded with {'; '.join(differences)}. Give another --out or --cassette."
        )
    job.say(f"Going on from {path}.")
    return cassette
