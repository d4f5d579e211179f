"""The adapter against the screen, and the brief's facts against the emulator."""

from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest

from blendsmith.agents.games.atari import seaquest as ram
from blendsmith.agents.games.atari.adapter import ACTIONS
from blendsmith.agents.games.registry import Setup, find_game

SPEC = find_game("seaquest")
ENEMIES = ("Shark", "Submarine", "EnemyMissile", "SurfaceSubmarine")
SCORE, SPARE_LIVES = 56, 59


@cache
def environment(mods):
    return Setup.choose("seaquest", mods=mods).make()


class Game:
    """A game at the moment when the player gains control."""

    def __init__(self, *mods, level=1):
        self.env = environment(mods)
        self.env.reset(seed=0)
        self.set({ram.RESCUES: level - 1, ram.DIFFICULTY: level - 1})
        self.step()
        self.until(lambda: self.info["in_play"])

    def set(self, values):
        for address, value in values.items():
            self.env.set_ram(address, value)

    def step(self, action="noop", times=1):
        for _ in range(times):
            observation, _, self.over, _, self.info = self.env.step(ACTIONS.index(action))
            self.objects = observation["objects"]
            self.scene = SimpleNamespace(**dict(zip(SPEC.scene_columns, observation["scene"], strict=True)))

    def until(self, done, action="noop"):
        """Return the number of steps that it took."""
        for steps in range(600):
            if done():
                return steps
            self.step(action)
        raise AssertionError("It never happened.")

    def all(self, *categories):
        rows = self.objects[list(SPEC.slots(categories))].tolist()
        return [SimpleNamespace(**dict(zip(SPEC.columns, row, strict=True))) for row in rows if row[0]]

    def one(self, category):
        (found,) = self.all(category)
        return found

    def surface(self, divers, oxygen=20):
        self.set({ram.DEPTH: ram.SURFACE, ram.DIVERS: divers, ram.OXYGEN: oxygen})
        self.step()


@pytest.mark.parametrize("level", [1, 4, 16])
def test_boxes_hold_all_that_is_drawn_in_the_water_and_nothing_else(level):
    game, seen = Game(level=level), set()
    actions = np.random.default_rng(level).choice(ACTIONS, 75).repeat(4)
    # The player first waits at the surface, so that the lanes get to change between sharks and submarines.
    for action in [*["noop"] * 250, *["down"] * 9, *actions]:
        game.set({SPARE_LIVES: 3, ram.PATROL_X: 200})
        game.step(action)
        if not game.info["in_play"]:
            continue
        screen = game.env.render()
        water = np.median(screen[85], axis=0)
        drawn = (screen != water).any(2)
        # Leave out the surface, the sea floor and the black bar on the left.
        drawn[:58] = drawn[153:] = drawn[:, :8] = False
        unexplained = drawn.copy()
        for category in ("Player", "PlayerMissile", "Diver", *ENEMIES):
            for found in game.all(category):
                left, top = int(found.x - found.w / 2), int(found.y - found.h / 2)
                box = np.s_[top : top + int(found.h), left : left + int(found.w)]
                assert drawn[box].any() or top < 58 or not 8 <= left < 152, (category, found)
                assert found.facing and (category == "Player" or found.dx * found.facing >= 0), (category, found)
                unexplained[box] = False
                seen.add(category)
        assert not unexplained.any(), np.argwhere(unexplained)
    assert seen >= {"Shark", "Submarine", "EnemyMissile", "Diver", "PlayerMissile"}


@pytest.mark.parametrize(("difficulty", "wave"), [(0, 1), (2, 2), (6, 3), (10, 2)])
def test_speeds_and_waves_follow_the_difficulty(difficulty, wave):
    game = Game(level=difficulty + 1)
    speeds, most = {"Shark": [], "Submarine": [], "EnemyMissile": []}, 0
    for _ in range(300):
        game.set({ram.PATROL_X: 200})
        game.step()
        most = max(most, sum(found.y == 73.5 for found in game.all("Submarine")))
        for category, values in speeds.items():
            values += [abs(found.dx) for found in game.all(category) if found.dx]
    expected = np.array([1.5, 1.5, 4]) + difficulty / 4
    assert [np.mean(values) for values in speeds.values()] == pytest.approx(expected, abs=0.1)
    assert most == wave


def test_the_player_turns_at_once_and_stays_within_the_limits():
    game = Game("disable_enemies")
    game.step("downleft", 3)
    assert (game.one("Player").dx, game.one("Player").dy, game.one("Player").facing) == (-4, 4, -1)
    game.step("downleft", 30)
    assert (game.one("Player").x, game.one("Player").y) == (29, 146.5)
    game.step("right", 35)
    assert (game.one("Player").x, game.one("Player").facing) == (142, 1)


def test_a_torpedo_follows_the_players_depth_and_keeps_its_direction():
    game = Game("disable_enemies")
    game.step("downleft", 15)
    game.step("right", 2)
    game.step("fire", 2)
    game.step("downleft", 2)
    torpedo = game.one("PlayerMissile")
    assert (torpedo.y, torpedo.dx, torpedo.facing) == (game.one("Player").y + 2, 20, 1)


def test_held_fire_launches_torpedoes_that_each_start_without_motion():
    game = Game("disable_enemies")
    game.step("downleft", 15)
    moves = []
    for _ in range(12):
        game.step("fire")
        moves += [torpedo.dx for torpedo in game.all("PlayerMissile")]
    assert set(moves) <= {0, -20} and moves.count(0) > 3


def test_a_full_rescue_pays_a_bonus_pauses_play_and_raises_the_level():
    game = Game(level=2)
    game.surface(divers=6, oxygen=20)
    assert not game.info["in_play"]
    game.until(lambda: game.info["in_play"])
    assert game.info["score"] == 6 * 100 + 20 * 30
    assert (game.scene.level, game.scene.difficulty, game.scene.divers, game.scene.lives) == (3, 2, 0, 4)


def test_a_refill_costs_a_diver_and_raises_the_difficulty_but_not_the_level():
    game = Game()
    game.surface(divers=3, oxygen=20)
    assert len(game.all("CollectedDiver")) == 3
    assert game.until(lambda: game.one("Player").y > 51.5, "down") in (21, 22)
    assert (game.scene.level, game.scene.difficulty, game.scene.divers, game.info["score"]) == (1, 1, 2, 0)


@pytest.mark.parametrize(("level", "speed"), [(2, 1), (4, 1), (5, 2)])
def test_the_patrol_moves_during_the_refill_after_a_rescue(level, speed):
    game = Game(level=level)
    game.surface(divers=6)
    game.set({ram.PATROL_X: 159})
    game.until(lambda: game.scene.level > level)
    assert game.one("SurfaceSubmarine").x >= 163 - speed
    assert game.until(lambda: game.info["in_play"]) in (31, 32)
    assert game.one("SurfaceSubmarine").x == pytest.approx(163 - 32 * speed, abs=2)


MISHAPS = {
    "shark": {ram.DEPTH: 108, ram.FORMATION: 4, ram.WAVE_X: 50, ram.LANE_FLAGS: 0},
    "missile": {ram.DEPTH: 108, ram.FORMATION: 4, ram.WAVE_X: 5, ram.LANE_FLAGS: ram.SUBMARINES, ram.SWIMMER_X: 40},
    "patrol": {ram.RESCUES: 2, ram.PATROL_X: 100},
    "suffocation": {ram.DEPTH: 22, ram.OXYGEN: 2},
}


@pytest.mark.parametrize("mishap", MISHAPS)
def test_play_stops_at_a_fatal_mishap_and_resumes_with_control(mishap):
    game = Game()
    game.set({**MISHAPS[mishap], ram.DIVERS: 2})
    assert game.until(lambda: not game.info["in_play"]) > 3
    assert (game.one("OxygenBar").value == 0) == (mishap == "suffocation")
    assert game.until(lambda: game.info["in_play"]) in (54, 55, 56)
    player = game.one("Player")
    assert (player.x, player.y, player.facing, game.scene.lives, game.scene.divers) == (84, 51.5, 1, 3, 1)
    assert game.one("OxygenBar").value == 64
    game.step("down")
    assert game.one("Player").dy > 0


def test_surfacing_without_a_diver_costs_a_life():
    game = Game()
    game.surface(divers=0)
    assert not game.info["in_play"]
    assert game.until(lambda: game.info["life_lost"]) < 25


def test_the_game_ends_at_the_highest_score_instead_of_rolling_over():
    game = Game()
    game.set(dict.fromkeys(range(SCORE, SCORE + 3), 0x99) | {SCORE + 2: 0})
    game.surface(divers=6)
    game.until(lambda: game.over)
    assert game.info["score"] == 999_999


def test_without_enemies_divers_still_come_and_levels_still_rise():
    game = Game("disable_enemies")
    for _ in range(2000):
        player, divers = game.one("Player"), game.all("Diver")
        x, y = (divers[0].x - player.x, divers[0].y - player.y) if divers else (0, 100 - player.y)
        chase = ("up" * (y < -3) + "down" * (y > 3)) + ("left" * (x < -3) + "right" * (x > 3))
        game.step("up" if game.scene.divers == 6 or game.one("OxygenBar").value < 6 else chase or "noop")
        assert not game.all(*ENEMIES) and not game.info["life_lost"]
        if game.scene.level == 5:
            break
    assert game.scene.level == 5


def test_unlimited_oxygen_keeps_the_tank_full_and_lives_limited():
    game = Game("unlimited_oxygen")
    game.step("down", 2)
    game.step("noop", 60)
    assert game.one("OxygenBar").value >= 62
    for _ in range(4):
        game.until(lambda: game.info["in_play"])
        game.surface(divers=0)
        game.until(lambda: game.info["life_lost"])
    assert game.over


def test_gravity_pulls_only_under_water():
    game = Game("gravity", "disable_enemies")
    game.step("noop", 10)
    assert game.one("Player").y == 51.5
    game.step("down", 2)
    game.step("noop", 2)
    start = game.one("Player").y
    game.step("noop", 10)
    assert game.one("Player").y == start + 8


def test_random_colors_change_the_picture_and_not_the_game():
    plain, colored = Game(), Game("random_color_enemies")
    for game in (plain, colored):
        game.step("noop", 80)
    assert (plain.objects == colored.objects).all()
    assert (plain.env.render() != colored.env.render()).any()
