from pathlib import Path
from statistics import fmean

import pytest
from support.corridor import CLOSE, DUCK, DUCKING, FIRST_DRAFT, SEEK, WALKING_AWAY, candidate, policy

from blendsmith.agents.errors import InputError
from blendsmith.agents.policy.numbers import read_numbers
from blendsmith.authoring.pipeline.jobs import generate, refine


def files(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_a_better_revision_wins_and_the_model_sees_evidence_history_and_notes(script, job):
    script.replies = [*FIRST_DRAFT, WALKING_AWAY + DUCKING + "## Notes\nRocks hurt.", WALKING_AWAY]
    authored = generate("corridor", job=job(2))
    assert authored.policy.rules == DUCK + SEEK
    first, second, third = authored.rounds
    assert [each.best for each in authored.rounds] == ["v0", "v2", "v2"]
    assert fmean(second.scores) > fmean(first.scores)
    assert (f"+{DUCK}" in second.difference, third.difference) == (True, "")
    assert 0 < first.cost.steps < second.cost.steps < third.cost.steps
    assert "hit by Rock" in script.prompts[3]
    assert all(text in script.prompts[4] for text in ("Rocks hurt.", "v1 | v0 | walk away", "current version, v2"))


def test_refining_never_hands_back_a_worse_policy(script, job):
    script.replies = [WALKING_AWAY, candidate("stop ducking", SEEK)]
    assert refine(policy(DUCK + SEEK), job(2)).policy.digest == policy(DUCK + SEEK).digest


def test_a_swept_value_is_written_into_the_file(script, job):
    script.replies = [candidate("reach", options="Sweep: REACH = -9, 10, 90")]
    refined = refine(policy(DUCK + SEEK, reach=0), job(1)).policy
    assert read_numbers("", refined.valuations) == {"REACH": 10}


def test_tuning_inside_the_loop_adjusts_the_named_constant(script, job):
    script.replies = [candidate("reach", options="Tune: REACH")]
    refined = refine(policy(DUCK + SEEK, reach=48), job(1)).policy
    assert 6 <= read_numbers("", refined.valuations)["REACH"] < 48


def test_a_line_that_scores_less_is_pursued_for_three_rounds_and_no_more(script, job):
    script.replies = [candidate("far", f"0.{n} left(X).\n", options="Pursue: yes") for n in range(1, 6)]
    assert refine(policy(), job(5)).policy.rules == SEEK
    current = [prompt.partition("# The current version, ")[2][:2] for prompt in script.prompts]
    assert current == ["v0", "v1", "v2", "v3", "v0"]


def test_a_candidate_can_build_on_another_and_a_broken_one_gets_one_repair(script, job):
    revision = (
        candidate("duck too late", DUCK + SEEK, CLOSE.format(-9))
        + candidate("in time", valuations="REACH = 10\n", options="Base: candidate 1")
        + candidate("broken", "left(X) :- nothing(P).\n")
    )
    script.replies = [*FIRST_DRAFT, revision, revision]
    assert "REACH = 10" in generate("corridor", job=job(1)).policy.valuations
    assert "Candidate 3: rules.pl" in script.prompts[-1]


def test_a_model_that_stops_making_sense_leaves_the_best_policy_so_far(script, job):
    script.replies = [DUCKING, *["Sorry."] * 4]
    assert refine(policy(), job(3)).policy.rules == DUCK + SEEK


@pytest.mark.parametrize("budget", [{"steps": 1_500}, {"tokens": 400}, {"minutes": 0}])
def test_each_budget_ends_the_run_with_a_policy(script, job, budget, monkeypatch):
    monkeypatch.setattr("time.monotonic", iter(range(10**6)).__next__)
    script.replies = [*FIRST_DRAFT, *[DUCKING] * 9]
    authored = generate("corridor", job=job(9, budget=budget))
    assert len(script.prompts) <= 4
    assert authored.rounds[-1].cost.steps <= budget.get("steps", 10**6)
    assert Path("policy/rules.pl").read_text() == authored.policy.rules


def test_resuming_and_adding_rounds_neither_asks_nor_plays_again(script, job):
    said = []
    script.replies = [*FIRST_DRAFT, WALKING_AWAY]
    generate("corridor", job=job(1))
    script.replies = [DUCKING]
    assert generate("corridor", job=job(2, say=said.append)).policy.rules == DUCK + SEEK
    assert len(script.prompts) == 5
    assert [line for line in said if line.startswith("Playing")] == ["Playing: contest."]


def test_replay_needs_no_model_template_or_game(script, job, monkeypatch):
    script.replies = [*FIRST_DRAFT, candidate("duck", DUCK + SEEK, CLOSE.format(0), "Sweep: REACH = 10")]
    generate("corridor", job=job(1))
    monkeypatch.setattr("blendsmith.agents.games.registry.Setup.make", None)
    monkeypatch.setattr("blendsmith.authoring.prompting.templates._ENVIRONMENT", None)
    said, cassette = [], "policy.cassette.json"
    generate("corridor", job=job(None, "replay", "again", cassette, say=said.append))
    assert files("again") == files("policy")
    assert "as recorded" in " ".join(said)
    assert generate("corridor", job=job(0, "replay", "one-shot", cassette)).policy.rules == SEEK


def test_a_replay_miss_names_the_difference(script, job):
    script.replies = [*FIRST_DRAFT]
    generate("corridor", job=job())
    with pytest.raises(InputError, match=r"omitted skills: none, not \['ducking'\]"):
        generate("corridor", ["ducking"], job(llm="replay"))
    with pytest.raises(InputError, match="rounds: 0, not 3"):
        generate("corridor", job=job(3, "replay"))
    Path("brief.md").write_text("Take gold.")
    with pytest.raises(InputError, match=r"another brief.*Take gold"):
        generate("corridor", job=job(llm="replay"))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text.replace("0.5 left", "0.4 left"), "altered"),
        (lambda text: text[:999], "cut off"),
        (lambda text: text.replace('"format_version": 1', '"format_version": 2'), "newer"),
    ],
)
def test_a_damaged_cassette_is_named_as_such(script, job, damage, message):
    script.replies = [*FIRST_DRAFT]
    path = generate("corridor", job=job()).cassette
    path.write_text(damage(path.read_text()))
    with pytest.raises(InputError, match=message):
        generate("corridor", job=job(llm="replay"))
