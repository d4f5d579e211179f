import numpy as np
import pytest

from blendsmith.agents.games.atari.adapter import ACTIONS
from blendsmith.agents.games.registry import Setup, find_game

SPEC = find_game("freeway")
CARS = list(SPEC.slots(["Car"]))


def watch(steps, action="noop", mods=()):
    """Each field as an array [steps, slots], and the score."""
    env = Setup.choose("freeway", mods=mods).make()
    env.reset(seed=0)
    results = [env.step(ACTIONS.index(action)) for _ in range(steps)]
    objects = np.array([observation["objects"] for observation, *_ in results])
    return dict(zip(SPEC.columns, objects.transpose(2, 0, 1), strict=True)), results[-1][4]["score"]


def test_cars_keep_the_lanes_directions_and_speeds_of_the_brief():
    fields, _ = watch(200)
    assert fields["present"].all()
    assert (fields["y"][:, CARS] == np.arange(32, 177, 16)).all()
    speeds = np.array([-0.8, -1, -4 / 3, -2, -4, 4, 2, 4 / 3, 1, 0.8])
    assert fields["dx"][:, CARS].mean(0) == pytest.approx(speeds, rel=0.05)
    assert (fields["facing"][:, CARS] == np.sign(speeds)).all()


def test_walking_up_moves_only_the_left_chicken_and_scores():
    fields, score = watch(200, "up")
    assert (fields["x"][:, :2] == (47, 111)).all()
    assert (fields["y"][:, 1] == 191).all()
    assert fields["dy"][:, 0].min() == -4
    assert score > 0


def test_stop_all_cars_parks_them():
    assert not watch(30, mods=["stop_all_cars"])[0]["dx"][:, CARS].any()


def test_stop_random_car_slows_the_traffic():
    assert 0 < abs(watch(100, mods=["stop_random_car"])[0]["dx"][:, CARS]).mean() < 0.8


def test_align_all_cars_gives_them_one_speed():
    speeds = abs(watch(100, mods=["align_all_cars"])[0]["dx"][:, CARS]).mean(0)
    assert speeds == pytest.approx([2.4] * 10, abs=0.3)
