"""What a source of replies is."""

from typing import Protocol

from ...agents.files import Record


class Reply(Record):
    text: str
    """Exactly as it arrived."""
    model: str
    obtained: str
    """How, in words. It never holds a key."""
    prompt_tokens: int
    reply_tokens: int
    tokens_estimated: bool = False
    cut_off: bool = False
    """The model reached its limit of tokens."""


class Source(Protocol):
    def answer(self, prompt: str) -> Reply:
        """The reply to one self-contained prompt."""
        ...


def estimate_tokens(text: str) -> int:
    return -(-len(text) // 4)
