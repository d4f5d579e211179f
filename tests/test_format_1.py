"""A policy, its cassette and a run as release 0.1.0 wrote them, and how they then played. Never make them anew."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from blendsmith.agents import Run, load_policy
from blendsmith.agents.play.episodes import RulesActor
from blendsmith.authoring.llm.cassette import Cassette

STORED = Path(__file__).parent / "format_1"
CASSETTE = "policy.cassette.json"


@pytest.fixture(autouse=True)
def copies(author):
    shutil.copytree(STORED, ".", dirs_exist_ok=True)


def stored(name):
    return json.loads((STORED / name).read_text())


def holds(whole, part):
    """A later release may add keys."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    return len(whole) == len(part) and all(map(holds, whole, part)) if isinstance(part, list) else whole == part


def opening_moves(actor, setup):
    env, moves = setup.make(), []
    observation, _ = env.reset(seed=0)
    for chance in np.arange(200) * 0.618 % 1:
        action, note = actor.act({key: array[None] for key, array in observation.items()}, np.array([chance]))
        observation = env.step(action.item())[0]
        moves.append((action.item(), note.item()))
    return moves


def test_nothing_is_lost_in_opening_them():
    run = Run.open("run")
    assert holds(load_policy("policy").meta.model_dump(mode="json"), stored("policy/policy.json"))
    assert holds(Cassette.load(Path(CASSETTE)).model_dump(mode="json"), stored(CASSETTE))
    assert holds(run.meta.model_dump(mode="json"), stored("run/run.json"))
    assert (run.steps, run.best.standing.validation.scores) == (2048, (4, 5, 4, 4))
    assert run.last.optimiser
    assert (run.settings.overrule_cost, run.settings.anneal_entropy, run.settings.advised_rate) == (0, False, 1)


@pytest.mark.parametrize("name", ["policy", "run"])
def test_they_act_as_recorded(name):
    run, recorded = Run.open("run"), stored("recorded.json")[name]
    actor = run.actor() if name == "run" else RulesActor(load_policy("policy"))
    actions, notes = zip(*opening_moves(actor, run.setup), strict=True)
    assert list(actions) == recorded["actions"]
    assert list(notes) == pytest.approx(recorded["notes"], abs=1e-5)


def test_the_cassette_replays_to_the_policy_byte_for_byte(author):
    author("generate", "--env", "freeway", "--llm", "replay", "--cassette", CASSETTE, "--out", "again")
    assert all(Path("again", path.name).read_bytes() == path.read_bytes() for path in (STORED / "policy").iterdir())


def test_the_run_shows_its_trained_weights(author):
    rules = json.loads(author("show", "run", "--json").stdout)["rules"]
    assert [rule["weight"] for rule in rules] == stored("recorded.json")["weights"]


def test_they_are_reported_with_the_rounds_of_the_cassette(author):
    assert author("report", "run", "policy", "--out", "report.html").exit_code == 0
    assert all(text in Path("report.html").read_text() for text in ("noop_rest", "9,471"))


def test_the_run_goes_on_from_its_weights_and_its_optimiser(author):
    meta = stored("run/run.json")
    meta["settings"] |= {"steps": 2048 + 256, "validation_share": 0}
    Path("run/run.json").write_text(json.dumps(meta))
    before = Run.open("run").last
    assert json.loads(author("train", "--resume", "run", "--workers", 1, "--json").stdout)["steps"] == 2048 + 256
    after = Run.open("run").last
    assert 0 < max(np.abs(after.weights[name] - old).max() for name, old in before.weights.items()) < 0.01
    assert after.optimiser.keys() == before.optimiser.keys()
