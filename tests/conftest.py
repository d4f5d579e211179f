import pytest
from hypothesis import HealthCheck, settings
from support import corridor as toy
from typer.testing import CliRunner

from blendsmith.agents.games import plugins, registry
from blendsmith.authoring.cli import app

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_real_model(monkeypatch):
    """A key in the developer's environment must never be spent."""
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    monkeypatch.setattr("blendsmith.authoring.llm.choice.OPENAI_URL", "http://127.0.0.1:9/v1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def corridor(monkeypatch):
    """Adds the corridor to the games of this process."""
    atari, make = registry.find_adapter, registry.Setup.make
    monkeypatch.setattr(registry, "find_adapter", lambda name: toy.Corridor if name == "corridor" else atari(name))
    monkeypatch.setattr(
        registry.Setup,
        "make",
        lambda setup, *pixels: toy.Corridor(setup.modifications) if setup.game == "corridor" else make(setup, *pixels),
    )
    return registry.Setup(game="corridor")


@pytest.fixture
def author(tmp_path, monkeypatch):
    """Runs the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(autouse=True)
def no_declared_games(monkeypatch):
    """What one test declares, the next does not know."""
    monkeypatch.delenv(plugins.VARIABLE, raising=False)
    monkeypatch.setattr(registry, "_declared", {})
    monkeypatch.setattr(registry, "_arrived", {})
    monkeypatch.setattr(plugins, "_started", set())
