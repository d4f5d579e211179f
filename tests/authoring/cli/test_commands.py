import json
import subprocess
import sys
from pathlib import Path

import pytest
from ale_py import ALEInterface, roms
from support.corridor import DUCK, SEEK, policy

from blendsmith.agents.games.atari.catalogue import CURATED
from blendsmith.agents.policy.model import Policy, PolicyMeta


@pytest.mark.parametrize("arguments", [["--help"], ["games"], ["games", "kangaroo"]])
def test_light_commands_import_no_heavy_library(arguments):
    script = "import sys; from blendsmith.authoring.cli import app; app(standalone_mode=False); print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-P", "-c", script, *arguments], capture_output=True, check=True)
    assert b"typer" in imported.stdout.split()
    assert not {b"torch", b"openai", b"numba", b"cv2"} & set(imported.stdout.split())


def test_games_lists_each_game_with_its_objects(author):
    games = {game["name"]: game["objects"] for game in json.loads(author("games", "--json").stdout)["games"]}
    assert list(games)[: len(CURATED)] == list(CURATED) and games["pong"] == ["Player", "Ball", "Enemy"]
    assert "Monkey" in games["kangaroo"]


@pytest.mark.parametrize(
    ("arguments", "near"),
    [
        ("games kangro", "kangaroo"),
        ("generate --env kangaroo --omit punch", "punching"),
        ("eval seaquest --mod disable_enemy", "disable_enemies"),
        ("eval seaquest --variant papr", "paper"),
        ("show seaqest", "seaquest"),
    ],
)
def test_an_unknown_name_is_bad_input_and_the_near_ones_are_listed(author, arguments, near):
    done = author(*arguments.split(), "--json")
    assert done.exit_code == 2
    assert f"Did you mean {near}" in json.loads(done.stdout)["error"]


def test_check_gives_the_actions_or_every_problem_with_its_place(author, corridor):
    policy().save(Path("mine"))
    assert json.loads(author("check", "mine", "--json").stdout) == {
        "ok": True,
        "actions": ["left", "right"],
        "problems": [],
    }
    Path("mine/rules.pl").write_text(SEEK + "lfet(X).\n")
    Path("mine/valuations.py").write_text(policy().valuations.replace("coin.x", "coin.z"))
    done = author("check", "mine", "--json")
    assert done.exit_code == 2
    assert [(each["file"], each["line"]) for each in json.loads(done.stdout)["problems"]] == [
        ("rules.pl", 3),
        ("valuations.py", 7),
    ]


def test_check_play_prints_the_evidence(author, corridor):
    policy().save(Path("mine"))
    assert "hit by Rock" in author("check", "mine", "--play", "--workers", 1).stdout


def test_show_prints_weights_and_keeps_a_policys_text_as_text(author, corridor):
    given = policy(DUCK + SEEK)
    given.model_copy(update={"valuations": given.valuations.replace("It is near.", r"[red]:bug:\x1b[2J")}).save(
        Path("mine")
    )
    shown = author("show", "mine").stdout
    assert "0.900  down(X) :- close(P, R)." in shown
    assert "[red]:bug:\ufffd[2J" in shown


def test_a_folder_under_generated_wins_over_the_shipped_policy(author, corridor):
    assert "Using the shipped policy seaquest" in author("show", "seaquest").stderr
    policy().save(Path("generated/seaquest"))
    done = author("show", "seaquest")
    assert ("Using generated/seaquest" in done.stderr, "coin_left" in done.stdout) == (True, True)


def test_eval_gives_game_i_the_seed_plus_i(author, corridor):
    policy().save(Path("mine"))

    def episodes(seed, count):
        done = author("eval", "mine", "--seed", seed, "--episodes", count, "--workers", 1, "--json")
        return json.loads(done.stdout)["episodes"]

    assert [each["seed"] for each in episodes(5, 3)] == [5, 6, 7]
    assert episodes(5, 3)[2:] == episodes(7, 1)


@pytest.mark.parametrize("game", CURATED)
def test_a_trace_gives_its_score_on_a_bare_emulator(author, game):
    rules = {"freeway": "up(X).", "seaquest": "downfire(X)."}.get(game, "rightfire(X).")
    Policy(meta=PolicyMeta(format_version=1, game=game), rules=rules, valuations="").save(Path("mine"))
    done = json.loads(author("eval", "mine", "--episodes", 1, "--seed", 3, "--trace", "trace", "--json").stdout)
    trace, ale = json.loads(Path("trace").read_text()), ALEInterface()
    ale.setInt("random_seed", trace["seed"])
    ale.setFloat("repeat_action_probability", 0.25)
    ale.loadROM(str(roms.get_rom_path(trace["rom"])))
    ale.reset_game()
    frames = [0] * trace["noops"] + [action for action in trace["actions"] for _ in range(4)]
    assert sum(map(ale.act, frames)) == trace["score"] == done["mean"]
    assert ale.game_over()


def test_a_modified_game_cannot_be_traced(author):
    assert author("eval", "kangaroo", "--variant", "paper", "--trace", "trace").exit_code == 2


def test_bench_compares_each_work_with_its_yardstick(author, monkeypatch):
    monkeypatch.setattr("blendsmith.eval.bench.suite._BARE_SECONDS", 0.01)
    flags = "--random-rules 6 --num-envs 1 --num-steps 4 --num-minibatches 1 --rollouts 1 --episodes 1 --json"
    rows = json.loads(author("bench", "seaquest", *flags.split()).stdout)["comparisons"]
    assert [row["yardstick"] for row in rows[:4]] == ["Stable-Baselines3", "the whole", *["bare emulators"] * 2]
    assert all(row["ratio"] == row["ours"] / row["theirs"] > 0 for row in rows)
