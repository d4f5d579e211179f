from blendsmith.agents.games.motion import TELEPORT, Tracker
from blendsmith.agents.games.spec import Category, GameSpec

SPEC = GameSpec("toy", ("noop",), (Category("Ball", 2, "A ball.", {"spin": "How it turns."}),), "Ball", (160, 210))


def ball(left, top=50, facing=0):
    return {0: (left, top, 4, 6, facing, 0)}


def fields(tracker, *names):
    return [float(tracker.objects[0, SPEC.columns.index(name)]) for name in names]


def follow(*lefts):
    tracker = Tracker(SPEC)
    for left in lefts:
        tracker.update({} if left is None else ball(left))
    return tracker


def test_a_new_object_is_placed_by_its_centre_and_has_no_motion():
    assert fields(follow(10), *SPEC.columns) == [1, 12, 53, 4, 6, 0, 0, 0, 0, 0, 0, 0]


def test_dx_covers_one_step_and_vx_four():
    assert fields(follow(0, 20, 20, 28, 28, 32), "dx", "vx") == [4, 3]


def test_vertical_motion_is_positive_downward():
    tracker = Tracker(SPEC)
    for top in (50, 50, 50, 50, 58):
        tracker.update(ball(10, top))
    assert fields(tracker, "dy", "vy", "dx") == [8, 2, 0]


def test_a_young_object_has_its_true_speed():
    assert [fields(follow(*range(0, 5 * steps, 5)), "vx") for steps in (2, 3, 4, 5, 6)] == [[5]] * 5


def test_an_object_that_stops_comes_to_rest_and_can_move_again():
    assert fields(follow(0, *[8] * 4), "dx", "vx") == [0, 2]
    assert fields(follow(0, *[8] * 9), "dx", "vx") == [0, 0]
    assert fields(follow(*[8] * 9, 12), "dx", "vx") == [4, 1]


def test_the_row_of_an_object_that_left_is_zero():
    assert not follow(10, 12, None).objects.any()


def test_an_object_that_returns_has_no_motion():
    assert fields(follow(10, 12, None, 16), "present", "dx", "vx") == [1, 0, 0]
    assert fields(follow(*[10] * 9, None, 10), "present") == [1]


def test_an_object_that_respawns_far_away_has_no_motion():
    assert fields(follow(10, 12, 13 + TELEPORT), "dx", "vx", "facing") == [0, 0, 0]


def test_an_object_that_replaces_a_near_one_has_no_motion():
    tracker = follow(10, 12)
    tracker.update(ball(8), replaced=[0, 1])
    assert fields(tracker, "present", "dx", "vx") == [1, 0, 0]


def test_every_object_is_new_after_forgetting():
    tracker = follow(10, 12)
    tracker.forget()
    tracker.update(ball(14))
    assert fields(tracker, "dx", "vx") == [0, 0]


def test_facing_is_the_last_sideways_direction_unless_the_game_gives_it():
    tracker = follow(10, 8, 8)
    assert fields(tracker, "facing") == [-1]
    tracker.update(ball(6, facing=1))
    assert fields(tracker, "facing") == [1]


def test_a_resting_object_still_shows_changes_of_its_other_fields():
    tracker = follow(*[10] * 9)
    tracker.update({0: (10, 50, 4, 6, 0, 7, 3)})
    assert fields(tracker, "value", "spin") == [7, 3]
