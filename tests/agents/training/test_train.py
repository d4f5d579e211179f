import os
import shutil
import signal
from multiprocessing import active_children

import numpy as np
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from blendsmith.agents.errors import BlendsmithError, InputError
from blendsmith.agents.games.registry import Setup
from blendsmith.agents.games.vector import WorkerError
from blendsmith.agents.policy.model import Policy, PolicyMeta
from blendsmith.agents.training.metrics import read_metrics
from blendsmith.agents.training.run import LAST_FILE, Run
from blendsmith.agents.training.settings import Settings
from blendsmith.agents.training.stopwatch import PARTS
from blendsmith.agents.training.train import resume, train

RULES = "up(X).\nneural(X) :- ahead(P, C).\nlogic(X) :- not ahead(P, C).\n"
VALUATIONS = "def ahead(p: Chicken, c: Car):\n    return p.x < 80 and 0 < p.y - c.y < 20 and abs(p.x - c.x) < 30\n"
POLICY = Policy(meta=PolicyMeta(format_version=1, game="freeway"), rules=RULES, valuations=VALUATIONS)
SMALL = {"neural": "objects", "steps": 128, "num_envs": 1, "num_steps": 32, "num_minibatches": 2, "seed": 100}


def small_run(folder, policy=POLICY, workers=1, reward=None, progress=None, **changes):
    settings = Settings(**SMALL | changes)
    return train(policy, folder, settings, reward=reward, device="cpu", workers=workers, progress=progress)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return small_run(tmp_path_factory.mktemp("run"), num_envs=4, steps=384, neural="pixels", update_epochs=1)


def test_a_run_folder_holds_all_that_made_it(finished):
    run = Run.open(finished.folder)
    assert (run.policy, run.setup, run.steps, run.settings.seed) == (POLICY, Setup.choose("freeway"), 384, 100)
    assert {"torch", "ale-py", "blendsmith"} <= run.meta.versions.keys()
    assert (finished.steps, finished.fraction, finished.stopped_by, tuple(finished.parts)) == (384, 1, None, PARTS)


def test_metrics_count_every_action_and_reach_tensorboard(finished):
    rows = read_metrics(finished.folder)
    assert [row["steps"] for row in rows] == [128, 256, 384]
    for row in rows:
        uses = {name: count for name, count in row.items() if name.startswith("actions/")}
        assert (len(uses), sum(uses.values())) == (18, 128)
    events = EventAccumulator(str(finished.folder)).Reload().Scalars("neural_share")
    assert [event.value for event in events] == pytest.approx([row["neural_share"] for row in rows])


def test_the_same_seed_gives_the_same_run_whatever_the_number_of_workers(finished, tmp_path):
    settings = Run.open(finished.folder).settings
    again = train(POLICY, tmp_path / "again", settings, device="cpu", workers=2)
    other = train(POLICY, tmp_path / "other", settings.model_copy(update={"seed": 101}), device="cpu", workers=1)
    assert again.weights_digest == finished.weights_digest != other.weights_digest


def test_many_games_are_trained_in_two_groups(tmp_path):
    seen = []
    settings = Settings(neural="objects", num_envs=32, num_steps=2, steps=64, seed=100, num_minibatches=1)
    result = train(
        POLICY, tmp_path, settings, device="cpu", workers=1, progress=lambda _: seen.append(len(active_children()))
    )
    assert (result.steps, seen[0] - len(active_children())) == (64, 2)


def test_resuming_a_finished_run_changes_nothing(finished):
    rows = read_metrics(finished.folder)
    assert resume(finished.folder, device="cpu", workers=1).weights_digest == finished.weights_digest
    assert read_metrics(finished.folder) == rows


def test_a_run_without_its_checkpoint_is_not_silently_begun_again(finished, tmp_path):
    shutil.copytree(finished.folder, tmp_path / "run", ignore=shutil.ignore_patterns(LAST_FILE))
    with pytest.raises(InputError, match="is missing"):
        resume(tmp_path / "run")
    assert read_metrics(tmp_path / "run") == read_metrics(finished.folder)


def test_a_resumed_run_goes_on_with_its_optimiser_and_schedule(tmp_path):
    stopped = small_run(tmp_path, progress=lambda now: now.steps == 64 and signal.raise_signal(signal.SIGTERM))
    assert (stopped.steps, stopped.stopped_by) == (64, signal.SIGTERM)
    assert resume(tmp_path, device="cpu").steps == 128
    assert [row["learning_rate"] for row in read_metrics(tmp_path)] == pytest.approx([1e-3, 7.5e-4, 5e-4, 2.5e-4])
    assert Run.open(tmp_path).last.optimiser["network.policy.weight/step"] == 4 * 4 * 2


def test_a_users_reward_function_is_what_is_learned(tmp_path):
    def for_down(step):
        return step.actions == POLICY.program.spec.actions.index("down")

    plain = Policy(meta=POLICY.meta, rules="up(X).", valuations="")
    small_run(tmp_path, plain, reward=for_down, steps=1024, num_steps=128, gamma=0, advice=0, anneal_lr=False)
    first, *_, last = read_metrics(tmp_path)
    assert last["training_reward"] == last["actions/down"] / 128 > first["training_reward"] + 0.3
    assert Run.open(tmp_path).settings.blender == "neural"
    with pytest.raises(InputError, match="for_down"):
        resume(tmp_path)


def test_a_reward_function_that_gives_nonsense_is_named(tmp_path):
    with pytest.raises(InputError, match="must give 1 finite numbers"):
        small_run(tmp_path, reward=lambda step: step.points * np.nan)


def test_training_that_ruins_the_agent_hands_back_the_rules(tmp_path):
    ruinous = {"reward": lambda step: step.actions == 0, "gamma": 0, "advice": 0, "blender": "neural"}
    result = small_run(tmp_path, steps=1024, num_steps=128, validation_share=1, **ruinous)
    first, last = (row["validation_score"] for row in read_metrics(tmp_path) if "validation_score" in row)
    assert (result.best_steps, result.best_score) == (0, first)
    assert first > last
    run = Run.open(tmp_path)
    assert run.trained_policy() == run.actor().policy == POLICY
    assert not run.best.weights


def test_a_loss_that_is_not_finite_stops_the_run_before_it_spoils_a_checkpoint(tmp_path):
    with pytest.raises(BlendsmithError, match="no longer a finite number"):
        small_run(tmp_path, learning_rate=1e30, checkpoint_seconds=0)
    assert Run.open(tmp_path).last.finite
    assert not active_children()


def test_a_dead_worker_stops_the_run_with_its_work_saved(tmp_path):
    others = set(active_children())

    def kill_worker(progress):
        if progress.steps == 64:
            (worker,) = set(active_children()) - others
            os.kill(worker.pid, signal.SIGKILL)

    with pytest.raises(WorkerError, match=r"(?s)died of signal 9.*--resume"):
        small_run(tmp_path, progress=kill_worker)
    assert Run.open(tmp_path).steps == 64


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"device": "tpu"}, "Unknown device"),
        ({"device": "cuda:99"}, "no CUDA device 99"),
        ({"workers": 0}, "At least one worker"),
        ({"setup": Setup.choose("kangaroo")}, "is for freeway"),
    ],
)
def test_a_bad_request_leaves_no_folder(tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        train(POLICY, tmp_path / "run", **options)
    assert not (tmp_path / "run").exists()
