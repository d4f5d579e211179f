"""The action rules of several policies in one list, and the policy that any subset of them makes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import takewhile

from ....agents.errors import InputError
from ....agents.policy.model import FORMAT_VERSION, Policy, PolicyMeta
from ....agents.rules.analysis import BLENDING, target_of
from ....agents.rules.syntax import Rule
from ...prompting.drafts import Draft
from ...prompting.replies import Files
from .names import reachable, without_clashes

MAX_RULES = 200


@dataclass(frozen=True)
class Member:
    """Two are equal when they read the same."""

    text: str
    rule: Rule = field(compare=False)
    target: str | None = field(compare=False)
    comment: str = field(compare=False)
    owners: set[int] = field(compare=False)
    """The policies that hold it."""


class Pool:
    def __init__(self, policies: Sequence[Policy]) -> None:
        games = list(dict.fromkeys(policy.meta.game for policy in policies))
        if len(games) != 1:
            raise InputError(f"Give policies for one game, not for {' and '.join(games) or 'none'}.")
        # Briefs may give one name to different skills, and then neither is omitted by all.
        first, *others = ([(name, each.meta.skills.get(name)) for name in each.meta.omitted] for each in policies)
        omitted = [name for name, parts in first if all((name, parts) in other for other in others)]
        skills = {name: parts for name, parts in policies[0].meta.skills.items() if name in omitted}
        self.meta = PolicyMeta(format_version=FORMAT_VERSION, game=games[0], omitted=tuple(omitted), skills=skills)
        self.sources = len(policies)
        self.choices: list[Member] = []
        """The action rules."""
        self._blending: list[Member] = []
        self._derived: dict[str, list[Member]] = {}
        self._uses: dict[str, set[str]] = defaultdict(set)
        self._valuations = ""
        for owner, policy in enumerate(without_clashes(policies)):
            self._add(_members(policy, owner))
            self._valuations += policy.valuations + "\n"

    @property
    def names(self) -> list[str]:
        """Of the choices: the head, with a number where several share it."""
        heads = [choice.rule.head.predicate for choice in self.choices]
        return [
            head if heads.count(head) == 1 else f"{head}#{heads[: index + 1].count(head)}"
            for index, head in enumerate(heads)
        ]

    def predicates(self, members: Iterable[Member]) -> set[str]:
        """All that those rules use, through derived predicates too."""
        return reachable((atom.predicate for member in members for atom in member.rule.atoms), self._uses)

    def policy(self, subset: Iterable[int]) -> Policy:
        """Those choices, then the blending rules, with only the definitions that they need."""
        chosen = [self.choices[index] for index in subset]
        needed = self.predicates(chosen + self._blending)
        derived = [member for name, members in self._derived.items() if name in needed for member in members]
        blocks = (
            "".join(f"{each.comment}{each.text}\n" for each in part) for part in (derived, chosen, self._blending)
        )
        draft = Draft().with_files(Files(rules="\n".join(filter(None, blocks)), valuations=self._valuations))
        return Policy(meta=self.meta, rules=draft.rules, valuations=draft.valuations)

    def _add(self, members: list[Member]) -> None:
        actions = [member for member in members if member.target not in (None, *BLENDING)]
        if len(actions) > MAX_RULES or len(merged := _interleave(self.choices, actions)) > MAX_RULES:
            raise InputError(f"The policies have more than {MAX_RULES} different action rules. Give fewer.")
        self.choices = merged
        # They take no part when rules play alone, so play cannot choose between them.
        self._blending = self._blending or [member for member in members if member.target in BLENDING]
        for member in [each for each in members if not each.target and each.rule.head.predicate not in self._derived]:
            self._derived.setdefault(member.rule.head.predicate, []).append(member)
            self._uses[member.rule.head.predicate] |= {atom.predicate for atom in member.rule.atoms}


def _members(policy: Policy, owner: int) -> list[Member]:
    lines, members = policy.rules.split("\n"), []
    for rule in policy.program.rules:
        text = str(rule) if rule.written_weight is None else f"{rule.weight:.15g} {rule}"
        above = takewhile(lambda line: line.lstrip().startswith("%"), reversed(lines[: rule.line - 1]))
        comment = "".join(f"{line.strip()}\n" for line in reversed(list(above)))
        members.append(Member(text, rule, target_of(rule, policy.meta.spec), comment, {owner}))
    return members


def _interleave(old: list[Member], new: list[Member]) -> list[Member]:
    """Shared rules stand once. Both lists keep their order, because it breaks ties."""
    merged = []
    for kind, old_start, old_end, start, end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        merged += old[old_start:old_end]
        if kind == "equal":
            for kept, same in zip(old[old_start:old_end], new[start:end], strict=True):
                kept.owners.update(same.owners)
        else:
            merged += new[start:end]
    return merged
