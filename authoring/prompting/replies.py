"""Reading a model's replies. Stored cassettes are rebuilt through it, so what it accepts must keep its meaning."""

import ast
import re
from math import isfinite
from textwrap import dedent

from ...agents.files import Record
from ...agents.problems import Problems
from ...agents.valuations.module import parse_python

MAX_NOTES = 2_000
_FENCE = re.compile(r"^[ \t]*(```+|~~~+)[ \t]*([^\s`]*)[^\n`]*\n(.*?)^[ \t]*\1[ \t]*$", re.M | re.S)
_CANDIDATE = re.compile(r"^[ \t]*(?:#+[ \t]*\**|\*\*)candidate\b[ \t]*\d*[ \t]*[:.\u2013\u2014-]?(.*)$", re.M | re.I)
_NOTES = re.compile(r"^[ \t]*(?:#+[ \t]*\**|\*\*)notes\b[:*]*", re.M | re.I)
_OPTION = re.compile(r"^[-*` \t]*(base|sweep|tune|pursue)[*`]*:[*` \t]*(.*?)[*`. \t]*$", re.M | re.I)


class UnusableReply(Exception):
    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = list(problems)


class Predicate(Record):
    name: str
    parameters: str
    description: str

    @property
    def stub(self) -> str:
        return f"def {self.name}({self.parameters}):\n    {self.description!r}\n    return True\n"


class Files(Record):
    rules: str | None = None
    valuations: str | None = None


class Candidate(Record):
    title: str
    files: Files
    base: str | None = None
    sweeps: dict[str, tuple[float, ...]] = {}  # noqa: RUF012
    tune: tuple[str, ...] = ()
    pursue: bool = False


class Revision(Record):
    candidates: list[Candidate]
    notes: str


def without_thinking(reply: str) -> str:
    return "\n".join(line.rstrip() for line in reply.rpartition("</think>")[2].splitlines()).strip("\n")


def _prose(text: str) -> str:
    """The text with its code blanked, at the same offsets."""
    return _FENCE.sub(lambda block: " " * len(block[0]), text)


def read_files(reply: str) -> Files:
    blocks: dict[str, list[str]] = {"prolog": [], "python": []}
    for _, label, code in _FENCE.findall(without_thinking(reply)):
        language = {"pl": "prolog", "py": "python"}.get(label.lower(), label.lower())
        if language not in blocks:
            language = "python" if re.search(r"^\s*def \w+\(", code, re.M) else "prolog" if ":-" in code else ""
        if language:
            blocks[language].append(dedent(code).strip("\n") + "\n")
    if repeated := [language for language, found in blocks.items() if len(found) > 1]:
        raise UnusableReply(
            f"There are several {repeated[0]} code blocks where one is expected. Give only the final one."
        )
    return Files(rules=next(iter(blocks["prolog"]), None), valuations=next(iter(blocks["python"]), None))


def required(code: str | None, language: str) -> str:
    if code is None:
        raise UnusableReply(f"There is no code block that opens with ```{language} and closes with ```.")
    return code


def parse_block(code: str) -> ast.Module:
    problems = Problems("the python block")
    if (tree := parse_python(code, problems)) is None:
        raise UnusableReply(*map(str, problems))
    return tree


def read_predicates(reply: str) -> list[Predicate]:
    functions = parse_block(required(read_files(reply).valuations, "python")).body
    found = [
        Predicate(name=each.name, parameters=ast.unparse(each.args), description=ast.get_docstring(each) or "")
        for each in functions
        if isinstance(each, ast.FunctionDef) and not each.name.startswith("_")
    ]
    if not found:
        raise UnusableReply("The python block defines no predicate.")
    return found


def read_revision(reply: str) -> Revision:
    text = without_thinking(reply)
    prose = _prose(text)
    headings = list(_CANDIDATE.finditer(prose))
    notes = _NOTES.search(prose, headings[-1].end() if headings else 0)
    # A reply without headings is one candidate.
    starts = [heading.end() for heading in headings] or [0]
    ends = [*(heading.start() for heading in headings[1:]), notes.start() if notes else len(text)]
    titles = [heading[1].strip(" *")[:100] for heading in headings] or [""]
    candidates = [_candidate(title, text[start:end]) for title, start, end in zip(titles, starts, ends, strict=True)]
    return Revision(candidates=candidates, notes=text[notes.end() :].strip()[:MAX_NOTES] if notes else "")


def _candidate(title: str, text: str) -> Candidate:
    options = [(key.lower(), value) for key, value in _OPTION.findall(_prose(text))]
    single = dict(options)
    candidate = Candidate(
        title=title or "untitled",
        files=read_files(text),
        base=single.get("base"),
        sweeps=dict(_sweep(value) for key, value in options if key == "sweep"),
        tune=tuple(dict.fromkeys(re.findall(r"\w+", single.get("tune", "")))),
        pursue=single.get("pursue", "").lower().startswith(("yes", "true")),
    )
    if candidate.files == Files() and not (candidate.sweeps or candidate.tune):
        raise UnusableReply(f"The candidate {candidate.title!r} has no prolog or python code block, and no sweep.")
    return candidate


def _sweep(text: str) -> tuple[str, tuple[float, ...]]:
    name, _, listed = text.partition("=")
    try:
        if all(map(isfinite, values := tuple(float(value) for value in listed.split(",")))):
            return name.strip(), values
    except ValueError:
        pass
    raise UnusableReply(f"Cannot read `Sweep: {text}`. Write `Sweep: NAME = 8, 12, 16`, with nothing after it.")
