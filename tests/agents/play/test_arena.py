import json
import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from blendsmith.agents.errors import BlendsmithError
from blendsmith.agents.games.registry import Setup
from blendsmith.agents.play.arena import Arena
from blendsmith.agents.play.episodes import Match, RulesActor
from blendsmith.agents.policy.model import Policy, PolicyMeta

DIVER = Policy(meta=PolicyMeta(format_version=1, game="seaquest"), rules="downfire(X).", valuations="")
BIN = Path(sys.executable).parent


class Crash:
    pixels = False

    def act(self, observation, chance):
        os._exit(1)


def test_episodes_do_not_depend_on_the_number_of_workers():
    def played(workers):
        with Arena(workers) as arena:
            return arena.play([Match(RulesActor(DIVER), Setup(game="seaquest"), [7, 5, 6])])[0]

    alone = played(1)
    assert [game.seed for game in alone] == [7, 5, 6]
    assert played(2) == alone


def test_a_worker_that_dies_is_an_error():
    with pytest.raises(BlendsmithError, match="died"), Arena(2) as arena:
        arena.play([Match(Crash(), Setup(game="seaquest"), [1])])


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    """A Ray head with two workers, which keeps to loopback."""
    # Without this file Ray asks the cloud providers' metadata servers where it runs, even with statistics off.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("max_workers: 0")
    settings = {"HOME": tmp_path, "RAY_USAGE_STATS_ENABLED": 0, "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": 0}
    settings |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(), "http_proxy": "http://127.0.0.1:9"}
    settings["XDG_CACHE_HOME"] = os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")  # Numba's compiled code.
    for name, value in settings.items():
        monkeypatch.setenv(name, str(value))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = f"start --head --block --port {port} --num-cpus 2 --include-dashboard false --object-store-memory 80000000"
    log = tmp_path / "ray.log"
    with log.open("w") as output:
        head = psutil.Popen([sys.executable, "-u", BIN / "ray", *flags.split()], stdout=output, stderr=output)
    try:
        while "Ray runtime started" not in log.read_text():
            assert head.poll() is None, log.read_text()
            time.sleep(0.1)
        yield f"127.0.0.1:{port}"
    finally:
        for process in [*head.children(recursive=True), head] if head.poll() is None else []:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        head.wait()


def test_rays_scores_equal_the_local_ones(cluster, author):
    DIVER.save(Path("diver"))
    command = ["eval", "diver", "--episodes", "3", "--json"]
    remote = subprocess.run([BIN / "author", *command, "--ray", cluster], capture_output=True, text=True)
    assert remote.returncode == 0, remote.stderr
    assert json.loads(remote.stdout) == json.loads(author(*command, "--workers", 1).stdout)
