"""Rebuilding a policy from a cassette's replies. It needs no model, no template and no emulator."""

import hashlib
import json
from collections.abc import Iterable

from ...agents.errors import InputError
from ...agents.policy.model import FORMAT_VERSION, Policy, PolicyMeta
from ..llm.cassette import Cassette, Edit
from ..prompting.drafts import Draft
from ..prompting.replies import UnusableReply, read_files, read_revision
from ..prompting.validation import as_policy


def cook(cassette: Cassette, recipe: Iterable[Edit]) -> Draft:
    draft = cassette.request.given or Draft()
    for edit in recipe:
        if edit.exchange is None:
            draft = draft.with_numbers(edit.numbers or {})
            continue
        reply = cassette.exchanges[edit.exchange].reply.text
        draft = draft.with_files(
            read_files(reply) if edit.candidate is None else read_revision(reply).candidates[edit.candidate].files
        )
    return draft


def rebuild(cassette: Cassette, rounds: int | None = None) -> Policy:
    """The best policy after that many rounds, or after all."""
    recorded = len(cassette.rounds) - 1
    if recorded < 0:
        raise InputError("The cassette ends before its first valid policy. Resume it with the source that began it.")
    if rounds is not None and rounds > recorded:
        raise InputError(f"The cassette was recorded with rounds: {recorded}, not {rounds}.")
    round_, request = cassette.rounds[recorded if rounds is None else rounds], cassette.request
    altered = InputError("The cassette's replies do not give the policy that it recorded. It has been altered.")
    try:
        conversation = [(cassette.exchanges[at].prompt, cassette.exchanges[at].reply.text) for at in round_.exchanges]
        draft = cook(cassette, round_.recipe)
    except (IndexError, SyntaxError, UnusableReply):
        raise altered from None
    meta = PolicyMeta(
        format_version=FORMAT_VERSION,
        game=request.setup.game,
        omitted=request.omitted,
        skills=request.skills,
        hints=request.hints,
        model=cassette.model,
        cassette_digest=hashlib.sha256(json.dumps(conversation).encode()).hexdigest(),
        tokens=round_.cost.tokens,
        versions=cassette.versions,
    )
    if (policy := as_policy(draft, meta)).digest != round_.digest:
        raise altered
    return policy
