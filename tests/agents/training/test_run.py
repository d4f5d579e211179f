import json
from pathlib import Path

import numpy as np
import pytest

from blendsmith.agents.errors import BlendsmithError, InputError
from blendsmith.agents.games.registry import Setup
from blendsmith.agents.policy.model import Policy, PolicyMeta
from blendsmith.agents.training.checkpoint import Checkpoint, Standing
from blendsmith.agents.training.claim import claimed
from blendsmith.agents.training.keeper import Keeper
from blendsmith.agents.training.outcome import Outcome
from blendsmith.agents.training.run import LAST_FILE, RULE_WEIGHTS, Run, RunMeta
from blendsmith.agents.training.settings import Settings
from blendsmith.agents.training.validation import Trial
from blendsmith.agents.training.written import with_weights

RULES = "% A list of priorities.\n0.5 up(X).\n0.5 down(X).  % Rarely.\nlogic(X).\n"
POLICY = Policy(meta=PolicyMeta(format_version=1, game="freeway"), rules=RULES, valuations="")


@pytest.fixture
def run(tmp_path):
    setup = Setup.choose("freeway")
    meta = RunMeta(format_version=1, setup=setup, settings=Settings(), policy_digest=POLICY.digest, versions={})
    Run(tmp_path, meta, POLICY).create(Checkpoint(Standing(), {RULE_WEIGHTS: np.float32([0.25, 0.5, 0.9])}))
    return Run.open(tmp_path)


@pytest.mark.parametrize("version", [1, 2])
def test_a_run_on_pixels_of_an_older_format_goes_on_unadvised_untaught_and_from_every_state(run, version):
    stored = run.meta.model_dump(mode="json", exclude={"settings": {"advise_pixels", "teaching_steps", "quiet_share"}})
    (run.folder / "run.json").write_text(json.dumps(stored | {"format_version": version}))
    settings = Run.open(run.folder).settings
    assert (settings.pixels, settings.advised, settings.teaching(0, 0), settings.quiet_share) == (True, False, 0, 1)


def test_trained_weights_are_written_back_and_all_other_text_stays(run, tmp_path):
    run.trained_policy().save(tmp_path / "trained")
    assert Policy.load(tmp_path / "trained").rules == RULES.replace("0.5 up", "0.25 up").replace("logic", "0.9 logic")
    assert with_weights(POLICY, POLICY.program.weights.astype(np.float32), 0.1) == POLICY


@pytest.mark.parametrize(("trained", "written"), [([0.49, 0.52, 1], [0.49, 0.49, 1]), ([0.4, 0.6, 1], [0.4, 0.6, 1])])
def test_written_weights_reorder_rules_only_where_the_agent_does(trained, written):
    assert with_weights(POLICY, np.array(trained), margin=0.1).program.weights.tolist() == written


def test_show_tells_a_trained_weight_that_the_written_policy_holds_back(run, author):
    Checkpoint(Standing(), {RULE_WEIGHTS: np.float32([0.42, 0.5, 0.9])}).save(run.folder / LAST_FILE)
    assert author("show", run.folder).stdout.splitlines()[:3] == [
        "0.420  up(X).",
        "0.420  down(X).  % trained to 0.500, but held to keep the order",
        "0.900  logic(X).",
    ]
    down = json.loads(author("show", run.folder, "--json").stdout)["rules"][1]
    assert (down["weight"], down["trained_weight"]) == (0.42, 0.5)


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        (LAST_FILE, lambda data: data[:-5], "truncated"),
        (LAST_FILE, lambda data: data[:-1] + b"\x01", "damaged"),
        ("run.json", lambda data: data[:-9], "cut off"),
        ("run.json", lambda data: json.dumps(json.loads(data) | {"format_version": 9}).encode(), "Upgrade"),
        ("policy/rules.pl", lambda data: data + b"left(X).\n", "has been edited"),
    ],
)
def test_a_spoilt_run_is_a_clear_error(run, name, spoil, message):
    path = run.folder / name
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(InputError, match=message):
        Run.open(run.folder).actor()


@pytest.mark.parametrize(
    ("name", "message"), [(".", "already holds a run"), ("policy", "not empty"), ("run.json", "is a file")]
)
def test_a_new_run_overwrites_nothing(run, name, message):
    with pytest.raises(InputError, match=message), claimed(run.folder / Path(name), new=True):
        pass


def test_weights_that_are_not_finite_are_never_saved(run):
    with pytest.raises(BlendsmithError, match="no longer a finite number"):
        Keeper(run, run.last).save(Checkpoint(Standing(steps=5), {"weight": np.float32([np.nan])}))
    assert Run.open(run.folder).steps == 0


@pytest.mark.parametrize(
    ("candidates", "winner"),
    [
        ([(50, 60), (90, 100)], 0),
        ([(0, 400)], 0),
        ([(200, 220), (150, 160)], 1),
        ([(200, 220), (300, 310), (0, 10)], 2),
    ],
)
def test_the_best_checkpoint_must_clearly_beat_the_rules(run, candidates, winner):
    rules_alone = Outcome(scores=(90, 110))
    for steps, outcome in enumerate([rules_alone, *(Outcome(scores=scores) for scores in candidates)]):
        standing = Standing(steps=steps, validation=outcome, rules_alone=rules_alone)
        Keeper(Run.open(run.folder), run.last).consider(Checkpoint(standing, run.last.weights if steps else {}))
    assert Run.open(run.folder).best.standing.steps == winner


def test_scoring_sooner_by_spending_lives_does_not_beat_games_that_were_cut_short():
    reckless, careful = Outcome(scores=(150, 150), lives_lost=8), Outcome(scores=(100, 100), lives_lost=2)
    assert reckless.clearly_beats(careful)
    assert not reckless.clearly_beats(careful.model_copy(update={"cut_short": 2}))


@pytest.mark.parametrize("steps", [10_000, 300_000, 4_000_000])
def test_the_first_and_last_validation_take_at_most_twice_their_share_of_the_run(steps):
    trial = Trial.plan(Settings(steps=steps))
    assert 0.08 * steps < 2 * trial.games * trial.horizon <= 0.16 * steps
    assert Trial.plan(Settings(steps=steps, validation_share=0)) is None
