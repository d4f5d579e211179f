import numpy as np
import pytest

from blendsmith.eval import explain_game
from blendsmith.eval.explain.removals import NOT_REMOVED, faithfulness


@pytest.mark.parametrize(
    ("settings", "steps"),
    [(None, 120), ({}, 120), ({"agent": "neural"}, 120), ({"agent": "neural", "neural": "pixels"}, 30)],
)
def test_removing_the_top_object_changes_the_decision_more_often_than_a_random_one(make_run, crosser, settings, steps):
    found = explain_game(crosser if settings is None else make_run(crosser, **settings), steps=steps).faithfulness
    assert found.best_possible >= found.top_ranked > 1.5 * found.random > 0


def test_only_the_object_that_a_decision_hinges_on_changes_it(ducker):
    found = explain_game(ducker)
    ducking = found.footage.actions == 3
    assert ducking.any()
    assert (found.without[ducking, :2] == [NOT_REMOVED, 3]).all()
    assert np.isin(found.without[ducking, 2], [1, 2]).all()


def test_steps_with_nothing_to_choose_from_are_not_counted():
    without = np.array([[-1, 1, 0, 0, 0], [-1, 0, 1, -1, -1], [-1, 1, -1, -1, -1], [-1, 0, 0, 0, 0]])
    assert faithfulness(without, np.zeros(4, int), np.tile([9, 5, 1, 1, 1], (4, 1))) == (3, 1, 0.75, 2)
