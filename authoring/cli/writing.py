"""`author generate`, `author refine` and `author tune`."""

from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...agents.policy.model import Policy
from ..llm.choice import DEFAULT_MODEL, DEFAULT_TIMEOUT, Llm, ModelOptions
from ..pipeline.budget import DEFAULT_ROUNDS, Budget
from .options import Json, Mods, PolicyName, Ray, Variant, Workers, count, locate, names
from .output import result, say
from .policies import rules_text

if TYPE_CHECKING:
    from ..pipeline.jobs import Authored
    from ..pipeline.request import Job

_MODEL, _BUDGET = {"rich_help_panel": "Model"}, {"rich_help_panel": "Budget"}


def _option(text: str, panel: dict[str, str], **settings: Any) -> Any:
    return typer.Option(help=text, **panel, **settings)


Out = Annotated[Path, typer.Option(help="The folder to write the policy to.")]
Hints = Annotated[list[str] | None, typer.Option("--hint", metavar="TEXT", help="Advice for the model.")]
Brief = Annotated[Path | None, typer.Option(help="Your own facts, one on each line; see `author games GAME --brief`.")]
Force = Annotated[bool, typer.Option("--force", help="Replace a different or edited policy in the folder.")]
Source = Annotated[Llm, _option("Where the replies come from.", _MODEL)]
Model = Annotated[str | None, _option("The model's name.", _MODEL, show_default=DEFAULT_MODEL)]
BaseUrl = Annotated[str | None, _option("Of any server with Chat Completions.", _MODEL)]
CassetteFile = Annotated[Path | None, _option("To replay or record.", _MODEL, show_default="OUT.cassette.json")]
Timeout = Annotated[float, _option("Seconds to wait for one reply.", _MODEL, min=0.001)]
Rounds = Annotated[int | None, _option("Of playtest and revision.", _BUDGET, min=0, show_default=str(DEFAULT_ROUNDS))]
MaxSteps = Annotated[int, _option("Emulator steps.", _BUDGET, parser=count, metavar="N")]
MaxTokens = Annotated[int | None, _option("Start no round that would pass it.", _BUDGET, parser=count, metavar="N")]
MaxMinutes = Annotated[float, _option("Start no round that would pass it.", _BUDGET, min=0, show_default=False)]


def generate(
    env: Annotated[str, typer.Option(metavar="GAME", help="See `author games`.")],
    omit: Annotated[list[str] | None, typer.Option(metavar="SKILL", help="Hide a skill from the model.")] = None,
    out: Annotated[Path | None, typer.Option(help="The policy's folder.", show_default="generated/NAME")] = None,
    hint: Hints = None,
    brief: Brief = None,
    variant: Variant = None,
    mod: Mods = None,
    llm: Source = Llm.AUTO,
    model: Model = None,
    base_url: BaseUrl = None,
    cassette: CassetteFile = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    rounds: Rounds = None,
    max_steps: MaxSteps = Budget.steps,
    max_tokens: MaxTokens = None,
    max_minutes: MaxMinutes = inf,
    workers: Workers = None,
    ray: Ray = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Have a model write a policy, watch it play, and revise it."""
    job = _job(**locals())
    from ..pipeline import jobs

    _print(jobs.generate(env, names(omit), job), as_json)


def refine(
    policy: PolicyName,
    out: Out,
    hint: Hints = None,
    brief: Brief = None,
    variant: Variant = None,
    mod: Mods = None,
    llm: Source = Llm.AUTO,
    model: Model = None,
    base_url: BaseUrl = None,
    cassette: CassetteFile = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    rounds: Rounds = None,
    max_steps: MaxSteps = Budget.steps,
    max_tokens: MaxTokens = None,
    max_minutes: MaxMinutes = inf,
    workers: Workers = None,
    ray: Ray = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Have a model watch an existing policy play, and revise it."""
    job = _job(**locals())
    from ..pipeline import jobs

    _print(jobs.refine(Policy.load(locate(policy)), job), as_json)


def tune(
    policy: PolicyName,
    out: Out,
    max_steps: MaxSteps = 1_000_000,
    variant: Variant = None,
    mod: Mods = None,
    workers: Workers = None,
    ray: Ray = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Improve a policy's constants and weights by sweeps and CMA-ES, without a model."""
    from ...agents.games.registry import Setup
    from ...eval.figures import summary
    from ..pipeline.destination import check_destination
    from ..tuning import search

    given = Policy.load(locate(policy))
    check_destination(out, [], force)
    tuned = search.tune(given, Setup.choose(given.meta.game, variant, names(mod)), max_steps, ray or workers, say)
    tuned.policy.save(out)
    lines = [f"{name}: {old:g} -> {new:g}" for name, (old, new) in tuned.changes.items()]
    lines = [*lines, f"From {summary(tuned.scores_before)} to {summary(tuned.scores_after)}."] if lines else []
    data = {"out": str(out), **{key: value for key, value in vars(tuned).items() if key != "policy"}}
    result(as_json, data, "\n".join([*(lines or ["No change measured better."]), f"Wrote {out}."]))


def _job(**flags: Any) -> "Job":
    from ..pipeline.request import Job

    tokens = inf if flags["max_tokens"] is None else flags["max_tokens"]
    return Job(
        hints=flags["hint"] or (),
        mods=names(flags["mod"]),
        source=ModelOptions(*(flags[name] for name in ("llm", "model", "base_url", "cassette", "timeout"))),
        budget=Budget(flags["rounds"], flags["max_steps"], tokens, flags["max_minutes"]),
        workers=flags["ray"] or flags["workers"],
        say=say,
        **{name: flags[name] for name in ("out", "variant", "brief", "force")},
    )


def _print(authored: "Authored", as_json: bool) -> None:
    data = {
        "out": str(authored.folder),
        "cassette": str(authored.cassette),
        "replayed": authored.replayed,
        "rounds": [
            each.model_dump(include={"best", "scores", "tried", "difference", "cost"}) for each in authored.rounds
        ],
    }
    result(as_json, data, f"{rules_text(authored.policy)}\n\nThe policy is in {authored.folder}.")
