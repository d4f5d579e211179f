"""What holds for every game."""

import random
import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from ale_py import ALEInterface, roms
from gymnasium.utils.env_checker import check_env, data_equivalence

from blendsmith.agents.games.atari import env as atari
from blendsmith.agents.games.atari.catalogue import CURATED
from blendsmith.agents.games.registry import Setup, find_game

every_game = pytest.mark.parametrize("game", CURATED)
SEED = 0
BRIEFS = Path(__file__).parents[3] / "prompts" / "briefs"


@cache
def environment(game):
    return Setup.choose(game).make()


def random_actions(count):
    """Each is held for a few steps, so that the player gets somewhere."""
    return np.random.default_rng(0).integers(18, size=count).repeat(4)[:count]


@cache
def whole_game(game):
    env = environment(game)
    env.reset(seed=SEED)
    steps = []
    for action in random_actions(atari.MAX_FRAMES // atari.FRAME_SKIP):
        steps.append(env.step(action))
        if steps[-1][2]:
            break
    return env.noops, steps


@every_game
@pytest.mark.parametrize("pixels", [False, True], ids=["objects", "pixels"])
def test_a_game_is_a_valid_gymnasium_environment(game, pixels):
    check_env(Setup.choose(game).make(pixels=True) if pixels else environment(game), skip_render_check=True)


@every_game
def test_a_seed_gives_one_game_whatever_was_played_before_or_beside_it(game):
    _, expected = whole_game(game)
    env, neighbour = Setup.choose(game).make(), environment(game)
    neighbour.reset(seed=SEED + 1)
    env.reset(seed=SEED)
    for action, step in zip(random_actions(300), expected, strict=False):
        neighbour.step(17 - action)
        assert data_equivalence(env.step(action), step, exact=True)


@pytest.mark.parametrize(("game", "mod"), [(game, mod) for game in CURATED for mod in find_game(game).modifications])
def test_a_seed_gives_one_game_under_each_modification(game, mod):
    env = Setup.choose(game, mods=[mod]).make()

    def play(global_seed):
        random.seed(global_seed)
        env.reset(seed=SEED)
        return [env.step(action) for action in random_actions(90)], env.get_ram(), env.render()

    assert data_equivalence(play(1), play(2), exact=True)


@every_game
def test_present_objects_overlap_the_screen_and_empty_rows_are_zero(game):
    spec = find_game(game)
    rows = np.concatenate([observation["objects"] for observation, *_ in whole_game(game)[1]])
    present = rows[:, 0] == 1
    assert not rows[~present].any()
    _, x, y, w, h = rows[present, :5].T
    assert ((x + w / 2 > 0) & (x - w / 2 < spec.size[0]) & (y + h / 2 > 0) & (y - h / 2 < spec.size[1])).all()
    assert set(rows[:, spec.columns.index("facing")]) <= {-1, 0, 1}


@every_game
def test_the_controlled_object_is_present_whenever_the_game_is_in_play(game):
    slot = find_game(game).controlled_slot
    present = [observation["objects"][slot, 0] for observation, *_, info in whole_game(game)[1] if info["in_play"]]
    assert present and all(present)


@every_game
def test_a_trace_replays_to_the_same_score_on_a_bare_emulator(game):
    noops, steps = whole_game(game)
    ale = ALEInterface()
    ale.setInt("random_seed", SEED)
    ale.setFloat("repeat_action_probability", 0.25)
    ale.loadROM(str(roms.get_rom_path(environment(game).rom)))
    ale.reset_game()
    frames = [0] * noops + [info["action"] for *_, info in steps for _ in range(4)]
    assert sum(map(ale.act, frames)) == steps[-1][4]["score"] == sum(reward for _, reward, *_ in steps)
    assert noops <= 30 and ale.game_over()
    assert steps[-1][2:4] == (True, False)


@every_game
def test_a_game_is_truncated_at_the_frame_limit(game, monkeypatch):
    monkeypatch.setattr(atari, "MAX_FRAMES", 101)
    env = environment(game)
    env.reset(seed=SEED)
    endings = [env.step(0)[2:4] for _ in range(env.noops, 101, 4)]
    assert endings == [(False, False)] * (len(endings) - 1) + [(False, True)]


@pytest.mark.parametrize("action", [-1, 18])
def test_an_action_that_does_not_exist_is_refused(action):
    env = environment("freeway")
    env.reset(seed=2**40)
    with pytest.raises(ValueError, match=f"from 0 to 17, not {action}"):
        env.step(action)


@pytest.mark.parametrize(("game", "digits"), [("kangaroo", (39, 40)), ("donkeykong", (7, 8))])
def test_a_score_that_rolls_over_keeps_counting(game, digits):
    env = environment(game)
    env.reset(seed=SEED)

    def step_with_display(*values):
        for address, value in zip(digits, values, strict=True):
            env.set_ram(address, value)
        _, reward, *_, info = env.step(0)
        return reward, info["score"]

    assert step_with_display(0x99, 0x99) == (999_900, 999_900)
    assert step_with_display(0x00, 0x01) == (200, 1_000_100)


@every_game
def test_only_the_facts_of_a_skill_give_it_away(game):
    spec = find_game(game)
    lines = (BRIEFS / f"{game}.md").read_text().splitlines()
    assert lines and all(line.startswith("- ") for line in lines)
    assert set(re.findall(r"^- \[(\w+)\]", "\n".join(lines), re.MULTILINE)) == set(spec.skills)
    for name, skill in spec.skills.items():
        shown = [line for line in lines if not line.startswith(f"- [{name}]")]
        shown += [text for field, text in spec.scene_fields.items() if field not in skill.fields]
        for category in spec.categories:
            if category.name not in skill.categories:
                shown += [category.name, category.description]
                shown += [text for field, text in category.fields.items() if field not in skill.fields]
        assert [text for text in shown if any(word in text.lower() for word in skill.words)] == []
