"""Each command that opens a spoilt file names the cause."""

import re
import shutil
from pathlib import Path

import pytest

ON_RUN = ["show run", "eval run", "explain run --out a.html", "report run --out a.html", "train --resume run"]
ON_POLICY = [
    *(f"{command} policy" for command in ("check", "show", "eval")),
    *(f"{command} policy --out new" for command in ("train", "tune", "refine", "optimize rules")),
    *(f"{command} policy --out a.html" for command in ("explain", "report")),
]
ON_CASSETTE = [
    *(f"generate --env freeway --out policy --llm {llm}" for llm in ("replay", "manual")),
    "refine policy --out new --cassette policy.cassette.json",
    "report policy --out a.html",
]


def newer(data):
    return re.sub(rb'("format_version": ?"?)\d', rb"\g<1>9", data)


def for_kangaroo(data):
    return data.replace(b"freeway", b"kangaroo")


SPOILT = {
    "truncated checkpoint": ("run/*.safetensors", lambda data: data[:-99], ON_RUN, "is truncated"),
    "newer checkpoint": ("run/*.safetensors", newer, ON_RUN, "checkpoint has format 9, newer"),
    "newer run": ("run/run.json", newer, ON_RUN, "run has format 9, newer"),
    "newer policy": ("**/policy.json", newer, ON_POLICY + ON_RUN, "policy has format 9, newer"),
    "newer cassette": ("*.cassette.json", newer, ON_CASSETTE, "cassette has format 9, newer"),
    "another game": ("**/policy.json", for_kangaroo, ON_POLICY + ON_RUN, "policy's game, kangaroo"),
    "run of another game": ("run/run.json", for_kangaroo, ON_RUN, "is for freeway, so it cannot play kangaroo"),
    "cassette of another game": ("*.cassette.json", for_kangaroo, ON_CASSETTE[:3], "game: 'kangaroo', not 'freeway'"),
}


@pytest.mark.parametrize("case", SPOILT)
def test_every_command_names_the_cause_and_writes_nothing(author, case):
    pattern, spoil, commands, message = SPOILT[case]
    shutil.copytree(Path(__file__).parents[2] / "format_1", ".", dirs_exist_ok=True)
    for path in Path().glob(pattern):
        path.write_bytes(spoil(path.read_bytes()))
    for command in commands:
        done = author(*command.split())
        assert (done.exit_code, message in done.output) == (2, True), (command, done.output)
    assert not any(Path(name).exists() for name in ("new", "a.html"))
