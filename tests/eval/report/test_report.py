import csv
import json
from pathlib import Path

import numpy as np
import pytest
from support.corridor import DUCK, SEEK, policy

from blendsmith.agents.policy.model import Tokens
from blendsmith.agents.training.checkpoint import Checkpoint, Standing
from blendsmith.agents.training.run import BEST_FILE, RULE_WEIGHTS, Run, RunMeta
from blendsmith.agents.training.settings import Settings
from blendsmith.authoring.llm.cassette import Cassette, Cost, Request, Round
from blendsmith.eval import evaluate

pytestmark = pytest.mark.usefixtures("corridor", "author")


def make_run(name, scores=(), games=30, pace=1.0, mods=(), rules=SEEK, **settings):
    """It has trained for 100 steps and `pace` seconds for each of its `scores`."""
    written, folder = policy(rules), Path(name)
    setup, settings = written.on(None).model_copy(update={"mods": mods}), Settings.choose(**settings)
    meta = RunMeta(format_version=1, setup=setup, settings=settings, policy_digest=written.digest, versions={})
    standing = Standing(steps=100 * len(scores), seconds=pace * len(scores))
    Run(folder, meta, written).create(Checkpoint(standing, {RULE_WEIGHTS: np.float32(written.program.weights / 2)}))
    rows = [
        {
            "steps": 100 * n,
            "seconds": pace * n,
            "time": 0,
            "games": games,
            "game_score": score,
            "neural_share": n / 1000,
        }
        for n, score in enumerate(scores, 1)
    ]
    (folder / "metrics.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder


def record(path, *policies, difference="@@\n-old\n+new"):
    rounds = [
        Round(
            best=f"v{n}",
            recipe=(),
            digest=each.digest,
            scores=[10 * n, 10 * n + 2],
            tried=["=1+1"] * n,
            difference=difference * n,
            exchanges=[],
            cost=Cost(tokens=Tokens(prompt=100 * n, reply=5)),
        )
        for n, each in enumerate(policies)
    ]
    request = Request(setup=policies[0].on(None), facts=())
    Cassette(request=request, llm="manual", model="script", versions={}, rounds=rounds).save(Path(path))


@pytest.fixture
def table(author):
    def read(name, *arguments, **wanted):
        assert author("report", *arguments, "--csv", "tables").exit_code == 0
        with Path("tables", f"{name}.csv").open(newline="") as file:
            return [row for row in csv.DictReader(file) if wanted.items() <= row.items()]

    return read


def numbers(rows, *columns):
    return np.array([[float(row[column] or "nan") for column in columns] for row in rows])


def test_seeds_are_averaged_with_students_interval_against_steps_and_time(table):
    runs = [make_run(f"s{seed}", [10 + seed, 20 + 2 * seed], pace=2, seed=seed) for seed in range(3)]
    by_steps = table("curves", *runs, metric="game_score", against="steps")
    margin = 4.302653 / 3**0.5
    expected = [[100, 11, 11 - margin, 11 + margin, 3], [200, 22, 22 - 2 * margin, 22 + 2 * margin, 3]]
    np.testing.assert_allclose(numbers(by_steps, "x", "mean", "low", "high", "runs"), expected, rtol=1e-6)
    by_time = table("curves", *runs, metric="neural_share", against="seconds")
    assert numbers(by_time, "x", "mean").tolist() == [[2, 0.001], [4, 0.002]]
    np.testing.assert_allclose(
        numbers(table("groups", *runs), "steps", "game_score", "low"), [expected[1][:3]], rtol=1e-6
    )


def test_a_run_that_stopped_early_counts_while_it_lasted(table):
    runs = make_run("long", [10, 10, 10, 10]), make_run("short", [20, 20], seed=1)
    rows = table("curves", *runs, metric="game_score", against="steps")
    assert numbers(rows, "mean", "runs").tolist() == [[15, 2], [15, 2], [10, 1], [10, 1]]
    assert rows[-1]["low"] == ""


def test_a_score_is_the_mean_of_the_latest_thirty_games_and_a_long_curve_is_thinned(table):
    rows = table("curves", make_run("few", [0, 30, 60, 90], games=10), metric="game_score", against="steps")
    assert numbers(rows, "mean").ravel().tolist() == [0, 15, 30, 60]
    rows = table("curves", make_run("many", range(900)), metric="game_score", against="steps")
    assert (len(rows), rows[0]["mean"], rows[-1]["mean"]) == (120, "0", "899")


def test_runs_are_grouped_only_if_nothing_but_the_seed_differs(table):
    runs = [make_run("a"), make_run("b", seed=1), make_run("c", rigid=True), make_run("d", mods=("no_rocks",))]
    runs += [make_run("e", agent="neural"), make_run("f", agent="neural", rules=DUCK, seed=1)]
    runs += [make_run("g", agent="logic"), make_run("h", agent="logic", rules=DUCK), "./a"]
    assert [(row["game"], row["agent"], row["runs"]) for row in table("groups", *runs)] == [
        ("unmodified corridor", "blend on pixels, rigid False", "2"),
        ("unmodified corridor", "blend on pixels, rigid True", "1"),
        ("corridor with no_rocks", "blend on pixels", "1"),
        ("unmodified corridor", "network alone on pixels", "2"),
        ("unmodified corridor", f"trained rules, policy {policy().digest[:8]}", "1"),
        ("unmodified corridor", f"trained rules, policy {policy(DUCK).digest[:8]}", "1"),
    ]


def test_weights_stand_as_written_and_in_both_checkpoints(table):
    Checkpoint(Standing(), {}).save(make_run("run", rules=DUCK) / BEST_FILE)
    (row,) = table("weights", "run", make_run("network", agent="neural"))
    assert list(row.values()) == ["run", "1", "down(X) :- close(P, R).", "0.9", "0.9", "0.45"]


def test_a_policy_and_its_runs_share_the_rounds_of_its_cassette(table, author):
    policy().save(Path("mine"))
    record("mine.cassette.json", policy(DUCK), policy())
    make_run("run")
    rows = table("rounds", "run", "mine")
    assert [(row["policy"], row["best"], row["score"], row["tokens"]) for row in rows] == [
        ("mine", "v0", "1", "5"),
        ("mine", "v1", "11", "105"),
    ]
    assert [row["policy"] for row in table("rounds", "run")] == ["run", "run"]
    author("report", "mine", "--out", "a.html")
    assert "that of round 1" in Path("a.html").read_text()
    policy(reach=11).save(Path("mine"))
    author("report", "mine", "--out", "a.html")
    assert "edited since" in Path("a.html").read_text()


def test_text_is_never_a_formula_and_numbers_stay_numbers(table):
    policy().save(Path("@mine"))
    record("@mine.cassette.json", policy(DUCK), policy(), difference='--- a, "b"\n+c')
    first, second = table("rounds", "@mine")
    assert (second["policy"], second["tried"], second["difference"]) == ("'@mine", "'=1+1", '\'--- a, "b"\n+c')
    assert float(first["low"]) < 0


def test_episodes_score_a_policy_on_the_game_of_the_runs_beside_it(table, author):
    policy().save(Path("mine"))
    Checkpoint(Standing(), {}).save(make_run("run", [1, 2], mods=("no_rocks",), rules=DUCK) / BEST_FILE)
    arguments = ("run", "mine", "--episodes", 3, "--seed", 7, "--workers", 1, "--out", "a.html")
    expected = evaluate(policy(), Run.open("run").setup, 3, 7, 1).mean
    run, alone = table("scores", *arguments)
    assert (alone["game"], alone["games"], float(alone["score"])) == (run["game"], "3", pytest.approx(expected))
    assert float(run["score"]) < expected
    assert 'id="series-1-level"' in Path("a.html").read_text()


def test_a_run_without_figures_or_with_spoilt_ones_is_still_reported(table):
    with (make_run("spoilt", [5]) / "metrics.jsonl").open("a") as file:
        file.write('{"steps": 200, "time": 0, "game_score": NaN}\n{"steps": 3, "time": 0, "game_score": "x"}\n{"ste')
    rows = table("runs", "spoilt", make_run("new", seed=1), "--out", "a.html")
    assert [row["game_score"] for row in rows] == ["5", ""]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run", "Give --out"),
        ("run missing --out old.html", "no folder or shipped policy"),
        ("run --out run/run.json", "must end in .html"),
        ("run --csv old.html", "is a file"),
        ("run mine --out old.html", "not valid JSON"),
    ],
)
def test_bad_input_is_named_and_loses_nothing(author, arguments, message):
    make_run("run")
    policy().save(Path("mine"))
    for name in ("old.html", "mine.cassette.json"):
        Path(name).write_text("{")
    done = author("report", *arguments.split())
    assert (done.exit_code, message in done.stderr, Path("old.html").read_text()) == (2, True, "{")
    assert Run.open("run").steps == 0
