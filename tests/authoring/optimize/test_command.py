import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from support.corridor import DUCK, SEEK, policy

from blendsmith.agents.policy.model import Policy
from blendsmith.authoring.optimize.chess.problem import KingRookKing

SHOP = "3 2\n0 3 1 2\n1 4 0 1\n0 2 1 5\n"


def test_krk_lists_mates_as_the_uci_file_does(author, monkeypatch):
    monkeypatch.setattr(KingRookKing, "settings", replace(KingRookKing.settings, updates=60))
    done = json.loads(author("optimize", "krk", "--budget", "2k", "--seed", 1000, "--json").stdout)
    assert "c,1,a,3,a,1" in done["optimal"]
    assert len(done["optimal"]) == len(set(done["optimal"])) <= 27
    assert (done["best"] in done["optimal"], done["best_cost"], done["evaluations"] <= 2_000) == (True, 0, True)
    assert {"threshold", "precision", "distinct_good"} <= done["rounds"][0].keys()


def test_jobshop_gives_start_times_and_a_chart(author):
    Path("shop").write_text(SHOP)
    done = json.loads(author("optimize", "jobshop", "shop", "--gantt", "out/chart.svg", "--json").stdout)
    assert (np.array(done["best"]) + done["durations"]).max() == done["best_cost"] == 11
    assert "Makespan 11" in Path("out/chart.svg").read_text()


def test_clauses_are_printed_unless_they_are_turned_off(author):
    assert "good :- " in author("optimize", "jobshop", "--budget", 200).stdout
    assert "good :- " not in author("optimize", "jobshop", "--budget", 200, "--no-ilp").stdout


def test_rules_writes_a_policy_and_replaces_one_only_when_forced(author, corridor):
    policy(SEEK).save(Path("seeker"))
    policy(DUCK).save(Path("ducker"))
    command = ("optimize", "rules", "seeker", "ducker", "--games", 2, "--workers", 1, "--out", "seeker", "--json")
    assert author(*command).exit_code == 2
    assert Policy.load(Path("seeker")) == policy(SEEK)
    done = json.loads(author(*command, "--force").stdout)
    assert done["best"] == Policy.load(Path("seeker")).rules.splitlines() == (SEEK + DUCK).splitlines()
    assert done["evaluations"] == 7


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("krk", "--budget", 0), "budget from 1"),
        (("krk", "--budget", "2M"), "budget from 1"),
        (("jobshop", "missing"), "Cannot read missing"),
        (("jobshop", "--instance", "la01"), "Give the FILE"),
        (("jobshop", "--gantt", "chart.png"), "must end in .svg"),
        (("rules", "missing", "--out", "best"), "no folder or shipped policy"),
    ],
)
def test_bad_input_is_refused_and_writes_nothing(author, arguments, message):
    done = author("optimize", *arguments, "--json")
    assert (done.exit_code, list(Path().iterdir())) == (2, [])
    assert message in json.loads(done.stdout)["error"]


def test_no_other_command_depends_on_the_patented_method():
    root = Path(__file__).parents[3]
    sources = [path for folder in ("agents", "eval", "authoring") for path in (root / folder).rglob("*.py*")]
    importers = {
        path.relative_to(root).as_posix()
        for path in sources
        if path.suffix in (".py", ".pyi") and "optimize" not in path.relative_to(root).parts
        if re.search(r"from (\.+|[\w.]*authoring\.)optimize\b", path.read_text())
    }
    assert importers == {"authoring/cli/optimize.py"}
    code = "import sys, blendsmith.authoring.cli; print('blendsmith.authoring.optimize' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
