"""Reading a model's replies. Stored cassettes are rebuilt through it, so what it accepts must keep its meaning."""

import ast
import re
from contextlib import suppress
from math import isfinite
from textwrap import dedent

from ...agents.files import MAX_BYTES, Record
from ...agents.problems import PolicyError, Problems
from ...agents.rules.syntax import parse_rules
from ...agents.valuations.source import parse_python, written

MAX_NOTES = 2_000
MAX_FENCES = 100
_FENCE_LINE = re.compile(r"^[ \t]*(?:```|~~~)", re.M)
_DEFINITION = re.compile(r"^[ \t]*def \w+\(", re.M)
_LANGUAGES = {"prolog": "prolog", "pl": "prolog", "python": "python", "py": "python"}
_FENCE = re.compile(r"^[ \t]*(```++|~~~++)[ \t]*+([^\s`]*+)[^\n`]*+\n(.*?)^[ \t]*\1[ \t]*$", re.M | re.S)
_CANDIDATE = re.compile(r"^[ \t]*(?:#+[ \t]*\**|\*\*)candidate\b[ \t]*\d*[ \t]*[:.\u2013\u2014-]?(.*)$", re.M | re.I)
_NOTES = re.compile(r"^[ \t]*(?:#+[ \t]*\**|\*\*)notes\b[:*]*", re.M | re.I)
_OPTION = re.compile(r"^[-*` \t]*(base|sweep|tune|pursue)[*`]*:[*` \t]*(.*)$", re.M | re.I)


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


def _markdown(reply: str) -> str:
    """The answer as the prompts ask for it: its code in fences, and no fence around the whole."""
    text = without_thinking(reply)
    if len(text) > MAX_BYTES or len(_FENCE_LINE.findall(text)) > MAX_FENCES:
        raise UnusableReply(
            f"The reply is over the limit of {MAX_BYTES:,} characters or {MAX_FENCES // 2} code blocks."
        )
    first = _FENCE.search(text)
    if first and first[2].lower() in ("", "markdown", "md", "text") and _FENCE_LINE.search(first[3]):
        inside, _, after = text[first.start(3) :].rpartition(first[1])
        return text[: first.start()] + inside + after
    return f"```\n{text}\n```" if not _FENCE_LINE.search(text) and _is_code(text) else text


def _is_code(text: str) -> bool:
    """The copy button of a chat window's code block leaves the fences out."""
    problems = Problems("")
    with suppress(PolicyError):
        if _DEFINITION.search(text):
            return parse_python(dedent(text), problems) is not None
        return ":-" in text and bool(parse_rules(text, problems)) and not problems
    return False


def _prose(text: str) -> str:
    """The text with its code blanked, at the same offsets."""
    return _FENCE.sub(lambda block: " " * len(block[0]), text)


def read_files(reply: str) -> Files:
    return _files(_markdown(reply))


def _files(text: str) -> Files:
    blocks: dict[str, list[str]] = {"prolog": [], "python": []}
    for _, label, code in _FENCE.findall(text):
        guess = "python" if _DEFINITION.search(code) else "prolog" if ":-" in code else None
        if language := _LANGUAGES.get(label.lower(), guess):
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
        Predicate(name=each.name, parameters=written(each.args), description=ast.get_docstring(each) or "")
        for each in functions
        if isinstance(each, ast.FunctionDef) and not each.name.startswith("_")
    ]
    if not found:
        raise UnusableReply("The python block defines no predicate.")
    return found


def read_revision(reply: str) -> Revision:
    text = _markdown(reply)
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
    options = [(key.lower(), value.rstrip("*`. \t")) for key, value in _OPTION.findall(_prose(text))]
    single = dict(options)
    candidate = Candidate(
        title=title or "untitled",
        files=_files(text),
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
