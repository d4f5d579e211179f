from pathlib import Path

import pytest
from support.corridor import BRIEF, Script

from blendsmith.authoring.llm.choice import ModelOptions
from blendsmith.authoring.pipeline.budget import Budget
from blendsmith.authoring.pipeline.request import Job


@pytest.fixture
def script(corridor, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    Path("brief.md").write_text(BRIEF)
    source = Script()
    monkeypatch.setattr(ModelOptions, "source", lambda *_: source)
    return source


@pytest.fixture
def job(script):
    def make(rounds=0, llm="manual", out="policy", cassette=None, budget=None, **more):
        source = ModelOptions(llm, cassette=cassette and Path(cassette))
        spend = Budget(rounds, **(budget or {}))
        return Job(out=Path(out), brief=Path("brief.md"), source=source, budget=spend, workers=1, **more)

    return make
