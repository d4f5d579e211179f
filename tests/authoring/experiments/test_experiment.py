import json
import signal
from pathlib import Path

import pytest

from blendsmith.agents import Run, Settings, load_policy
from blendsmith.agents.training.signals import Stopped
from blendsmith.authoring.experiments.laboratory import Finding, Laboratory, Measurement
from blendsmith.authoring.experiments.plans import OMITTED, PLANS, Arm, Test
from blendsmith.authoring.experiments.table import markdown

PAPER = Test("paper variant")
TINY = Arm("kangaroo", "blend", {"neural": "objects", "steps": 256, "seed": 0, "num_envs": 2, "num_steps": 32})


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_every_plan_is_valid_and_a_name_means_one_agent():
    arms = {}
    for arm, test in (each for plan in PLANS.values() for each in plan):
        assert arms.setdefault(arm.name, arm) == arm
        assert Settings.choose(**arm.settings).seed == arm.settings.get("seed", 0)
        assert test.setup(arm.game).game in OMITTED


def test_a_stopped_experiment_goes_on_and_a_finished_one_does_nothing_again(tmp_path):
    def interrupt(progress):
        if progress.steps == 128:
            signal.raise_signal(signal.SIGTERM)

    with pytest.raises(Stopped):
        Laboratory(tmp_path, episodes=1, workers=1, progress=interrupt).find(TINY, PAPER)
    stopped = Run.open(tmp_path / TINY.name)
    assert (stopped.steps, stopped.finished, bool(stopped.last.optimiser)) == (128, False, True)

    said = []
    laboratory = Laboratory(tmp_path, episodes=1, workers=1, say=said.append)
    finding, written = laboratory.find(TINY, PAPER), files(tmp_path)
    assert (finding.steps, len(finding.measurement.scores)) == (256, 1)
    assert 0 < finding.measurement.omitted_action_share < finding.measurement.neural_share < 0.5
    assert Run.open(tmp_path / TINY.name).last.optimiser == {}
    assert (laboratory.find(TINY, PAPER), files(tmp_path), len(said)) == (finding, written, 2)


def test_the_rules_score_as_in_eval_and_other_games_never_replace_their_score(author):
    command = ("experiment", "blend", "--out", "lab", "--only", "kangaroo-rules", "--workers", 1, "--episodes")
    (finding,) = json.loads(author(*command, 1, "--json").stdout)["findings"]
    alone = author("eval", "kangaroo-omit-punching", "--variant", "paper", "--episodes", 1, "--json")
    assert (finding["scores"], finding["omitted_action_share"]) == ([json.loads(alone.stdout)["mean"]], 0)
    before, done = files(Path("lab")), author(*command, 2)
    assert (done.exit_code, "holds other games" in done.output, files(Path("lab"))) == (2, True, before)


def test_a_draft_is_the_policy_that_a_replay_without_rounds_writes(author):
    author("generate", "--env", "donkeykong", "--omit", "jumping", "--llm", "replay", "--rounds", 0, "--out", "draft")
    arm, test = PLANS["draft"][0]
    played = Laboratory(Path("lab"), episodes=1, workers=1).find(arm, test).measurement
    assert played.agent == load_policy("draft").digest != load_policy("donkeykong-omit-jumping").digest


@pytest.mark.parametrize(
    ("arguments", "message"), [(["blend", "--only", "pong*"], "seaquest-blend-1"), (["robust"], "mean robustness")]
)
def test_a_wrong_name_is_answered_with_the_right_ones(author, arguments, message):
    done = author("experiment", *arguments, "--out", "lab")
    assert (done.exit_code, message in done.output, Path("lab").exists()) == (2, True, False)


def test_the_table_averages_seeds_and_marks_a_checkpoint_that_validation_passed_over():
    def finding(seed, scores):
        setup = load_policy("kangaroo").on(None)
        played = Measurement(agent="", setup=setup, scores=scores, neural_share=seed / 2, omitted_action_share=0.1)
        return Finding(Arm("kangaroo", "blend", {"seed": seed}), PAPER, played, 4_000_000, passed_over=seed == 1)

    *_, first, second, mean, _, note = markdown([finding(0, (1000, 1000)), finding(1, (3000,))]).splitlines()
    assert first == "| kangaroo | paper variant | blend, seed 0 | 4M | 1,000 (1,000 to 1,000) | 0.00 | 10.0% |"
    assert second == "| kangaroo | paper variant | blend, seed 1 | 4M \\* | 3,000 | 0.50 | 10.0% |"
    assert mean == "| kangaroo | paper variant | blend, mean |  | 2,000 | 0.25 | 10.0% |"
    assert note.startswith("\\* The last checkpoint")
