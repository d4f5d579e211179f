import json
from pathlib import Path
from statistics import fmean

import pytest
from support.corridor import DUCK, SEEK, SPEC, policy
from support.track import track

from blendsmith.agents.policy.model import Policy
from blendsmith.authoring.tuning.evolution import shifted
from blendsmith.authoring.tuning.search import tune


def test_tuning_finds_a_better_constant_and_writes_it_back(author, corridor):
    policy(DUCK + SEEK, reach=48).save(Path("given"))
    done = json.loads(author("tune", "given", "--out", "tuned", "--max-steps", "40k", "--workers", 1, "--json").stdout)
    old, new = done["changes"]["REACH"]
    assert 6 <= new < old == 48
    assert Policy.load(Path("tuned")).valuations == policy(reach=new).valuations
    assert fmean(done["scores_after"]) > fmean(done["scores_before"])
    assert done["steps"] <= 40_000


def test_a_policy_comes_back_unchanged_when_nothing_measures_better(corridor):
    given = policy(SEEK.replace("0.5 ", ""))
    assert tune(given, max_steps=20_000, workers=1).policy == given


@pytest.mark.parametrize(
    ("name", "value", "spreads", "expected"),
    [("A", 12.0, 1.1, 15), ("A", 0, -1, -1), ("A", 0.7, 1.111, 0.894), ("weight@1", 0.98, 2, 1)],
)
def test_tuned_numbers_are_rounded_and_weights_stay_in_range(name, value, spreads, expected):
    assert shifted(name, value, spreads, SPEC) == expected


def test_a_constant_with_a_decimal_point_moves_on_the_scale_of_a_declared_game():
    spec = track(step=0.02).spec
    assert [shifted("A", value, 1, spec) for value in (0.0, 1.0, 1)] == [0.001, 1.25, 2]
