"""A good Freeway policy of four rules, and the same mixed with four harmful and four useless ones."""

from ....agents.policy.model import FORMAT_VERSION, Policy, PolicyMeta

_GOOD = """\
0.8 noop_near_lanes(X) :- next_lane(P, C), will_hit(P, C), near_lanes(C).
0.8 noop_middle_lanes(X) :- next_lane(P, C), will_hit(P, C), middle_lanes(C).
0.8 noop_far_lanes(X) :- next_lane(P, C), will_hit(P, C), not near_lanes(C), not middle_lanes(C).
0.5 up_cross(X).
"""
_HARMFUL = """\
0.9 noop_timid(X) :- next_lane(P, C), in_sight(P, C).
0.9 down_flinch(X) :- next_lane(P, C), middle_lanes(C).
0.9 up_rush(X) :- next_lane(P, C), will_hit(P, C).
0.9 noop_rest(X) :- resting(X).
"""
_USELESS = """\
0.4 down_hide(X) :- next_lane(P, C), will_hit(P, C).
0.3 left_stroll(X) :- resting(X).
0.2 fire_peck(X).
0.9 down_lost(X) :- near_lanes(C), middle_lanes(C).
"""
_VALUATIONS = """\
def next_lane(chicken: Chicken, car: Car):
    return chicken.x < 80 and 8 < chicken.y - car.y < 16

def will_hit(chicken: Chicken, car: Car):
    return any(abs(car.x + steps * car.vx - chicken.x) < 10 for steps in (1, 4))

def in_sight(chicken: Chicken, car: Car):
    return abs(car.x - chicken.x) < 40

def near_lanes(car: Car):
    return car.y > 136

def middle_lanes(car: Car):
    return 72 < car.y <= 136

def resting(scene: Scene):
    return scene.step % 16 < 5
"""


def policies() -> tuple[Policy, Policy]:
    meta = PolicyMeta(format_version=FORMAT_VERSION, game="freeway")
    good, mixed = (
        Policy(meta=meta, rules=text, valuations=_VALUATIONS) for text in (_GOOD, _HARMFUL + _USELESS + _GOOD)
    )
    return good, mixed
