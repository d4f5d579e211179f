from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from support.corridor import PAUSE, policy

from blendsmith.eval import evaluate, explain_game


def test_it_is_the_game_that_eval_plays_with_that_seed(make_run, ducker):
    run = make_run(ducker)
    (episode,), found = evaluate(run, episodes=1, seed=3).episodes, explain_game(run, seed=3)
    assert found.footage.actions.tolist() == episode.actions
    assert (found.footage.scores[-1], found.footage.game_over) == (episode.score, True)
    np.testing.assert_allclose(found.decisions.beta, episode.notes)


def test_a_window_holds_the_states_and_frames_of_its_steps(ducker):
    whole, part = explain_game(ducker).footage, explain_game(ducker, start=30, steps=20).footage
    np.testing.assert_array_equal(part.states["objects"], whole.states["objects"][30:50])
    drawn = [np.array(Image.open(BytesIO(frame)))[10, :, 0].argmax() for frame in part.frames]
    assert (drawn, part.start, part.game_over) == (part.states["objects"][:, 0, 1].tolist(), 30, False)


def test_a_death_is_the_last_step_in_play_and_a_window_can_lead_up_to_it():
    whole = explain_game(policy())
    counted = np.flatnonzero(whole.footage.life_lost)
    assert whole.deaths == [(step - PAUSE, "hit by Rock") for step in counted]
    second = explain_game(policy(), death=2, steps=15)
    assert [second.footage.start + death.step for death in second.deaths] == [whole.deaths[1].step]
    assert second.footage.start + 14 == counted[1]


@pytest.mark.parametrize("start", [0, 2])
def test_a_window_that_begins_after_the_mishap_does_not_place_the_death(start):
    hit = explain_game(policy()).deaths[0].step
    found = explain_game(policy(), start=hit + start, steps=10)
    assert [death.step for death in found.deaths] == ([] if start else [0])


def test_a_counter_that_drops_during_play_is_its_own_death():
    footage = explain_game(policy()).footage
    never_paused = replace(footage, in_play=np.ones(len(footage), bool))
    assert [death.step for death in never_paused.deaths(policy().program)] == np.flatnonzero(footage.life_lost).tolist()
