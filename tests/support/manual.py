"""The fenced blocks of the README and the manual."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


class Block(NamedTuple):
    file: str
    """The file that it belongs in, if the text before it ends with one."""
    language: str
    text: str


def read_blocks(page):
    pattern = r"(?:`([\w/]+\.\w+)`:?\n\n)?^```(\w*)\n(.*?)^```"
    return [Block(*found) for found in re.findall(pattern, PAGES[page].read_text("utf-8"), re.DOTALL | re.MULTILINE)]


def blocks(page, language):
    return [block.text for block in read_blocks(page) if block.language == language]
