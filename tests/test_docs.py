"""The commands and examples of the README and the manual, carried out on small budgets.

Each block starts in a new folder, except in the tutorial, where it goes on from the last.
"""

import json
import re
import shlex
import sys
from glob import glob
from pathlib import Path

import pytest
import typer
from support import corridor
from support.manual import PAGES, ROOT, blocks, read_blocks

from blendsmith.agents import Settings, train
from blendsmith.agents.games import registry
from blendsmith.agents.games.atari import env as atari
from blendsmith.authoring import ModelOptions
from blendsmith.authoring.cli import app
from blendsmith.authoring.llm.source import Reply
from blendsmith.authoring.optimize.benchmark.__main__ import main as benchmark

ELSEWHERE = {"environments.md", "python.md"}
"""These run at full size: the first below, and the second from the wheel in test_install.py."""
WITH_A_KEY = {"authoring.md"}
ONLY_PARSED = r"author (bench|experiment) |author .* --ray |torchrun |python -m \S+\.benchmark "
"""They measure for minutes or hours, or need a cluster."""
NOT_OURS = r"make (setup|test|lint)|python3\S* -m venv |source |pip install |git clone |cd |ray start |tensorboard "
"""Setting up, and other programs. Any line that is in neither list must be an `author` command that works."""

SMALL_FLAGS = {"episodes": 1, "steps": 8, "max_steps": 5_000, "budget": 12, "games": 1}
SMALL_TRAINING = {"steps": 16, "num_envs": 2, "num_steps": 8, "update_epochs": 1, "num_minibatches": 1}
SHORT_GAME, WHOLE_GAME = 300, atari.MAX_FRAMES
"""In frames."""


class AnyGame:
    """A model whose policy fits every game."""

    VALUATIONS = 'def begun(scene: Scene):\n    "The game has begun."\n    return scene.step >= 0\n'

    def answer(self, prompt):
        text = corridor.candidate("walk", "left(X) :- begun(X).\n", self.VALUATIONS)
        return Reply(text=text, model="script", obtained="scripted", prompt_tokens=100, reply_tokens=10)


@pytest.fixture
def small(corridor, monkeypatch, tmp_path):
    """One core, short games, a few steps of training, and a scripted model in place of a server."""
    monkeypatch.chdir(tmp_path)
    for module in ("play.arena", "training.team"):
        monkeypatch.setattr(f"blendsmith.agents.{module}.cores", lambda: 1)
    monkeypatch.setattr(atari, "MAX_FRAMES", SHORT_GAME)
    choose = Settings.choose
    monkeypatch.setattr(Settings, "choose", lambda **given: choose(**given | SMALL_TRAINING))
    monkeypatch.setattr("blendsmith.authoring.llm.openai_source.OpenAISource", lambda *_: AnyGame())


def supply(text):
    """What a block takes the reader to have already: whatever it names, and does not write itself."""
    for name in set(shlex.split(text, comments=True)) - set(re.findall(r"--out (\S+)", text)):
        if name in ("my-policy", "mine", "yours") and not Path(name).exists():
            corridor.policy().save(Path(name))
        elif name == "runs/mine":
            train("donkeykong-omit-jumping", name, neural="objects", workers=1)
        elif name == "jobshop1.txt":
            Path(name).write_text("instance la01\n2 3\n0 5 1 2 2 7\n2 3 0 4 1 12\n")


def command_lines(text):
    """Without comments, and with `make demo` spelled out."""
    recipe = re.findall(r"\$\(BIN\)/(author .*)", (ROOT / "Makefile").read_text().replace("$(DEMO)", "demo"))
    lines = [re.sub(r"(^|\s+)#.*", "", line) for line in text.replace("\\\n", "").splitlines()]
    return [each for line in lines if line for each in (recipe if line == "make demo" else [line])]


def parse(line):
    """The context of the command that the line comes down to. A flag or value that it does not take is an error."""
    ours = re.search(r"(author|benchmark) [^>]*", line)
    assert ours, f"This is in none of the lists above: {line}"
    program, *words = shlex.split(ours[0].removesuffix("…"))
    (benchmarks := typer.Typer()).command()(benchmark)
    command = typer.main.get_command(app if program == "author" else benchmarks)
    while hasattr(command, "commands"):
        command = command.commands[words.pop(0)]
    return command.make_context(program, [name for word in words for name in sorted(glob(word)) or [word]])  # noqa: PTH207


def carry_out(line, capsys):
    context, status = parse(line), 0
    flags = context.params
    flags |= {name: value for name, value in SMALL_FLAGS.items() if name in flags and not flags.get("resume")}
    if "rounds" in flags and "--llm replay" not in line:
        flags["rounds"] = 0
    capsys.readouterr()
    with pytest.MonkeyPatch.context() as patch:
        for name, value in re.findall(r"^(\w+)=(\S+) ", line):
            patch.setenv(name, value)
        if flags.get("death"):
            patch.setattr(atari, "MAX_FRAMES", WHOLE_GAME)
        try:
            context.command.invoke(context)
        except typer.Exit as stop:
            status = stop.exit_code
    printed = capsys.readouterr()
    assert status == (3 if "--llm manual" in line else 0), f"{line}\n{printed.err}"
    if " > " in line:
        Path(line.rpartition(" > ")[2]).write_text(printed.out, "utf-8")


@pytest.mark.parametrize("page", sorted(PAGES.keys() - ELSEWHERE))
def test_a_pages_commands_and_examples_run(page, small, tmp_path_factory, monkeypatch, capsys):
    if page in WITH_A_KEY:
        monkeypatch.setenv("OPENAI_API_KEY", "scripted")
    for block in read_blocks(page):
        if page != "tutorial.md":
            monkeypatch.chdir(tmp_path_factory.mktemp("block"))
        if block.file:
            with Path(block.file).open("a", encoding="utf-8") as file:
                file.write(block.text)
        elif block.language == "python":
            exec(re.sub(r"budget=[\d_]+", f"budget={SMALL_FLAGS['budget']}", block.text), {"__name__": "__main__"})
        elif block.language == "sh":
            supply(block.text)
            for line in command_lines(block.text):
                if re.match(ONLY_PARSED, line):
                    parse(line)
                elif not re.match(NOT_OURS, line):
                    carry_out(line, capsys)


def test_the_policy_in_the_manual_is_valid_and_crosses_the_road(author, tmp_path):
    for name, language in {"policy.json": "json", "rules.pl": "prolog", "valuations.py": "python"}.items():
        (tmp_path / name).write_text(blocks("policies.md", language)[0])
    assert json.loads(author("check", tmp_path, "--json").stdout)["actions"] == ["noop", "up"]
    assert json.loads(author("eval", tmp_path, "--episodes", "1", "--json").stdout)["mean"] > 15


def test_the_page_on_other_environments_runs_and_training_learns_there(author, monkeypatch, tmp_path, capsys):
    declaring, writing, valuations, training = blocks("environments.md", "python")
    (rules,), (meta,), (commands,) = (blocks("environments.md", kind) for kind in ("prolog", "json", "sh"))
    Path("cartpole.py").write_text(declaring)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:9/v1")
    monkeypatch.setattr("blendsmith.agents.play.arena.cores", lambda: 1)
    script = corridor.Script()
    monkeypatch.setattr(ModelOptions, "source", lambda *_: script)
    better = corridor.candidate("spin", valuations=valuations.replace("pole.angle", "pole.angle + pole.spin"))
    functions = corridor.blocks(valuations=valuations)
    script.replies = [functions, corridor.blocks(rules), functions, better]

    exec(writing, {})
    assert "ended with a reward of 1" in script.prompts[-1]
    assert "pole.spin" in Path("balance/valuations.py").read_text()

    for name, text in {"policy.json": meta, "rules.pl": rules, "valuations.py": valuations}.items():
        Path("balance", name).write_text(text)
    exec(training, {})
    alone, trained = map(float, capsys.readouterr().out.splitlines()[:2])
    assert trained > 3 * alone

    del sys.modules["cartpole"]
    registry._declared.clear()
    (_, setting), *lines = map(shlex.split, commands.splitlines())
    monkeypatch.setenv(*setting.split("="))
    assert [author(*line[1:]).exit_code for line in lines] == [0] * len(lines)


def test_links_lead_to_files():
    pages = PAGES.values()
    links = [(page, link) for page in pages for link in re.findall(r"\]\(([\w./-]+)[#)]", page.read_text("utf-8"))]
    assert links
    assert [link for page, link in links if not (page.parent / link).exists()] == []
