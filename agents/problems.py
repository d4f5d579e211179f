"""Faults in a policy, each with its place."""

from collections.abc import Iterable

from .errors import InputError
from .files import Record

META_FILE = "policy.json"
RULES_FILE = "rules.pl"
VALUATIONS_FILE = "valuations.py"
MAX_PROBLEMS = 500


class Problem(Record):
    file: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


class PolicyError(InputError):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = sorted(dict.fromkeys(problems), key=lambda problem: (problem.file, problem.line))
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(["The policy is not valid:", *(f"  {problem}" for problem in self.problems)])


class Problems(list[Problem]):
    """Collects the problems of one file, so that all are reported at once. Too many end the reading."""

    def __init__(self, file: str) -> None:
        super().__init__()
        self.file = file

    def add(self, line: int, message: str) -> None:
        self.append(Problem(file=self.file, line=line, message=message))
        if len(self) >= MAX_PROBLEMS:
            raise PolicyError(
                [*self, Problem(file=self.file, line=line, message="Reading stopped here. Fix these first.")]
            )
