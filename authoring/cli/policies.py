"""`author check` and `author show`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from ...agents.policy.model import Policy
from ...agents.problems import PolicyError
from ...agents.training.written import DIGITS
from ..pipeline.destination import check_destination
from .options import Json, Mods, PolicyName, PolicyOrRun, Variant, Workers, locate, names
from .output import result, say


def check(
    policy: PolicyName,
    play: Annotated[bool, typer.Option("--play", help="Also playtest it, and print the evidence.")] = False,
    episodes: Annotated[int, typer.Option(min=1, help="Games of the playtest.")] = 10,
    variant: Variant = None,
    mod: Mods = None,
    workers: Workers = None,
    as_json: Json = False,
) -> None:
    """Report every problem of a policy, with its file and line."""
    from ...agents.games.registry import Setup
    from ...eval.evidence.playtest import playtest
    from ...eval.samples import dry_run

    try:
        loaded = Policy.load(locate(policy))
        if problems := dry_run(loaded):
            raise PolicyError(problems)
    except PolicyError as error:
        result(
            as_json,
            {"ok": False, "actions": [], "problems": [each.model_dump() for each in error.problems]},
            str(error),
        )
        raise typer.Exit(error.exit_status) from None
    program, setup = loaded.program, Setup.choose(loaded.meta.game, variant, names(mod))
    data: dict[str, Any] = {"ok": True, "actions": program.actions, "problems": []}
    text = f"The policy is valid. Its {len(program.rules)} rules can choose: {', '.join(program.actions)}."
    if play:
        data["report"] = playtest(loaded, setup, episodes, workers)
        text += f"\n\n{data['report']}"
    result(as_json, data, text)


def show(
    policy: PolicyOrRun,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Also write these rules as a policy.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace another policy in DIR.")] = False,
    as_json: Json = False,
) -> None:
    """Print the weighted rules, of a run with their trained weights, and what each predicate means."""
    from ...agents.api import load

    agent = load(locate(policy))
    loaded = agent if isinstance(agent, Policy) else agent.trained_policy()
    if out:
        check_destination(out, [loaded.digest], force)
        loaded.save(out)
        say(f"The policy is in {out}.")
    trained = (loaded.program.weights if isinstance(agent, Policy) else agent.rule_weights()).tolist()
    rules = [
        {"line": rule.line, "weight": rule.weight, "trained_weight": weight, "rule": str(rule)}
        for rule, weight in zip(loaded.program.rules, trained, strict=True)
    ]
    predicates = {each.signature: each.description for each in loaded.program.valuations.values()}
    meanings = [f"{signature}: {text}" if text else signature for signature, text in predicates.items()]
    text = "\n".join([rules_text(loaded, trained), "", *meanings])
    result(as_json, {"rules": rules, "predicates": predicates}, text)


def rules_text(policy: Policy, trained: Sequence[float] = ()) -> str:
    lines = [f"{rule.weight:.3f}  {rule}" for rule in policy.program.rules]
    for number, weight in enumerate(trained):
        if abs(weight - policy.program.weights[number]) > 10**-DIGITS:
            lines[number] += f"  % trained to {weight:.3f}, but held to keep the order"
    return "\n".join(lines)
