"""The first draft: predicates, then rules, then valuation functions."""

from ..llm.cassette import Edit
from ..prompting.drafts import Draft
from ..prompting.replies import UnusableReply, read_files, read_predicates, required, without_thinking
from ..prompting.validation import static_problems
from .studio import Studio


def _accept(problems: list[str]) -> None:
    if problems:
        raise UnusableReply(*problems)


def first_draft(studio: Studio) -> tuple[Edit, ...]:
    """The recipe of a valid policy."""

    def read_plan(_: int, reply: str) -> tuple[str, str]:
        predicates = read_predicates(reply)
        stubs = "\n".join(predicate.stub for predicate in predicates)
        _accept(static_problems(Draft(rules=f"{studio.meta.spec.actions[0]}(X).", valuations=stubs), studio.meta))
        return without_thinking(reply), stubs

    plan, stubs = studio.consult("predicates", read_plan)

    def read_rules(number: int, reply: str) -> tuple[Edit, Draft]:
        files = read_files(reply)
        _accept(static_problems(Draft(rules=required(files.rules, "prolog"), valuations=stubs), studio.meta))
        return Edit(exchange=number), Draft().with_files(files)

    rules_edit, draft = studio.consult("rules", read_rules, predicates_reply=plan)

    def read_valuations(number: int, reply: str) -> Edit:
        files = read_files(reply)
        required(files.valuations, "python")
        _accept(studio.problems(draft.with_files(files)))
        return Edit(exchange=number)

    return rules_edit, studio.consult("valuations", read_valuations, predicates_reply=plan, rules=draft.rules)
