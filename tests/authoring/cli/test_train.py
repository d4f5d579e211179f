import errno
import json
import os
import resource
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from blendsmith.agents.policy.model import Policy, PolicyMeta
from blendsmith.agents.training.checkpoint import digest
from blendsmith.agents.training.metrics import read_metrics
from blendsmith.agents.training.run import Run

AUTHOR = str(Path(sys.executable).with_name("author"))
SMALL = ["--neural", "objects", "--num-envs", "1", "--num-steps", "32", "--seed", "100", "--device", "cpu"]
PATIENCE = 120


@pytest.fixture(autouse=True)
def policy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rules = "up(X).\n0.2 neural(X).\n0.6 logic(X).\n"
    Policy(meta=PolicyMeta(format_version=1, game="freeway"), rules=rules, valuations="").save(Path("policy"))


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.01)


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.fixture
def launch():
    """Starts a command in a process group of its own, as a shell does."""
    started = []

    def start(*command):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(psutil.Popen(command, start_new_session=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        if process.poll() is None:
            for each in [*process.children(recursive=True), process]:
                each.kill()
        process.communicate()


@pytest.fixture
def training(launch):
    """A real process, some updates into a run that would go on for long."""

    def start(config="checkpoint_seconds = 600"):
        Path("settings.toml").write_text(f"validation_share = 0\n{config}")
        process = launch(AUTHOR, "train", "policy", "--out", "run", *SMALL, "--config", "settings.toml", "--json")
        until(lambda: len(read_metrics(Path("run"))) >= 3 or process.poll() is not None)
        assert process.poll() is None, process.stderr.read()
        return process, process.children(recursive=True)

    return start


def assert_resumes(author):
    """With the budget cut down to two more updates."""
    steps, meta = Run.open("run").steps + 64, json.loads(Path("run/run.json").read_text())
    meta["settings"]["steps"] = steps
    Path("run/run.json").write_text(json.dumps(meta))
    assert json.loads(author("train", "--resume", "run", "--device", "cpu", "--json").stdout)["steps"] == steps
    assert [row["steps"] for row in read_metrics(Path("run"))] == list(range(32, steps + 1, 32))


def test_a_run_is_trained_shown_and_scored(author):
    Path("settings.toml").write_text("num-steps = 8\nupdate_epochs = 3\nrule_learning_rate = 0.01\nrigid = true\n")
    flags = ["--steps", "0.1k", "--blender", "both", "--num-minibatches", 2, "--config", "settings.toml"]
    game = ["--variant", "paper", "--mod", "stop_all_cars", "--workers", 1]
    trained = json.loads(author("train", "policy", "--out", "run", *SMALL, *flags, *game, "--json").stdout)
    assert trained["steps"] == 128
    assert {"steps_per_second", "parts", "neural_share"} <= trained.keys()
    run = Run.open("run")
    settings = run.settings
    assert (settings.num_steps, settings.update_epochs, settings.blender, settings.rigid) == (32, 3, "both", True)
    assert (run.setup.variant, run.setup.mods) == ("paper", ("stop_all_cars",))

    weights = [rule["weight"] for rule in json.loads(author("show", "run", "--json").stdout)["rules"]]
    assert weights == pytest.approx(run.last.weights["logic.reasoner.weights"], abs=1e-3)
    assert author("show", "run", "--out", "policy").exit_code == 2
    assert author("show", "run", "--out", "trained").stdout == author("show", "trained").stdout
    scored = json.loads(author("eval", "run", "--episodes", 1, "--seed", 1000, "--json").stdout)
    assert scored["mean"] > 10
    assert 0 <= scored["neural_share"] < 0.5


@pytest.mark.parametrize("agent", ["neural", "logic"])
def test_a_time_budget_ends_the_run(author, agent):
    outcome = author("train", "policy", "--out", "run", *SMALL, "--agent", agent, "--minutes", 1e-6)
    assert "Trained 32 steps" in outcome.stdout
    assert read_metrics(Path("run"))[0]["neural_share"] == (agent == "neural")


@pytest.mark.parametrize("text", ["2e6", "2M", "2_000_000", "2000000"])
def test_steps_can_be_written_in_several_ways(author, monkeypatch, text):
    monkeypatch.setattr("blendsmith.agents.training.train.train", lambda *given, **_: sys.exit(given[2].steps))
    assert author("train", "policy", "--out", "run", "--steps", text).exit_code == 2_000_000


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("policy", "--out RUN"),
        ("policy --out run --steps many", "not a count"),
        ("policy --out run --neural object", "'pixels' or 'objects'"),
        ("policy --out run --mod stop_cars", "Did you mean stop_all_cars"),
        ("policy --out run --config policy/rules.pl", "not valid TOML"),
        ("policy --out run --config absent.toml", "Cannot read absent.toml"),
        ("policy --out run --num-envs 1000000", "Lower num_envs"),
        ("policy --out run --num-steps 10000000000", "Lower num_envs or num_steps"),
        ("policy --out policy", "not empty"),
        ("--resume policy", "not a training run"),
        ("--resume run --steps 5", "Leave out --steps"),
    ],
)
def test_bad_usage_is_explained_and_writes_nothing(author, arguments, message):
    outcome = author("train", *arguments.split())
    assert outcome.exit_code == 2
    assert message in outcome.stderr
    assert sorted(path.name for path in Path().rglob("*")) == ["policy", "policy.json", "rules.pl", "valuations.py"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_to_the_process_group_saves_and_leaves(author, training, number):
    process, children = training()
    os.killpg(process.pid, number)
    out, err = process.communicate(timeout=PATIENCE)
    assert process.returncode == 128 + number
    assert "Traceback" not in err
    assert json.loads(out)["steps"] == Run.open("run").steps >= 96
    until(lambda: not any(map(is_alive, children)))
    assert_resumes(author)


def test_a_folder_has_one_writer_and_a_killed_one_leaves_only_a_run_to_resume(author, training):
    process, children = training("checkpoint_seconds = 0")
    for arguments in (["--resume", "run"], ["policy", "--out", "run"]):
        refused = author("train", *arguments)
        assert refused.exit_code == 2
        assert "Another process is training" in refused.stderr
    shared = {each.path.removesuffix(" (deleted)") for each in process.memory_maps() if "/pym-" in each.path}

    process.kill()
    until(lambda: not any(map(is_alive, [process, *children])))
    assert shared
    assert not any(Path(path).exists() for path in shared)
    assert Run.open("run").steps >= 64
    assert_resumes(author)


def test_a_full_disk_is_a_clear_error_that_keeps_the_last_checkpoint(author, training):
    process, _ = training("checkpoint_seconds = 0")
    process.rlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))
    _, err = process.communicate(timeout=PATIENCE)
    assert process.returncode == 1
    assert f"Cannot write to run: {os.strerror(errno.EFBIG)}" in err
    assert not list(Path("run").glob("*.partial"))
    assert Run.open("run").steps >= 64
    assert_resumes(author)


def test_two_processes_under_torchrun_end_with_equal_weights(launch, monkeypatch):
    Path("script.py").write_text(
        "import os\nfrom pathlib import Path\n"
        "from blendsmith.agents.policy.model import Policy\n"
        "from blendsmith.agents.training.settings import Settings\n"
        "from blendsmith.agents.training.train import train\n"
        "settings = Settings(neural='objects', steps=896, num_envs=2, num_steps=64, seed=100, validation_share=1)\n"
        "result = train(Policy.load(Path('policy')), 'run', settings, device='cpu', workers=1)\n"
        "Path(os.environ['RANK']).write_text(f'{result.leader} {result.steps} {result.weights_digest}')\n"
    )
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = ["--master-addr", "127.0.0.1", "--master-port", str(server.getsockname()[1])]
    process = launch(sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", "2", *address, "script.py")
    _, err = process.communicate(timeout=2 * PATIENCE)
    assert process.returncode == 0, err

    run = Run.open("run")
    assert [Path(rank).read_text() for rank in "01"] == [
        f"{leads} 896 {digest(run.last.weights)}" for leads in (True, False)
    ]
    assert len(run.last.standing.validation.scores) == 4
    assert sum(count for name, count in read_metrics(run.folder)[1].items() if name.startswith("actions/")) == 128
