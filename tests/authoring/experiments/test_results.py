"""The manual's tables are those of the runs and scores in `results`."""

import pytest
from support.manual import PAGES, ROOT

from blendsmith.authoring.experiments.laboratory import Laboratory
from blendsmith.authoring.experiments.plans import PLANS
from blendsmith.authoring.experiments.table import markdown


def never(text):
    raise AssertionError(text)


STORED = Laboratory(ROOT / "results", say=never)
SCORED = {name: [each for each in plan if STORED.score_file(*each).exists()] for name, plan in PLANS.items()}


@pytest.mark.parametrize("name", [name for name, plan in SCORED.items() if any(arm.settings for arm, _ in plan)])
def test_the_manual_has_the_table_of_the_stored_runs(name):
    assert markdown([STORED.find(*each) for each in SCORED[name]]) in PAGES["experiments.md"].read_text("utf-8")
