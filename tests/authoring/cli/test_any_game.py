"""A game without a brief or an adapter of its own, through the commands."""

import json
from pathlib import Path

import pytest
from support.corridor import Script, blocks

from blendsmith.agents import load_policy
from blendsmith.agents.training.run import Run
from blendsmith.authoring.llm.choice import ModelOptions

RIGHT_OF = '''def right_of(player: Player, ball: Ball):
    """The ball is well to the right."""
    return ball.x + ball.dx > player.x + 6


def left_of(player: Player, ball: Ball):
    """The ball is well to the left."""
    return ball.x + ball.dx < player.x - 6
'''
RULES = "right(X) :- right_of(P, B).\nleft(X) :- left_of(P, B).\n"
DRAFT = [blocks(valuations=RIGHT_OF), blocks(RULES), blocks(valuations=RIGHT_OF)]
GENERATE = ["generate", "--env", "ALE/Breakout-v5", "--rounds", 0, "--workers", 1, "--out", "policy"]
SMALL = ["--steps", 32, "--neural", "objects", "--num-envs", 1, "--num-steps", 32, "--device", "cpu"]


@pytest.fixture
def script(monkeypatch):
    source = Script()
    source.replies = [*DRAFT]
    monkeypatch.setattr(ModelOptions, "source", lambda *_: source)
    monkeypatch.setattr("blendsmith.eval.evidence.probes.STEPS", 600)
    return source


def mean(author, *arguments):
    return json.loads(author("eval", *arguments, "--episodes", 1, "--workers", 1, "--json").stdout)["mean"]


def test_it_is_generated_replayed_played_trained_and_explained(author, script):
    assert author(*GENERATE, "--llm", "manual").exit_code == 0
    assert author("games", "breakout", "--brief").stdout in script.prompts[0]
    assert json.loads(author(*GENERATE, "--json").stdout)["replayed"]
    assert mean(author, "policy") > 2 * mean(author, "breakout", "--random")
    assert author("train", "policy", "--out", "run", *SMALL).exit_code == 0
    assert author("explain", "run", "--steps", 8, "--out", "why.html").exit_code == 0
    assert "right_of" in Path("why.html").read_text(encoding="utf-8")


def test_a_skill_from_the_users_brief_stays_hidden_once_the_brief_is_gone(author, script):
    brief = Path("my brief.md")
    brief.write_text("Keep the ball up.\n[serving] actions: *fire\n[serving] objects: Block\n[serving] Fire serves.\n")
    script.replies.insert(1, blocks("fire(X).\n"))
    assert author(*GENERATE, "--llm", "manual", "--brief", brief, "--omit", "serving").exit_code == 0
    assert not any(word in script.prompts[0] for word in ("fire", "Fire", "Block", "serv"))
    assert "It could not be used" in script.prompts[2]
    brief.unlink()

    hidden = load_policy("policy").program.spec.hidden
    assert len(hidden) == 10 and {"fire", "upleftfire", "Block"} <= hidden
    assert author("train", "policy", "--out", "run", *SMALL).exit_code == 0
    assert Run.open(Path("run")).policy.program.spec.hidden == hidden
    assert author("refine", "policy", "--rounds", 0, "--llm", "manual", "--out", "again").exit_code == 0
    assert load_policy("again").program.spec.hidden == hidden


def test_omitting_a_skill_that_nothing_defines_says_how_to_define_it(author):
    done = author("generate", "--env", "pong", "--omit", "serving")
    assert done.exit_code == 2 and "[serving] actions:" in done.stderr
