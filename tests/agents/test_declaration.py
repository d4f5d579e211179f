import json
import subprocess
import sys
import threading
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from support.track import Track, policy, track

from blendsmith.agents import Category, InputError, Setup, Skill, train
from blendsmith.agents.games.spec import COMMON_COLUMNS
from blendsmith.agents.networks.features import ObjectFeatures
from blendsmith.authoring import tune
from blendsmith.eval import evaluate, explain_game, explanation_page, playtest, write_video
from blendsmith.eval.samples import sample_states

LOCK = threading.Lock()
X, DX = map(COMMON_COLUMNS.index, ("x", "dx"))


def seeing(seen):
    return {"see": lambda *_: seen}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"name": "Sea-Quest"}, "name of an Atari game"),
        ({"name": "../up"}, "game name '../up' must consist"),
        ({"env": "CartPoll-v1"}, "Did you mean: `CartPole`"),
        ({"env": "Pendulum-v1"}, "only a Discrete one"),
        ({"env": dict}, "must be a gymnasium.Env, not a dict"),
        ({"actions": ["left"]}, "has 2 actions, but 1 are named"),
        ({"actions": "lr"}, "actions must be a list"),
        ({"actions": ["LEFT", "right"]}, "'LEFT' must consist of lower-case"),
        ({"actions": ["left", "left"]}, "'left' is given 2 times"),
        ({"actions": ["left", "neural"]}, "'neural' already means something else"),
        ({"objects": []}, "objects must be a list with at least one"),
        ({"objects": ["Runner", "Scene"]}, "'Scene' already means"),
        ({"objects": [Category("Runner", "You.")]}, "slots of Runner must be a whole number"),
        ({"objects": [Category("Runner", fields={"vx": ""})]}, "Runner field name 'vx' already means"),
        ({"objects": [Category("Runner", fields=["speed"])]}, "dictionary of names and meanings"),
        ({"objects": [Category("Runner", fields={"speed": ""}), "Flag"]}, "gave Runner no 'speed'"),
        ({"x_range": (1, 0)}, "x_range must be two finite numbers, the lower one first"),
        ({"y_range": (0, np.inf)}, "y_range must be two finite"),
        ({"truths": ["asleep"]}, "'asleep' in truths is not declared"),
        ({"skills": {"running": ["rihgt"]}}, "Did you mean right"),
        ({"skills": {"running": ["left"]}}, "played when no rule fires"),
        ({"skills": {"running": Skill((), (), ("Runner",))}}, "'Runner' in the categories of running"),
        ({"max_steps": 0}, "max_steps is at least 1"),
        ({"brief": Path("nowhere.md")}, "Cannot read nowhere.md"),
        (seeing([1, 2]), "must return a dictionary"),
        (seeing({"Flg": {}}), "Did you mean Flag"),
        (seeing({"Flag": [{}, {}]}), "gave 2 of Flag, which has slots=1"),
        (seeing({"Flag": 3}), "dictionary of fields for each Flag"),
        (seeing({"Flag": {"speed": 1}}), "the field 'speed', which is not declared"),
        (seeing({"Flag": {"x": np.nan}}), "Flag.x must be a finite number, not nan"),
        (seeing({"Flag": {"x": "1"}}), "Flag.x must be a finite number"),
        (seeing({"Scene": {"wind": 1}}), "gave Scene the field 'wind'"),
        ({"see": lambda place, env: env.flog}, r"AttributeError.*flog.*test_declaration.py:\d+"),
        ({"see": lambda *_: LOCK and {}}, "cannot be sent to a worker"),
    ],
    ids=lambda value: "" if isinstance(value, dict) else value[:30],
)
def test_a_mistake_is_refused_with_its_cause_and_the_earlier_game_stays(changes, cause):
    before = track().spec
    with pytest.raises(InputError, match=cause):
        track(**changes)
    assert Setup.choose("track").spec is before


@pytest.mark.parametrize("env", [lambda: Track("rgb_array"), Track("rgb_array")], ids=["function", "instance"])
def test_the_game_is_a_sound_gymnasium_environment(env):
    made = track(env=env).make(pixels=True)
    check_env(made, skip_render_check=True)
    first = made.reset(seed=0)[0]["pixels"]
    second, *_, info = made.step(0)
    assert first[0].any() and (first == first[0]).all()
    assert (second["pixels"][-2] == first[-1]).all() and (second["pixels"][-1] != first[-1]).any()
    assert info["own"] == 1


def test_a_step_on_a_coarse_grid_is_motion():
    env = track(step=100, start=0).make()
    env.reset(seed=0)
    assert env.step(0)[0]["objects"][0, DX] == -100


def test_an_empty_place_in_a_list_keeps_the_others_in_their_slots():
    env = track(objects=["Runner", Category("Flag", 3)], **seeing({"Flag": [None, {"x": 7}]})).make()
    assert env.reset()[0]["objects"][:, :2].tolist() == [[0, 0], [0, 0], [1, 7], [0, 0]]


def test_a_drop_in_lives_is_a_lost_life():
    env = track(scene={"wind": ""}, see=lambda place, _: {"Scene": {"lives": place, "wind": 0.5}}).make()
    lives = env.reset(seed=0)[0]["scene"][2]
    observation, *_, info = env.step(0)
    assert (observation["scene"].tolist(), info["life_lost"]) == ([0, 1, lives - 1, 0.5], True)
    assert not env.step(1)[4]["life_lost"]


def test_scores_keep_their_fractions_and_a_game_without_an_end_is_cut_off():
    track()
    good, bad = (evaluate(policy(rules), episodes=8, workers=1) for rules in (policy().rules, "left(X)."))
    assert good.scores == pytest.approx([0.51 - 0.01 * game.steps for game in good.episodes])
    assert (max(game.steps for game in bad.episodes), min(bad.scores)) == (30, pytest.approx(-0.3))
    assert repr(good).startswith(f"<Evaluation: {good.mean:.3g} (95%")


def test_every_environment_that_played_is_closed(monkeypatch):
    track()
    closed = []
    monkeypatch.setattr(Track, "close", lambda env: closed.append(env))
    evaluate(policy(), episodes=3, workers=1)
    assert len(set(closed)) == 3


def test_a_registered_environment_keeps_its_own_time_limit():
    setup = track(env="MountainCar-v0", actions=["left", "idle", "right"], max_steps=None, **seeing({}))
    assert evaluate(policy("idle(X)."), setup, episodes=1).scores == [-200]


def test_networks_see_the_same_whatever_the_units():
    def features(**units):
        setup = track(**units)
        return ObjectFeatures(setup.spec)(sample_states(setup))

    np.testing.assert_allclose(features(step=0.001, start=0), features(step=500, start=-7000), atol=1e-4)


def test_explanations_have_the_same_gradients_whatever_the_units():
    def per_place(step):
        track(step=step, start=0)
        return step * explain_game(policy(), seed=1, steps=1).reasons[0].fields[:, X]

    assert per_place(1).any()
    np.testing.assert_allclose(per_place(0.001), per_place(500), rtol=1e-3)


def test_declaring_a_name_again_replaces_the_game_for_its_policies():
    track()
    assert policy().program.actions == ["left", "right"]
    track(actions=["right", "left"])
    assert policy().program.actions == ["right", "left"]


def test_a_playtest_tells_how_games_ended_and_what_was_paid():
    track()
    report = playtest(policy("left(X)."), episodes=8, workers=1)
    assert all(text in report for text in ("ended with a reward of 0.5", "reached the time limit", "\n-0."))
    assert "death" not in report.lower()


def test_a_report_shows_scores_that_are_small(author):
    track()
    policy().save(Path("both"))
    done = author("report", "both", "--episodes", 4, "--workers", 1, "--out", "report.html", "--json")
    (row,) = json.loads(done.stdout)["scores"]
    assert f"<b>{row['score']:.3g}</b>" in Path("report.html").read_text(encoding="utf-8")


def test_the_benchmark_says_that_it_needs_atari(author):
    track()
    policy().save(Path("both"))
    done = author("bench", "both")
    assert (done.exit_code, "plays a declared game" in done.stderr) == (2, True)


def test_tuning_mends_a_constant():
    track(step=1, start=0)
    tuned = tune(policy(shift=2), max_steps=5_000, workers=1)
    assert tuned.changes["SHIFT"][1] < 2


def test_a_game_without_frames_is_explained_on_a_drawing(tmp_path):
    track()
    found = explain_game(policy("left(X)."), seed=1, steps=3)
    write_video(found, tmp_path / "why.gif")
    assert len(set(found.footage.frames)) == len(found.footage) > 1
    assert found.footage.in_play.all() and "Runner" in explanation_page(found, "Track")


def test_pixels_are_refused_before_a_run_is_written_if_the_game_does_not_render(tmp_path):
    track()
    with pytest.raises(InputError, match="track has no pixels"):
        train(policy(), tmp_path / "run", neural="pixels")
    assert not (tmp_path / "run").exists()


def test_a_preset_wins_over_the_defaults_of_a_declared_game(monkeypatch):
    track()
    monkeypatch.setattr("blendsmith.agents.training.train.train", lambda policy, folder, settings, *_, **__: settings)
    settings = train(policy(), "run", preset="paper", steps=9)
    assert (settings.reward, settings.neural, settings.steps) == ("sign", "objects", 9)


def test_a_registered_environment_renders_when_pixels_are_wanted(monkeypatch):
    monkeypatch.setattr(Track, "metadata", {"render_modes": ["rgb_array"]})
    monkeypatch.setitem(gym.registry, "Track-v0", gym.envs.registration.EnvSpec("Track-v0", Track))
    assert track(env="Track-v0").make(pixels=True).reset(seed=0)[0]["pixels"].any()


def test_what_a_script_without_a_main_guard_defines_reaches_the_workers(tmp_path):
    source = (Path(__file__).parents[1] / "support/track.py").read_text()
    ending = """
from blendsmith.eval import evaluate
gym.register("Track-v0", "__main__:Track")
track(env="Track-v0")
print([evaluate(policy(), episodes=4, workers=workers).scores for workers in (1, 2)])
"""
    (tmp_path / "script.py").write_text(source + ending)
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.stderr == ""
    here, in_workers = json.loads(done.stdout)
    assert here == in_workers
