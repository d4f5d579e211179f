"""The wheel, installed apart from the checkout. Only its dependencies are borrowed from this environment."""

import json
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from zipfile import ZipFile

import pytest
from support.manual import ROOT, blocks

FOLDERS = ("agents", "authoring", "eval", "generated", "prompts")


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def files(folder):
    return {path.relative_to(folder): path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from links to the checkout, so that the build neither litters it nor picks up an earlier build's files."""
    (source := tmp_path_factory.mktemp("wheel") / "source").mkdir()
    for path in ROOT.iterdir():
        if path.name != "build" and path.suffix != ".egg-info":
            (source / path.name).symlink_to(path)
    run(sys.executable, "-c", "from setuptools.build_meta import build_wheel; build_wheel('..')", cwd=source)
    return next(source.parent.glob("*.whl"))


@pytest.fixture
def installation(wheel, tmp_path):
    venv.create(home := tmp_path / "my env", symlinks=True)
    run(sys.executable, "-m", "pip", "--python", home / "bin/python", "install", "--no-deps", "--no-index", wheel)
    # Python does not read the .pth files of a folder that is added in this way, so the editable install stays unseen.
    (next(home.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return home


def test_the_wheel_holds_the_five_folders_and_nothing_else(wheel):
    names = {Path(name) for name in ZipFile(wheel).namelist() if ".dist-info/" not in name}
    present = {Path("blendsmith", folder, path) for folder in FOLDERS for path in files(ROOT / folder)}
    litter = ("__pycache__/*", "*.exchange/*", ".*", "events.*")
    assert names == {path for path in present if not any(map(path.match, litter))}


def test_the_main_job_runs_in_a_users_project_and_leaves_the_installation_alone(installation, tmp_path, monkeypatch):
    (project := tmp_path / "my project").joinpath("agents").mkdir(parents=True)
    for name in ("agents/__init__.py", "eval.py"):
        (project / name).write_text("raise SystemExit('This is not part of Blendsmith.')")
    monkeypatch.chdir(project)
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setenv("PYTHONPATH", str(project))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")  # As in a pipe on Windows.
    before = files(installation)

    def author(*arguments):
        return run(installation / "bin/author", *arguments).stdout

    assert "rules β" in author("generate", "--env", "kangaroo", "--omit", "punching", "--out", "rules β")
    assert "is valid" in author("check", "rules β")
    assert "Score" in author("eval", "rules β", "--episodes", "1", "--workers", "1")

    # The example trains `run`, and plays in worker processes.
    (example,) = blocks("python.md", "python")
    Path("example.py").write_text(f"{example}\nimport blendsmith.agents\nprint(blendsmith.agents.__file__)")
    done = run(installation / "bin/python", "example.py")
    mean, scores, source = done.stdout.splitlines()
    assert (json.loads(mean) > 0, len(json.loads(scores)), done.stderr) == (True, 2, "")
    assert Path(source).is_relative_to(installation)
    assert "Wrote why.html" in author("explain", "run", "--steps", "10", "--out", "why.html")
    assert files(installation) == before
