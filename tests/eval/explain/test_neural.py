import numpy as np
import pytest
import torch
from support.toy import SPEC, random_states

from blendsmith.agents.networks.features import ObjectFeatures
from blendsmith.eval import explain_game
from blendsmith.eval.explain.neural import ADVICE
from blendsmith.eval.explain.screen import empty_screen, pixel_owners


def test_an_object_changes_its_own_features_and_no_others():
    features, states = ObjectFeatures(SPEC), random_states(0, 40, whole_numbers=False)
    owners = features.owners(states["objects"])
    for slot in range(1, len(SPEC.slot_categories)):
        nudged = states["objects"].copy()
        nudged[:, slot, 1:] *= 1.0001
        changed = features(states | {"objects": nudged}) != features(states)
        assert set(owners[changed]) == {slot}
    assert set(owners[features(states | {"scene": states["scene"] + 1}) != features(states)]) == {-1}


@pytest.mark.parametrize("settings", [{}, {"advice": 0}, {"agent": "neural"}])
def test_integrated_gradients_over_objects_add_up_to_the_change_in_probability(make_run, ducker, settings):
    run = make_run(ducker, **settings)
    found, agent = explain_game(run, steps=40), run.actor().agent
    nothing = (torch.zeros(1, size, dtype=torch.float64) for size in (ObjectFeatures(ducker.meta.spec).size, 4))
    actions, parts = found.footage.actions, found.attributions.parts
    change = (
        found.decisions.neural[np.arange(40), actions] - agent.consult_network(*nothing)[0][0, actions].detach().numpy()
    )
    assert np.abs(change).mean() > 0.05
    np.testing.assert_allclose(parts.sum(1), change, atol=0.003)
    assert not parts[:, :ADVICE][found.footage.states["objects"][..., 0] == 0].any()
    assert parts[:, ADVICE].any() == (not settings)


def test_integrated_gradients_over_pixels_add_up_and_lie_on_the_sprites(make_run, crosser):
    run = make_run(crosser, neural="pixels", advise_pixels=False)
    found = explain_game(run, start=30, steps=10)
    pixels, actions, maps = found.footage.states["pixels"], found.footage.actions, found.attributions.maps
    empty = run.actor().agent.network(torch.from_numpy(empty_screen(pixels)), torch.float32)[0].softmax(1)
    change = (found.decisions.neural - empty.detach().numpy())[np.arange(10), actions]
    assert np.abs(maps.sum((1, 2)) - change).sum() < 0.05 * np.abs(change).sum()
    assert found.completeness_gap < 0.05
    np.testing.assert_allclose(found.attributions.parts.sum(1), maps.sum((1, 2)), atol=1e-5)
    on_objects = pixel_owners(crosser.meta.spec, found.footage.states["objects"][0], pixels.shape[1:]) >= 0
    assert np.abs(maps[0][on_objects]).mean() > 3 * np.abs(maps[0][~on_objects]).mean()


def test_the_two_rankings_are_merged_by_beta(make_run, ducker):
    found = explain_game(make_run(ducker), steps=60)
    beta, (logic, neural, merged) = found.decisions.beta, found.relevance
    assert beta.min() < 0.01 < 0.99 < beta.max()
    np.testing.assert_allclose(merged[beta < 0.01], logic[beta < 0.01], atol=0.01)
    np.testing.assert_allclose(merged[beta > 0.99], neural[beta > 0.99], atol=0.01)
    assert np.abs(logic - neural).max() > 0.2


def test_the_advice_to_a_network_on_pixels_has_a_part_of_its_own(make_run, crosser):
    found = explain_game(make_run(crosser, neural="pixels"), start=30, steps=4)
    assert found.completeness_gap < 0.05
    assert np.abs(found.attributions.parts[:, ADVICE]).mean() > 0.1
