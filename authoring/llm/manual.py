"""Replies that a person carries from a chat window."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from ...agents.errors import BlendsmithError
from ...agents.files import read_text, write_atomically
from .source import Reply, estimate_tokens


class WaitingForReply(BlendsmithError):
    exit_status = 3

    def __init__(self, prompt_file: Path, reply_file: Path) -> None:
        super().__init__(
            f"Waiting for a reply. Paste this file into a new chat:\n  {prompt_file}\n"
            f"Save the whole answer, as Markdown, in:\n  {reply_file}\nThen run the same command again."
        )
        self.details = {"prompt_file": str(prompt_file), "reply_file": str(reply_file)}


@dataclass(frozen=True)
class ManualSource:
    folder: Path
    model: str

    def answer(self, prompt: str) -> Reply:
        # The names come from the prompt, so a reply is never taken for another prompt's.
        name = hashlib.sha256(prompt.encode()).hexdigest()[:8]
        prompt_file, reply_file = self.folder / f"prompt-{name}.md", self.folder / f"reply-{name}.md"
        if not reply_file.exists() or not (text := read_text(reply_file)).strip():
            write_atomically(prompt_file, prompt)
            raise WaitingForReply(prompt_file, reply_file)
        return Reply(
            # Copying from a browser can turn spaces into no-break ones, which no repair by the model would cure.
            text=text.replace("\N{NO-BREAK SPACE}", " "),
            model=self.model,
            obtained="model-written, through manual exchange",
            prompt_tokens=estimate_tokens(prompt),
            reply_tokens=estimate_tokens(text),
            tokens_estimated=True,
        )
