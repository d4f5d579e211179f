import re

import pytest
from support.corridor import DUCK, SEEK, policy

from blendsmith.agents.games.registry import Setup
from blendsmith.agents.policy.model import Policy, PolicyMeta
from blendsmith.eval.evidence.playtest import playtest
from blendsmith.eval.evidence.report import MAX_CHARACTERS


def section(report, title):
    return report.partition(f"### {title}")[2].partition("###")[0]


def on_atari(game, rules, mods, valuations=""):
    given = Policy(meta=PolicyMeta(format_version=1, game=game), rules=rules, valuations=valuations)
    return playtest(given, Setup.choose(game, mods=mods), episodes=1, workers=1)


def test_a_death_is_shown_at_the_hit_with_its_cause_and_lead_up(corridor):
    report = playtest(policy("noop(X).\n"), episodes=3, workers=1)
    assert "6 | hit by Rock | 1 | 50 | 10 | noop@1 (6) | Rock(+6,+0) v(-4,0)" in section(report, "Deaths")
    assert "-5: x=50 y=10 facing=+0 -> noop@1 | " in section(report, "One death")


def test_rules_predicates_and_points_are_accounted_for(corridor):
    report = playtest(policy(DUCK + SEEK, reach=-9), episodes=3, workers=1)
    assert "down@1 | never | never" in section(report, "Rules")
    assert sum(map(int, re.findall(r"@[23] \| \d+% \| (\d+)%", section(report, "Rules")))) == pytest.approx(100, abs=1)
    assert "Never true: close." in section(report, "Predicates")
    assert "awards a game" in section(report, "Points")


def test_standing_still_and_actions_without_effect_are_found(corridor):
    report = playtest(policy("left(X).\n"), Setup(game="corridor", mods=("no_rocks",)), episodes=2, workers=1)
    assert "stands | 1 | 0 | 10 | left@1" in section(report, "Stalls")
    assert re.search(r"left@1 \| 100% \| 100% \| 7\d%", section(report, "Rules"))


def test_a_report_is_bounded_however_many_games_it_covers(corridor):
    assert len(playtest(policy(), episodes=150, workers=1)) <= MAX_CHARACTERS


def test_running_out_of_oxygen_is_told_from_a_collision():
    assert "OxygenBar ran out" in section(on_atari("seaquest", "down(X).", ["disable_enemies"]), "Deaths")


def test_a_fall_is_told_from_a_collision_and_the_layout_is_shown():
    on_the_floor = "def low(player: Player):\n    return player.bottom == 172"
    rules = "upright(X) :- low(P).\nright(X)."
    report = on_atari("kangaroo", rules, ["change_level_1", "disable_enemies"], on_the_floor)
    assert re.search(r"in all: fall \(3\)", section(report, "Deaths"))
    assert "Platform: [x " in section(report, "Fixed objects of level 2")


def test_a_policy_that_stalls_is_stopped():
    assert "1 were stopped" in section(on_atari("seaquest", "noop(X).", ["disable_enemies"]), "Scores")


def test_lost_points_are_traced_in_a_game_without_lives_or_levels():
    report = on_atari("pong", "noop(X).", [])
    assert "21 in all: -1 to the score (21)." in section(report, "Lost points")
    assert "-> noop@1 | Ball(" in section(report, "One loss of points")
    assert re.search(r"-\d+ a game lost as Ball vanished", section(report, "Points"))
    assert "### Levels" not in report


def test_a_death_is_traced_to_a_collision_where_nothing_is_known_to_be_harmful():
    assert "3 in all: met Enemy (3)." in section(on_atari("asterix", "noop(X).", []), "Deaths")
