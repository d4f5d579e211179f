"""Reading job shops in the layouts of JSPLIB, the OR-Library and Taillard."""

import re
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import numpy as np

from ....agents.errors import InputError, suggestion
from ....agents.files import read_text
from .shop import MAX_DURATION, MAX_JOBS, MAX_MACHINES, Shop

_NAME = re.compile(r"[#\s]*instance\s+(\S+)\s*", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?\.?\d[\d.]*")
_TAILLARD = "nb of jobs"


@dataclass(frozen=True)
class _Line:
    place: str
    text: str

    @property
    def words(self) -> list[str]:
        return re.findall(r'[^\s,;"]+', self.text.partition("#")[0])

    @property
    def is_prose(self) -> bool:
        """A title may hold numbers, and a row a slip of the finger."""
        numeric = [bool(_NUMBER.fullmatch(word)) for word in self.words]
        return not numeric[0] or 2 * sum(numeric) < len(numeric)

    def says(self, label: str) -> bool:
        return self.words[0].lower().startswith(label)

    def fault(self, message: str) -> InputError:
        return InputError(f"{self.place}: {message}")

    def numbers(self) -> list[int]:
        for word in self.words:
            if not re.fullmatch(r"[0-9]{1,18}", word):
                raise self.fault(f"{word[:40]!r} is not a whole number of 0 or more, with at most 18 digits.")
        return list(map(int, self.words))

    def row(self, count: int, what: str) -> list[int]:
        if len(numbers := self.numbers()) != count:
            raise self.fault(f"Expected {count} numbers ({what}), but there are {len(numbers)}.")
        return numbers


def read_shop(path: Path, name: str | None = None) -> Shop:
    """`name` picks from a file of several. Those without names are called 1, 2 and so on."""
    lines = [_Line(f"{path}:{number}", text) for number, text in enumerate(read_text(path).split("\n"), 1)]
    sections = _sections(lines)
    if name is None and len(sections) > 1:
        raise InputError(f"{path} holds {len(sections)} instances. Pick one with --instance: {', '.join(sections)}.")
    if name is not None and name.lower() not in sections:
        raise InputError(f"{path} has no instance {name!r}. {suggestion(name, sections)}")
    section = sections[name.lower()] if name else next(iter(sections.values()))
    return _parse(section)


def _sections(lines: list[_Line]) -> dict[str, list[_Line]]:
    named = {index: found[1].lower() for index, line in enumerate(lines) if (found := _NAME.fullmatch(line.text))}
    headers = [index for index, line in enumerate(lines) if _TAILLARD in line.text.lower()]
    if len(named) < len(headers):
        named = {index: str(number) for number, index in enumerate(headers, 1)}
    if len(named) < 2:
        return {next(iter(named.values()), "1"): lines}
    sections = {}
    for (start, name), end in zip(named.items(), [*list(named)[1:], len(lines)], strict=True):
        if name in sections:
            raise lines[start].fault(f"This is the second instance called {name}. Rename one.")
        sections[name] = lines[start:end]
    return sections


def _parse(section: list[_Line]) -> Shop:
    lines = [line for line in section if line.words]
    lines = lines[len(list(takewhile(lambda line: line.is_prose, lines))) :]
    if not lines:
        raise section[0].fault("No line from here on gives the numbers of jobs and machines.")
    header, *body = lines
    taillard = _is_taillard(header, body)
    # Taillard's header goes on with seeds and bounds.
    jobs, machines = header.numbers()[:2] if taillard else header.row(2, "jobs and machines")
    if not (1 <= jobs <= MAX_JOBS and 1 <= machines <= MAX_MACHINES):
        raise header.fault(
            f"A shop has 1 to {MAX_JOBS} jobs and 1 to {MAX_MACHINES} machines, not {jobs} and {machines}."
        )
    if taillard:
        times, rest = _block(header, body, jobs, "times")
        if body[0].says("times") and rest and not rest[0].says("machines"):
            raise rest[0].fault(f"The line `Machines` must follow the {jobs} rows of times.")
        rows, rest = _block(times[-1], rest, jobs, "machines")
        durations = [line.row(machines, "a duration for each machine") for line in times]
        routes = [line.row(machines, "the machines in route order") for line in rows]
    else:
        rows, rest = _block(header, body, jobs, "pairs")
        times, pairs = rows, [line.row(2 * machines, f"{machines} pairs of machine and duration") for line in rows]
        routes, durations = [row[::2] for row in pairs], [row[1::2] for row in pairs]
    if extra := next((line for line in rest if not line.is_prose), None):
        raise extra.fault(f"There are more rows than the {jobs} jobs that were announced.")
    for line, row in zip(times, durations, strict=True):
        if max(row) > MAX_DURATION:
            raise line.fault(f"The duration {max(row):,} is above the limit of {MAX_DURATION:,}.")
    return Shop(_from_zero(rows, routes, lowest=int(taillard)), np.array(durations, np.int64))


def _is_taillard(header: _Line, body: list[_Line]) -> bool:
    """Copies of his files often lack the labels. They still have two rows for each job, of half the usual length."""
    sizes, rows = header.numbers(), [line for line in body if not line.is_prose]
    if len(sizes) < 2 or not rows:
        return False
    return body[0].says("times") or (len(rows) > sizes[0] and len(rows[0].words) == len(rows[-1].words) == sizes[1])


def _block(previous: _Line, lines: list[_Line], jobs: int, label: str) -> tuple[list[_Line], list[_Line]]:
    """A row for each job, perhaps under its label, and the lines after them."""
    if lines and lines[0].says(label):
        previous, *lines = lines
    rows = list(takewhile(lambda line: any(map(_NUMBER.fullmatch, line.words)), lines[:jobs]))
    if len(rows) < jobs:
        place = lines[len(rows)] if len(lines) > len(rows) else [previous, *rows][-1]
        raise place.fault(f"The rows of {label} end here, after {len(rows)} of the {jobs} jobs.")
    return rows, lines[jobs:]


def _from_zero(rows: list[_Line], routes: list[list[int]], lowest: int) -> np.ndarray:
    """Machines count from 0 or from 1, as most routes show. In a tie the layout's custom, `lowest`, holds."""
    count = len(routes[0])
    lowest = max((lowest, 1 - lowest), key=[min(route) for route in routes].count)
    for line, route in zip(rows, routes, strict=True):
        for step, machine in enumerate(route):
            if not lowest <= machine < lowest + count:
                raise line.fault(f"There is no machine {machine}: they run from {lowest} to {lowest + count - 1}.")
            if machine in route[:step]:
                raise line.fault(f"This job visits machine {machine} twice. Each job visits every machine once.")
    return np.array(routes, np.int64) - lowest
