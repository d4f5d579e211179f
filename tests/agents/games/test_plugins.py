import json
import sys
from pathlib import Path

import pytest

from blendsmith.agents.games.plugins import VARIABLE

DECLARING = "from support.track import track\nopen('ran', 'a').write('x')\ntrack()\n"


@pytest.fixture
def play(author, monkeypatch, tmp_path):
    """Evaluates a stored policy for `track`, beside a module of that name which declares the game."""
    monkeypatch.syspath_prepend(tmp_path)
    Path("track.py").write_text(DECLARING)
    Path("policy").mkdir()
    for name, text in {"policy.json": '{"format_version": 1, "game": "track"}', "rules.pl": "left(X)."}.items():
        Path("policy", name).write_text(text)
    Path("policy/valuations.py").touch()
    yield lambda: author("eval", "policy", "--episodes", 1, "--json")
    sys.modules.pop("track", None)


def test_a_policy_never_has_its_game_imported_and_the_message_says_how_to(play):
    done = play()
    assert (done.exit_code, Path("ran").exists()) == (2, False)
    assert f"set {VARIABLE} to the .py file" in done.stderr


@pytest.mark.parametrize("source", ["track.py", "track"])
def test_the_file_or_module_that_the_user_names_is_run_once(play, monkeypatch, source):
    monkeypatch.setenv(VARIABLE, source)
    assert "mean" in json.loads(play().stdout)
    assert Path("ran").read_text() == "x"


def test_an_installed_entry_point_declares_its_games(play):
    (package := Path("games-1.0.dist-info")).mkdir()
    (package / "METADATA").write_text("Name: games\nVersion: 1.0\n")
    (package / "entry_points.txt").write_text("[blendsmith.games]\nany = track\n")
    assert play().exit_code == 0


@pytest.mark.parametrize(
    ("source", "cause"), [("gone.py", "No such file"), ("gone", "No module named"), ("bad.py", "bad.py:2)")]
)
def test_a_source_that_fails_is_named_with_the_cause(play, monkeypatch, source, cause):
    Path("bad.py").write_text("\n1 / 0")
    monkeypatch.setenv(VARIABLE, source)
    done = play()
    assert done.exit_code == 2
    assert f"Cannot load {source}" in done.stderr and cause in done.stderr
