import gymnasium as gym
import pytest

from blendsmith.agents import declare
from blendsmith.agents.games.registry import Setup
from blendsmith.authoring.prompting.starter import starter_facts


def starter(setup, omitted=()):
    return "\n".join(starter_facts(setup, setup.spec.without(omitted)))


def test_it_tells_what_moves_the_player_and_what_costs_a_life(corridor):
    text = starter(corridor)
    assert "observed in 3,6" in text
    assert "With `left`: the Player moved left; its `x` fell by up to about 2 a step." in text
    assert "With `noop`, `down`: no steady effect" in text
    assert "some Rock had just come into contact" in text
    assert starter(corridor) == text


def test_an_omitted_skill_is_neither_tried_nor_named(corridor):
    assert "down" not in starter(corridor, ["ducking"])


@pytest.mark.parametrize(
    ("game", "facts"),
    [
        ("pong", ["`downrightfire`: the Player moved up", "Ball vanished at about that time, last seen at `x` = 15"]),
        ("spaceinvaders", ["`downleftfire`: a new Bullet often appeared", "some Alien vanished", "began at 3"]),
    ],
)
def test_it_finds_what_an_actions_name_does_not_tell(game, facts):
    text = starter(Setup.choose(game))
    assert [fact for fact in facts if fact not in text] == []


def test_it_serves_an_environment_that_is_not_atari():
    def see(cell, _):
        return {"Walker": {"x": cell % 4, "y": cell // 4}}

    setup = declare(
        "lake",
        lambda: gym.make("FrozenLake-v1", desc=["SFFF", "FFFF", "FFFF", "FFFG"], is_slippery=False),
        actions=["west", "south", "east", "north"],
        objects=["Walker"],
        see=see,
        x_range=(0, 3),
        y_range=(0, 3),
    )
    text = starter(setup)
    assert "With `east`: the Walker's `x` rose by up to about 1 a step." in text
    assert "With `north`: the Walker's `y` fell" in text
