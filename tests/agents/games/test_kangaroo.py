from types import SimpleNamespace

import numpy as np
import pytest

from blendsmith.agents.games.atari import env, kangaroo
from blendsmith.agents.games.atari.kangaroo import SPEC
from blendsmith.agents.games.registry import Setup

ENEMIES = ("Monkey", "FallingCoconut", "ThrownCoconut")


@pytest.fixture(autouse=True)
def no_sticky_actions(monkeypatch):
    monkeypatch.setattr(env, "STICKY_ACTIONS", 0.0)


class Game:
    """A game from the moment that control begins."""

    def __init__(self, *mods, variant=None):
        self.env = Setup.choose("kangaroo", variant, mods).make()
        self.env.reset(seed=0)
        self.do("noop")
        self.until(lambda: self.in_play)

    def do(self, action, steps=1):
        for _ in range(steps):
            self.observation, _, self.over, _, self.info = self.env.step(SPEC.actions.index(action))
        self.in_play = self.info["in_play"]
        self.scene = SimpleNamespace(**dict(zip(SPEC.scene_columns, self.observation["scene"].tolist(), strict=True)))

    def until(self, condition, action="noop", limit=400):
        for _ in range(limit):
            if condition():
                return
            self.do(action)
        pytest.fail("it never happened")

    def all(self, *categories):
        rows = self.observation["objects"][list(SPEC.slots(categories))].tolist()
        found = [SimpleNamespace(**dict(zip(SPEC.columns, row, strict=True))) for row in rows if row[0]]
        for o in found:
            o.left, o.right, o.top, o.bottom = o.x - o.w / 2, o.x + o.w / 2, o.y - o.h / 2, o.y + o.h / 2
        return found

    @property
    def player(self):
        return self.all("Player")[0]

    def put(self, x, feet):
        self.env.set_ram(kangaroo.PLAYER_X, int(x) - kangaroo.X_OFFSET)
        self.env.set_ram(kangaroo.PLAYER_ROW, int(feet - kangaroo.FEET_OFFSET) // 8)
        self.do("noop")

    def clear_level(self):
        """Returns the levels that were shown in the pause."""
        last = min(self.all("Ladder"), key=lambda ladder: ladder.top)
        self.put(last.x, last.bottom)
        self.until(lambda: not self.in_play, "up")
        shown = set()
        self.until(lambda: shown.add(self.scene.level) or self.in_play)
        self.do("noop")
        return shown

    def time_out(self):
        self.env.set_ram(kangaroo.TIMER, 0xA1)
        self.env.set_ram(kangaroo.CLOCK, 253)
        self.until(lambda: not self.in_play)

    def enemies_seen(self, steps):
        seen = set()
        for _ in range(steps):
            self.do("noop")
            seen.update(name for name in ENEMIES if self.all(name))
        return seen


def test_feet_stay_on_the_platform_and_x_stays_put_when_ducking_and_jumping():
    game = Game()
    game.do("down")
    assert (game.player.x, game.player.bottom, game.player.h, game.player.ducking) == (27, 172, 16, 1)
    jump = []
    for action in ["up"] + ["noop"] * 9:
        game.do(action)
        jump.append((game.player.x, 172 - game.player.bottom, game.player.jumping))
    assert jump == [(27, rise, 1) for rise in (0, 8, 8, 16, 16, 16, 16, 8, 8)] + [(27, 0, 0)]


@pytest.mark.parametrize(("action", "facing"), [("rightfire", 1), ("leftfire", -1)])
def test_a_punch_faces_the_true_way_and_needs_a_release(action, facing):
    game = Game()
    game.do(action)
    assert (game.player.facing, game.player.punching, game.in_play) == (facing, 1, True)
    game.do("fire", 9)
    assert (game.player.punching, game.player.punch_ready, game.in_play) == (0, 0, True)
    game.do("noop")
    assert game.player.punch_ready


def test_a_climb_keeps_the_facing_and_delays_the_next_jump():
    game = Game("disable_enemies")
    game.put(136, 172)
    game.do("up")
    while game.player.climbing:
        assert game.player.facing == 1
        game.do("up")
    game.do("noop", 5)
    assert game.player.jump_delay == 3.75
    game.do("up", 3)
    assert not game.player.jumping
    game.do("up")
    assert game.player.jumping


@pytest.mark.parametrize("level", range(3))
def test_every_ladder_joins_two_platforms_and_is_climbable_from_minus_3_to_plus_4(level):
    game = Game("disable_enemies", f"change_level_{level}")
    start = game.env._ale.cloneState()
    for ladder in game.all("Ladder"):
        assert {ladder.top, ladder.bottom} <= {p.top for p in game.all("Platform") if p.left <= ladder.x <= p.right}
        for offset in (-4, -3, 4, 5):
            game.env._ale.restoreState(start)
            game.put(ladder.x + offset, ladder.bottom)
            game.do("up")
            assert game.player.jumping == (offset in (-4, 5))
            if not game.player.jumping:
                game.until(lambda: not game.player.climbing, "up")
                assert game.player.bottom == ladder.top


@pytest.mark.parametrize("level", [1, 2])
def test_a_platform_holds_the_player_exactly_between_its_left_and_right(level):
    game = Game("disable_enemies", f"change_level_{level}")
    start = game.env._ale.cloneState()
    for platform in game.all("Platform"):
        for edge, action, outward in ((platform.left, "left", -1), (platform.right, "right", 1)):
            if 20 < edge < 140:
                game.env._ale.restoreState(start)
                game.put(edge - outward, platform.top)
                game.until(lambda: not game.in_play, action)
                assert game.player.x == edge + outward


@pytest.mark.parametrize("level", range(3))
def test_the_falling_coconut_is_where_it_is_drawn(level):
    game = Game("disable_monkeys", f"change_level_{level}")
    game.put(60, 172)
    game.until(lambda: any(coconut.top == 17 and coconut.dy == 0 for coconut in game.all("FallingCoconut")))
    (coconut,), frame = game.all("FallingCoconut"), game.env.render()
    assert (frame[int(coconut.y), int(coconut.x)] == frame[173, 80]).all()


def test_objects_stay_on_the_screen_in_random_play():
    game, rng = Game("change_level_2", "randomize_kangaroo_position"), np.random.default_rng(0)
    for _ in range(200):
        game.do(rng.choice(SPEC.actions), 3)
        for o in game.all(*(category.name for category in SPEC.categories)):
            assert 0 <= o.left < o.right <= 160
            assert 0 <= o.top < o.bottom <= 210


def test_a_coconut_appears_only_when_it_is_thrown():
    game = Game("disable_coconut")
    game.until(lambda: any(monkey.throwing for monkey in game.all("Monkey")))
    game.do("noop", 7)
    assert not game.all("ThrownCoconut")
    game.do("noop")
    assert game.all("ThrownCoconut")


def test_a_punched_monkey_and_its_unthrown_coconut_vanish_at_once():
    game = Game("disable_coconut")
    game.put(102, 172)
    game.until(lambda: any(monkey.throwing for monkey in game.all("Monkey")))
    game.do("rightfire")
    assert game.info["score"] == 200
    assert all(monkey.x > 140 for monkey in game.all("Monkey"))
    assert "ThrownCoconut" not in game.enemies_seen(20)


def test_the_bell_doubles_the_fruit_three_times_and_returns_with_the_next_level():
    game = Game("disable_enemies")
    for rings_left in (3, 2, 1):
        game.put(62, 76)
        assert (len(game.all("Fruit")), game.all("Bell")[0].value) == (2, rings_left)
        game.put(96, 76)
        game.do("up", 8)
        game.until(lambda: not any(bell.ringing for bell in game.all("Bell")))
    game.do("noop")
    assert not game.all("Bell")
    assert (game.info["score"], game.all("Fruit")[0].value) == (700, 800)
    game.clear_level()
    assert game.all("Bell")[0].value == 3


def test_level_1_follows_level_3():
    game = Game("disable_enemies")
    for level in (2, 3, 1):
        game.clear_level()
        assert (game.scene.level, game.scene.time, game.scene.lives) == (level, 2000, 3)
        assert "FallingCoconut" not in game.enemies_seen(10)


def test_play_stops_at_the_time_out_and_resumes_with_the_next_life():
    game = Game("disable_enemies")
    game.time_out()
    assert (game.scene.time, game.scene.lives) == (0, 3)
    game.until(lambda: game.in_play)
    assert game.info["life_lost"]
    assert (game.scene.time, game.player.x, game.player.bottom) == (2000, 27, 172)


def test_play_stops_at_the_hit_with_the_cause_in_the_step_before():
    game = Game("disable_monkeys")
    while game.in_play:
        player, coconuts = game.player, game.all("FallingCoconut")
        game.do("noop")
    assert abs(coconuts[0].x - player.x) <= 3
    assert abs(coconuts[0].y - player.top) <= 10


@pytest.mark.parametrize(
    ("mods", "left"),
    [
        ((), set(ENEMIES)),
        (("disable_monkeys",), {"FallingCoconut"}),
        (("disable_coconut",), {"Monkey", "ThrownCoconut"}),
        (("disable_enemies",), set()),
    ],
)
def test_disabled_enemies_leave_no_phantoms(mods, left):
    game = Game("change_level_1", *mods)
    game.put(70, 76)
    assert game.enemies_seen(150) == left


def test_without_thrown_coconuts_monkeys_cannot_kill_from_afar():
    game = Game("change_level_1", "disable_coconut", "disable_thrown_coconut")
    game.put(70, 76)
    assert game.enemies_seen(400) == {"Monkey"}
    assert (game.in_play, game.scene.lives) == (True, 3)


def test_unlimited_time_holds_the_timer():
    game = Game("unlimited_time")
    game.do("noop", 135)
    assert game.scene.time == 2000


@pytest.mark.parametrize("level", range(3))
def test_a_chosen_level_repeats_without_showing_another(level):
    game = Game(f"change_level_{level}")
    assert game.clear_level() == {level + 1}
    assert (game.scene.level, game.player.bottom, game.info["score"]) == (level + 1, 172, 2000)


@pytest.mark.parametrize("level", range(3))
@pytest.mark.parametrize("floor", [1, 2])
def test_a_chosen_floor_is_a_platform_and_holds_for_the_next_life(level, floor):
    game = Game(f"change_level_{level}", f"set_kangaroo_position_floor{floor}")
    game.time_out()
    game.until(lambda: game.in_play)
    game.do("right", 2)
    assert game.in_play
    assert game.player.bottom == kangaroo.LEVELS[level].starts[floor][1] < 172


def test_the_paper_variant_repeats_level_1_from_every_floor_and_can_end():
    game = Game(variant="paper")
    floors = set()
    for _ in range(8):
        assert game.clear_level() == {1}
        floors.add(game.player.bottom)
    assert floors == {172, 124, 76}
    for _ in range(int(game.scene.lives)):
        game.time_out()
        game.until(lambda: game.in_play or game.over)
    assert game.over
    assert not game.observation["objects"].any()


def test_only_the_skills_own_fields_mention_punching():
    skill = SPEC.skills["punching"]
    texts = [*SPEC.scene_fields.values()]
    for category in SPEC.categories:
        texts += [category.description, *(text for name, text in category.fields.items() if name not in skill.fields)]
    assert not [text for text in texts if any(word in text.lower() for word in skill.words)]
