from types import SimpleNamespace

import pytest

from blendsmith.agents.games.atari import donkeykong as dk
from blendsmith.agents.games.registry import Setup

SPEC = dk.SPEC


class Game:
    """A seeded game, played by action names and read through its observations."""

    def __init__(self, *mods, level=1, variant=None, seed=0):
        self.env = Setup.choose("donkeykong", variant, [*mods, *["change_level_1"] * (level == 2)]).make()
        self.observation, self.info = self.env.reset(seed=seed)
        self.over = False

    def step(self, action="noop", times=1):
        for _ in range(times):
            self.observation, _, self.over, _, self.info = self.env.step(SPEC.actions.index(action))
        return self

    def until(self, done, action="noop", limit=300):
        for _ in range(limit):
            if done():
                return self
            self.step(action)
        raise AssertionError(f"still waiting after {limit} steps of {action}")

    def start(self):
        return self.until(lambda: self.info["in_play"])

    def stop(self, action="noop", limit=300):
        return self.until(lambda: not self.info["in_play"], action, limit)

    def place(self, x, feet):
        self.step(times=2)
        self.env.set_ram(dk.PLAYER_HEADING, 0)
        self.env.set_ram(dk.PLAYER_X, int(x))
        self.env.set_ram(dk.PLAYER_Y, int(feet) - dk.FEET)
        return self.step()

    def clear_level(self):
        if self.scene.level == 1:
            goal = max(self.all("Ladder"), key=lambda ladder: ladder.floor)
            self.place(goal.x, goal.bottom).stop("up")
        else:
            for floor in range(4):
                self.env.set_ram(dk.RIVET_STATE + floor, 20 + floor)
            self.stop()
        return self.start()

    def lose_life(self):
        self.env.set_ram(dk.BONUS, 1)
        return self.stop()

    def all(self, category):
        rows = self.observation["objects"][list(SPEC.slots([category]))].tolist()
        found = [SimpleNamespace(**dict(zip(SPEC.columns, row, strict=True))) for row in rows if row[0]]
        for thing in found:
            thing.top, thing.bottom = thing.y - thing.h / 2, thing.y + thing.h / 2
            thing.left, thing.right = thing.x - thing.w / 2, thing.x + thing.w / 2
        return found

    @property
    def player(self):
        return self.all("Player")[0]

    @property
    def scene(self):
        return SimpleNamespace(**dict(zip(SPEC.scene_columns, self.observation["scene"].tolist(), strict=True)))


@pytest.mark.parametrize("level", [1, 2])
def test_every_ladder_climbs_from_its_bottom_to_its_top_within_one_pixel(level):
    game = Game("disable_enemies", level=level).start()
    ladders = game.all("Ladder")
    assert len(ladders) == {1: 9, 2: 16}[level]
    for index, ladder in enumerate(ladder for ladder in ladders if ladder.floor < 6):
        side = 1 if index % 2 else -1
        assert not game.place(ladder.x + 2 * side, ladder.bottom).step("up", 2).player.climbing
        player = game.place(ladder.x + side, ladder.bottom).step("up", 3).player
        assert (player.climbing, player.floor) == (1, ladder.floor)
        player = game.until(lambda: not game.player.climbing, "up").player
        assert (player.bottom, player.floor) == (ladder.top, ladder.floor + 1)


def test_broken_ladders_cannot_be_climbed():
    game = Game("disable_enemies").start()
    for ladder in game.all("BrokenLadder"):
        assert game.place(ladder.x, ladder.bottom).step("up", 3).player.bottom == ladder.bottom


def test_a_platform_bounds_a_walk_along_it():
    game = Game("disable_enemies").start()
    for platform in game.all("Platform"):
        at_left, at_right = (platform.top, platform.bottom)[:: int(platform.facing)]
        player = game.place(platform.left, at_left).step("right", 70).player
        assert (player.x, player.bottom, player.floor, player.facing) == (platform.right, at_right, platform.floor, 1)


def test_a_policy_without_fire_plays_all_three_lives_and_is_never_seen_to_jump():
    game, starts = Game(seed=1), 0
    while not game.over:
        was_in_play = game.info["in_play"]
        game.step("right")
        starts += game.info["in_play"] and not was_in_play
        assert not game.player.jumping
        assert game.player.bottom == 193
        assert not game.info["in_play"] or game.scene.time > 0
    assert starts == 3


@pytest.mark.parametrize("seed", range(3))
def test_a_policys_presses_do_nothing_between_lives(seed):
    game = Game("disable_enemies", seed=seed).start().lose_life()
    game.until(lambda: game.info["life_lost"], "rightfire").step("rightfire", 5)
    assert game.player.x == 49


def test_play_stops_at_the_hit_well_before_the_life_counter_drops():
    game = Game().start().stop(limit=600)
    assert game.scene.lives == 2
    assert any(barrel.floor == 1 and abs(barrel.x - game.player.x) <= 7 for barrel in game.all("Barrel"))
    while not game.info["life_lost"]:
        assert not game.step().info["in_play"]
    assert not game.all("Barrel")


def test_the_bonus_running_out_stops_play():
    assert Game("disable_enemies").start().lose_life().scene.time == 0


def test_levels_alternate_and_each_pays_its_bonus():
    game = Game("disable_enemies").start().clear_level()
    assert (game.scene.level, game.scene.time, game.info["score"]) == (2, 5000, 5000)
    assert game.clear_level().scene.level == 1
    assert not game.all("Rivet") + game.all("Gap")


def test_the_emulator_ends_the_last_life_at_its_first_points():
    game = Game("disable_enemies", level=2).start().lose_life().start().lose_life().start()
    game.place(50, 144).until(lambda: game.over, "right", limit=6)
    assert (game.scene.lives, game.info["score"], game.info["in_play"]) == (0, 100, True)


def test_jumping_is_true_in_the_air_and_not_during_other_sounds():
    game = Game("disable_enemies", level=2).start().place(50, 144)
    while not game.info["score"]:
        assert not game.step("right").player.jumping
    player = game.step("noop", 2).step("fire", 2).player
    assert (player.jumping, player.bottom, player.floor) == (1, 137, 2)
    assert not game.step("fire", 10).player.jumping


def test_barrels_face_the_way_of_the_floor_that_they_are_on_or_falling_to():
    game, falls = Game(seed=2).start(), 0
    flow = {platform.floor: platform.facing for platform in game.all("Platform")}
    for _ in range(180):
        for barrel in game.step().all("Barrel"):
            assert barrel.facing == flow[barrel.floor]
            falls += barrel.falling
    assert falls


def test_level_two_has_flames_instead_of_barrels():
    game = Game(level=2).start()
    assert sorted(flame.floor for flame in game.all("Flame")) == [2, 3, 4, 5]
    assert not game.all("Barrel")


@pytest.mark.parametrize("index", [0, 3, 5])
def test_a_taken_rivet_leaves_a_gap_that_kills(index):
    game = Game("disable_enemies", level=2).start()
    rivet = game.all("Rivet")[index]
    game.place(rivet.x - 3, rivet.top).step("right", 6)
    assert [(gap.x, gap.floor) for gap in game.all("Gap")] == [(rivet.x, rivet.floor)]
    assert (len(game.all("Rivet")), game.info["score"]) == (7, 100)
    assert game.stop("left", limit=10).player.x == rivet.x
    assert len(game.start().all("Rivet")) == 8


@pytest.mark.parametrize("level", [1, 2])
def test_the_hammer_is_taken_where_it_hangs_and_lasts_as_long_as_reported(level):
    game = Game("disable_enemies", level=level).start()
    (hammer,) = game.all("Hammer")
    player = game.place(hammer.x, 88).step("fire", 4).player
    assert (player.has_hammer, player.floor, game.all("Hammer")) == (1, hammer.floor, [])
    assert game.step(times=int(player.hammer_time) - 1).player.has_hammer
    assert not game.step().player.has_hammer
    assert not game.all("Hammer")


@pytest.mark.parametrize(("mod", "flames"), [("no_barrel", 4), ("disable_enemies", 0)])
def test_modifications_remove_the_enemies_that_they_name(mod, flames):
    game = Game(mod).start()
    assert not any(game.step().all("Barrel") for _ in range(70))
    assert len(game.clear_level().all("Flame")) == flames


def test_unlimited_time_holds_the_bonus():
    assert Game("unlimited_time").start().step(times=70).scene.time == 4600


@pytest.mark.parametrize(("mod", "level"), [("change_level_0", 1), ("change_level_1", 2)])
def test_a_chosen_level_repeats(mod, level):
    game = Game("disable_enemies", mod)
    assert game.scene.level == level
    assert (game.start().clear_level().scene.level, game.info["score"]) == (level, 5000)


@pytest.mark.parametrize("level", [1, 2])
def test_random_start_draws_a_new_place_for_every_level(level):
    game = Game("disable_enemies", "random_start", *["change_level_0"] * (level == 1), level=level).start()
    floors = set()
    for _ in range(20):
        player = game.clear_level().player
        assert player.bottom == dk.LAYOUTS[level - 1].floors[int(player.floor) - 1].surface(int(player.x))
        floors.add(player.floor)
    assert len(floors) >= 5


def test_the_paper_variant_draws_a_new_place_for_every_life_from_the_seed():
    def places(seed):
        game = Game("disable_enemies", variant="paper", seed=seed).start()
        players = [game.player, game.lose_life().start().player, game.lose_life().start().player]
        return [(player.x, player.bottom) for player in players]

    first = places(0)
    assert len({*first, (49, 193)}) == 4
    assert first == places(0) != places(1)


def test_nothing_visible_gives_jumping_away_when_it_is_omitted():
    spec = SPEC.without(["jumping"])
    texts = [*spec.visible(spec.actions), *spec.scene_fields.values(), *spec.modifications.values()]
    for category in spec.categories:
        texts += [category.name, category.description]
        texts += [f"{name} {category.fields[name]}" for name in spec.visible(category.fields)]
    assert not [word for word in spec.skills["jumping"].words if word in " ".join(texts).lower()]
