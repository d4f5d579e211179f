"""Errors whose message is meant for the user."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice

_MAX_KNOWN, _MAX_LENGTH = 300, 100
"""A file can hold any number of names, of any length, and comparing them is slow."""
_TYPOGRAPHIC = re.compile("[\u00a0\u2000-\u2060\u2212\u3000\ufeff]")


class BlendsmithError(Exception):
    """The work failed."""

    exit_status = 1


class InputError(BlendsmithError):
    """The request or one of its files is wrong."""

    exit_status = 2


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence with the known names that are near `name`, or with all of them when none is."""
    by_lower = {option.lower(): option for option in islice(known, _MAX_KNOWN) if len(option) <= _MAX_LENGTH}
    if near := get_close_matches(name[:_MAX_LENGTH].lower(), by_lower, n=3):
        return f"Did you mean {' or '.join(by_lower[option] for option in near)}?"
    return f"Choose from: {', '.join(by_lower.values())}." if by_lower else "There are none."


def look_alike(faulty: str) -> str:
    """A sentence on a space, quote or dash that a word processor put in, if the text has one. It hardly shows."""
    found = _TYPOGRAPHIC.search(faulty)
    return f" Replace the {unicodedata.name(found[0]).lower()} with a plain character." if found else ""


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    return InputError(f"Unknown {kind} {name!r}. {suggestion(name, known)}")
