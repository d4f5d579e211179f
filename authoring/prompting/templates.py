"""Rendering the prompts."""

from dataclasses import dataclass
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from .briefs import PROMPTS


@dataclass(frozen=True)
class Limits:
    """What a model is told to keep to."""

    rules: int = 50
    lines: int = 300
    function_lines: int = 15
    width: int = 120
    candidates: int = 3
    entrants: int = 8
    patience: int = 3


LIMITS = Limits()

_ENVIRONMENT = Environment(
    loader=FileSystemLoader(PROMPTS),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_ENVIRONMENT.filters["numbered"] = lambda text: "\n".join(
    f"{number:>3}  {line}".rstrip() for number, line in enumerate(text.splitlines(), 1)
)


def render(template: str, **values: Any) -> str:
    return _ENVIRONMENT.get_template(f"{template}.j2").render(limits=LIMITS, **values)
