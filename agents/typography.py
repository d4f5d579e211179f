"""Undoing what chat windows and word processors do to code."""

from collections.abc import Callable
from contextlib import suppress

SPACES = str.maketrans(dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u200a\u202f\u3000", " "))
INVISIBLE = "\u200b\u200e\u200f\u2060\ufeff"
MARKS = str.maketrans("\u2018\u2019\u201c\u201d\u201e\u2011\u2013\u2014\u2212", '\'\'"""----')
"""Quotes and dashes."""


def retyped(text: str, parse: Callable[[str], object]) -> str:
    """With plain spaces, then also plain marks, if only that makes it parse. Text that parses keeps every character."""
    if text.isascii():
        return text
    spaced = text.translate(SPACES | str.maketrans("", "", INVISIBLE))
    for attempt in (text, spaced, spaced.translate(MARKS)):
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            parse(attempt)
            return attempt
    return spaced
