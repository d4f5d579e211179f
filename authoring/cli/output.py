"""How commands speak: results on standard output, all else on standard error. Text is never read as markup."""

import json
import re
from collections.abc import Callable
from functools import wraps
from typing import Any

import typer
from rich.console import Console

from ...agents.errors import BlendsmithError

out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Without the characters that would let a policy or a reply steer the terminal."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def say(text: str) -> None:
    err.print(printable(text))


def result(as_json: bool, data: dict[str, Any], text: str) -> None:
    if as_json:
        print(json.dumps(data))
    else:
        out.print(printable(text))


def reporting_errors(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(**options: Any) -> None:
        try:
            command(**options)
        except BrokenPipeError:
            raise
        except (BlendsmithError, OSError) as error:
            say(str(error))
            if options.get("as_json"):
                print(json.dumps({"error": str(error), **getattr(error, "details", {})}))
            raise typer.Exit(getattr(error, "exit_status", 1)) from None

    return run
