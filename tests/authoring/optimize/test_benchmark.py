from dataclasses import replace

from support.corridor import DUCK, SEEK, policy

from blendsmith.authoring.optimize.benchmark import chess, jobshop, rules
from blendsmith.authoring.optimize.benchmark.runs import Shelf, threshold_table
from blendsmith.authoring.optimize.chess.problem import KingRookKing
from blendsmith.authoring.optimize.jobshop.shop import random_shop


def rows(table):
    return [line.strip("| ").split(" | ") for line in table.splitlines()[2:]]


def test_a_finished_run_is_not_run_again(tmp_path):
    assert [Shelf(tmp_path).run("one", lambda n=n: {"n": n})["n"] for n in (1, 2)] == [1, 1]


def test_the_table_averages_over_seeds_and_gives_the_ratio():
    def run(precision, distinct):
        return {"rounds": [{"threshold": 4, "precision": precision, "distinct_good": distinct}]}

    table = threshold_table({"plain": [run(0.1, 1), run(0.3, 2)], "assisted": [run(0.5, 9)]})
    assert rows(table) == [["4", "0.200 / 1.5", "0.500 / 9", "2.50"]]


def test_every_chess_method_meets_the_same_thresholds_and_budget(tmp_path, monkeypatch):
    monkeypatch.setattr(KingRookKing, "settings", replace(KingRookKing.settings, updates=2))
    thresholds, totals = chess.compare(Shelf(tmp_path), [1000], [100])
    assert [row[0] for row in rows(thresholds)] == ["8", "4", "2", "0"]
    assert [row[3] for row in rows(totals)] == ["100"] * 4


def test_every_job_shop_method_spends_the_same_budget(tmp_path):
    shelf = Shelf(tmp_path)
    totals, _ = jobshop.compare(shelf, [1000], {"5x5": random_shop()}, budget=120)
    assert [row[1] for row in rows(totals)] == ["uniform", "CMA-ES", "plain", "assisted"]
    assert {shelf.run(path.stem, dict)["evaluations"] for path in tmp_path.iterdir()} == {120}


def test_the_rules_suite_scores_the_choice_against_the_good_policy(tmp_path, corridor):
    good, mixed = policy(DUCK + SEEK), policy(DUCK + SEEK + "noop(X).\n")
    scores, *_ = rules.compare(Shelf(tmp_path), [1000], good, mixed, budget=15)
    assert [(row[1], row[3]) for row in rows(scores)] == [("3", "100%"), ("4", "0%"), ("3", "100%")]
