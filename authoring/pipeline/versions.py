"""The versions of a policy that a run has made."""

from dataclasses import dataclass, field

from ...agents.games.spec import Score
from ...agents.policy.model import Policy
from ...eval.figures import summary
from ..llm.cassette import Edit
from ..prompting.drafts import Draft


@dataclass
class Version:
    title: str
    recipe: tuple[Edit, ...]
    draft: Draft
    policy: Policy
    parent: "Version | None" = None
    pursue: bool = False
    is_variation: bool = False
    """It differs from its parent only in numbers."""
    name: str = ""
    scores: list[Score] = field(default_factory=list)
    fresh_scores: list[Score] = field(default_factory=list)
    """Without the heats, whose winner is flattered by its luck."""
    report: str = ""
    brief_report: str = ""

    def __str__(self) -> str:
        played = summary(self.scores) if self.scores else "not played"
        return f"{self.name} | {self.parent.name or '-' if self.parent else '-'} | {self.title} | {played}"

    def with_numbers(self, numbers: dict[str, float]) -> "Version":
        draft = self.draft.with_numbers(numbers)
        title = ", ".join(f"{name} = {value:g}" for name, value in numbers.items())
        policy = Policy(meta=self.policy.meta, rules=draft.rules, valuations=draft.valuations)
        return Version(title, (*self.recipe, Edit(numbers=numbers)), draft, policy, self, is_variation=True)
