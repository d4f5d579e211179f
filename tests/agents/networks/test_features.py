import numpy as np
import pytest
from support.toy import SPEC, one_state, random_states

from blendsmith.agents.games.atari.catalogue import CURATED
from blendsmith.agents.games.registry import Setup
from blendsmith.agents.networks.features import ObjectFeatures

features = ObjectFeatures(SPEC)


def test_features_do_not_depend_on_slots_or_on_the_batch():
    states = random_states(0, whole_numbers=False)
    states["objects"][..., [SPEC.columns.index("w"), SPEC.columns.index("h")]] = 0
    shuffled = states | {"objects": states["objects"][:, [0, 3, 1, 2, 5, 4, 6]]}
    np.testing.assert_array_equal(features(shuffled), features(states))
    np.testing.assert_array_equal(features({name: array[:1] for name, array in states.items()}), features(states)[:1])


def test_objects_are_seen_from_the_player():
    def due_to_enemy(x, offset):
        player = ("Player", {"x": x, "y": 5})
        return features(one_state(player, ("Enemy", {"x": x + offset, "y": 6}))) - features(one_state(player))

    np.testing.assert_array_equal(due_to_enemy(3, 2), due_to_enemy(11, 2))
    assert (due_to_enemy(3, 2) != due_to_enemy(3, -2)).any()


@pytest.mark.parametrize("game", CURATED)
def test_every_game_gives_numbers_of_a_modest_size(game):
    setup = Setup.choose(game)
    env, of_game = setup.make(), ObjectFeatures(setup.spec)
    env.reset(seed=100)
    seen = [env.step(action)[0] for action in np.random.default_rng(0).integers(18, size=150)]
    found = of_game({name: np.array([each[name] for each in seen]) for name in seen[0]})
    assert (found.shape, found.dtype) == ((150, of_game.size), np.float32)
    assert np.abs(found).max() < 10
