STEP = 4
MIN_X = 29
MAX_X = 142
ENTRY_X = 163
SURFACE_Y = 51.5
BOTTOM_Y = 146.5
HOLD_Y = 60
CEILING_Y = 54
ABOVE_LANES_Y = 64
HOME_X = 85
RESERVE = 10
LAST_OXYGEN = 1
PATROL_GAP = 13
PATROL_PASSED = 13
PATROL_SLACK = 6
PATROL_BEHIND = 20
PATROL_Y = 57.5
PICKUP_X = 9
PICKUP_Y = 5
AIM_Y = 4
LEAD = 8
EDGE = 8
CHASED = 8
CHASE_GAP = 20
UNREACHABLE = 999
TOUCH_X = 11
SHARK_HEIGHT = 8
VERTICAL_WEIGHT = 1.5
MOVE_COST = 0.001
THREAT_X = 24
THREAT_Y = 18
REST_Y = 55.5
TOP_UP = 14
PATROL_NEAR = 30
DETOUR = 16
SUB_H = 10
SHOT_H = 6.5
MARGIN = 2
PAD = 2
NOSE = 4
HORIZON = 26
PATIENCE = 0.04
SLIP = 1.5
FAR = 99


def _oxygen(scene):
    return min((bar.value for bar in scene.all(OxygenBar)), default=64)


def _must_surface(scene, player):
    low = _oxygen(scene) <= (TOP_UP if player.y < ABOVE_LANES_Y else RESERVE)
    return scene.divers >= 6 or (scene.divers >= 1 and low)


def _patrol_speed(scene):
    return 2 if scene.level >= 6 else 1


def _patrol_reach(scene):
    steps = 32 if scene.divers >= 6 else (64 - _oxygen(scene)) / 2
    return PATROL_GAP + _patrol_speed(scene) * (steps + PATROL_SLACK)


def _patrol_x(scene):
    # A patrol that is out of sight may enter on the right at any moment.
    return min((patrol.x for patrol in scene.all(SurfaceSubmarine)), default=ENTRY_X)


def _surface_open(scene, player):
    gap = _patrol_x(scene) - player.x
    return scene.level < 3 or _oxygen(scene) <= LAST_OXYGEN or gap < -PATROL_PASSED or gap > _patrol_reach(scene)


def _diver_cost(scene, player, diver):
    # Steps to meet the diver; the last small term breaks ties between lanes.
    approaching = (player.x - diver.x) * diver.facing > 0
    closing = STEP + abs(diver.vx) if approaching else max(0.5, STEP - abs(diver.vx))
    steps_x = max(0, abs(diver.x - player.x) - PICKUP_X) / closing
    steps_y = max(0, abs(diver.y - player.y) - PICKUP_Y) / STEP
    steps = max(steps_x, steps_y)
    meet_x = diver.x + steps * diver.vx
    if (diver.facing > 0 and meet_x > MAX_X + EDGE) or (diver.facing < 0 and meet_x < MIN_X - EDGE):
        return UNREACHABLE
    chased = any(abs(s.y - diver.y) <= 10 and abs(s.x - diver.x) <= CHASE_GAP for s in scene.all(Shark))
    return steps + (CHASED if chased else 0) + diver.y / 1000


def _meeting_x(diver):
    low = MIN_X if diver.facing < 0 else MIN_X + STEP
    high = MAX_X if diver.facing > 0 else MAX_X - STEP
    return clamp(diver.x + diver.vx + LEAD * diver.facing, low, high)


def _hunt_goal(scene, player):
    best = min((_diver_cost(scene, player, d) for d in scene.all(Diver)), default=UNREACHABLE)
    if best >= UNREACHABLE:
        return _rest_goal(scene, player)
    lane = min((d.y for d in scene.all(Diver) if _diver_cost(scene, player, d) <= best + 0.001), default=REST_Y)
    x = min((_meeting_x(d) for d in scene.all(Diver) if abs(d.y - lane) < 1), default=HOME_X)
    y = min((_meeting_y(scene, player, d) for d in scene.all(Diver) if abs(d.y - lane) < 1), default=REST_Y)
    return (x, y)


def _goal(scene, player):
    if not _must_surface(scene, player):
        return _hunt_goal(scene, player)
    if _surface_open(scene, player):
        return (player.x, SURFACE_Y - STEP)
    behind = _patrol_x(scene) + PATROL_BEHIND
    return (behind if behind <= MAX_X else ENTRY_X - _patrol_reach(scene) - PATROL_SLACK, _top_y(scene, player))


def _after_step(player, ux, uy):
    return (clamp(player.x + STEP * ux, MIN_X, MAX_X), clamp(player.y + STEP * uy, SURFACE_Y, BOTTOM_Y))


def _toward(scene, player, ux, uy):
    goal_x, goal_y = _goal(scene, player)
    x, y = _after_step(player, ux, uy)
    gain_x = abs(goal_x - player.x) - abs(goal_x - x)
    gain_y = abs(goal_y - player.y) - abs(goal_y - y)
    return clamp(0.96 + (gain_x + VERTICAL_WEIGHT * gain_y) / 250 - MOVE_COST * (abs(ux) + abs(uy)), 0.5, 1)


def _clear(scene, player, ux, uy):
    x, y = _after_step(player, ux, uy)
    if uy < 0 and y < CEILING_Y and not (_must_surface(scene, player) and _surface_open(scene, player)):
        return 0.02
    top = _top_y(scene, player)
    escape = max(_escape(scene, x, y, _rise(player, y, top, shift)) for shift in (-96, -24, -12, 0, 12, 24))
    sticky = _leg(scene, x, y, x - player.x, y - player.y, 0, 0.5) + SLIP
    room = min(min(escape, sticky), _patrol_room(scene, x, y, uy))
    return 1 / (1 + 0.4 * max(0, MARGIN - room))


def threatening(player: Player, enemy: Shark | Submarine | EnemyMissile) -> float:
    """The enemy is at about the player's depth, and is close now or will be within eight steps."""
    close = any(abs(enemy.x + t * enemy.vx - player.x) <= THREAT_X for t in (0, 4, 8))
    return abs(enemy.y - player.y) <= THREAT_Y and close


def patrol_close(player: Player, patrol: SurfaceSubmarine) -> float:
    """The player is high enough for the patrol to hit, and the patrol is beside it or about to be."""
    return player.y <= PATROL_Y and -PATROL_PASSED <= patrol.x - player.x <= THREAT_X


def last_stretch(scene: Scene, player: Player) -> float:
    """The player must surface and is already above the top lane."""
    return _must_surface(scene, player) and player.y < ABOVE_LANES_Y


def _top_y(scene, player):
    near = any(-PATROL_PASSED - 2 < s.x - player.x < PATROL_NEAR for s in scene.all(SurfaceSubmarine))
    return HOLD_Y if near else REST_Y


def _rest_goal(scene, player):
    x = max((s.x for s in scene.all(SurfaceSubmarine) if s.x - player.x < PATROL_NEAR), default=0)
    return (max(HOME_X, x + PATROL_BEHIND), _top_y(scene, player))


def _meeting_y(scene, player, diver):
    behind = (diver.x - player.x) * diver.facing > STEP
    blocked = any(abs(s.y - diver.y) <= 10 and (s.x - player.x) * diver.facing > -TOUCH_X for s in scene.all(Shark))
    if behind and blocked:
        return diver.y - DETOUR if player.y < diver.y or diver.y > BOTTOM_Y - DETOUR else diver.y + DETOUR
    return min(BOTTOM_Y, clamp(player.y, diver.y - AIM_Y, diver.y + AIM_Y))


def _window(enemy, speed, nose, x, vx, t0, t1):
    # The first and last time in t0..t1 that the enemy is abreast of us, and the least sideways room.
    gap = enemy.x + enemy.facing * (speed + nose) - x
    drift = enemy.facing * speed - vx + 0.01
    centre = -gap / drift
    half = (TOUCH_X + nose + PAD) / abs(drift)
    sideways = abs(gap + drift * clamp(centre, t0, t1)) - TOUCH_X - nose
    return (clamp(centre - half, t0, t1), clamp(centre + half, t0, t1), sideways)


def _depth(y, rise, t):
    return y + clamp(rise, -STEP * t, STEP * t)


def _pass(enemy, speed, nose, height, x, y, vx, rise, t0, t1):
    first, last, sideways = _window(enemy, speed, nose, x, vx, t0, t1)
    before = _depth(y, rise, first) - enemy.y
    after = _depth(y, rise, last) - enemy.y
    gap = max(min(before, after), -max(before, after))
    return max(sideways, max(gap, 0) - height) + PATIENCE * first


def _below_bob(y, rise, phase, t):
    return _depth(y, rise, t) - clamp(2.5 - abs((phase + t + 0.5) % 16 - 8), -5, 2)


def _pass_shark(shark, speed, x, y, vx, rise, t0, t1):
    lane = 73.5 + 24 * ((shark.y - 60) // 24)
    sinking = shark.dy > 0 or (shark.dy == 0 and shark.y < lane)
    phase = 6 + shark.y - lane if sinking else 11 - shark.y + lane
    first, last, sideways = _window(shark, speed, 0, x, vx, t0, t1)
    side = 1 if _below_bob(y - lane, rise, phase, first) > 0 else -1
    gap = min(side * _below_bob(y - lane, rise, phase, first + k * (last - first)) for k in (0, 0.25, 0.5, 0.75, 1))
    return max(sideways, max(gap, 0) - SHARK_HEIGHT) + PATIENCE * first


def _leg(scene, x, y, vx, rise, t0, t1):
    # The least room to any enemy in t0..t1, moving sideways at vx while y changes by rise.
    v = 1.5 + scene.difficulty / 4
    sharks = min((_pass_shark(e, v, x, y, vx, rise, t0, t1) for e in scene.all(Shark)), default=FAR)
    subs = min((_pass(e, v, NOSE, SUB_H, x, y, vx, rise, t0, t1) for e in scene.all(Submarine)), default=FAR)
    shots = min((_pass(e, v + 2.5, 0, SHOT_H, x, y, vx, rise, t0, t1) for e in scene.all(EnemyMissile)), default=FAR)
    return min(sharks, min(subs, shots))


def _run(scene, x, y, vx, rise):
    # Run sideways as far as the wall, then stand there.
    stop = min(HORIZON, (MAX_X - x if vx > 0 else x - MIN_X) / STEP)
    return min(_leg(scene, x, y, vx, rise, 0, stop), _leg(scene, x + vx * stop, y, 0, rise, stop, HORIZON))


def _rise(player, y, top, shift):
    # The change of y, in whole steps, to a gap (shift 12), the next lane (24) or the top (-96).
    target = clamp(73 + 24 * ((player.y - 61) // 24) + shift, top, BOTTOM_Y - 2)
    return 0 if shift == 0 else STEP * ((target - y + 2) // STEP)


def _escape(scene, x, y, rise):
    running = max(_run(scene, x, y, -STEP, rise), _run(scene, x, y, STEP, rise))
    return max(running, _leg(scene, x, y, 0, rise, 0, HORIZON))


def _patrol_room(scene, x, y, uy):
    under = 3 * (y + 2 * min(uy, 0) - PATROL_Y)
    v = _patrol_speed(scene)
    aside = min((max(s.x - 4 * v - x, x - s.x + v) - TOUCH_X for s in scene.all(SurfaceSubmarine)), default=FAR)
    return max(under, aside)


def good_noop(scene: Scene, player: Player) -> float:
    """Staying put leaves a way out and serves the goal."""
    return _clear(scene, player, 0, 0) * _toward(scene, player, 0, 0)


def good_up(scene: Scene, player: Player) -> float:
    """Moving up leaves a way out and serves the goal."""
    return _clear(scene, player, 0, -1) * _toward(scene, player, 0, -1)


def good_down(scene: Scene, player: Player) -> float:
    """Moving down leaves a way out and serves the goal."""
    return _clear(scene, player, 0, 1) * _toward(scene, player, 0, 1)


def good_left(scene: Scene, player: Player) -> float:
    """Moving left leaves a way out and serves the goal."""
    return _clear(scene, player, -1, 0) * _toward(scene, player, -1, 0)


def good_right(scene: Scene, player: Player) -> float:
    """Moving right leaves a way out and serves the goal."""
    return _clear(scene, player, 1, 0) * _toward(scene, player, 1, 0)


def good_upleft(scene: Scene, player: Player) -> float:
    """Moving up and left leaves a way out and serves the goal."""
    return _clear(scene, player, -1, -1) * _toward(scene, player, -1, -1)


def good_upright(scene: Scene, player: Player) -> float:
    """Moving up and right leaves a way out and serves the goal."""
    return _clear(scene, player, 1, -1) * _toward(scene, player, 1, -1)


def good_downleft(scene: Scene, player: Player) -> float:
    """Moving down and left leaves a way out and serves the goal."""
    return _clear(scene, player, -1, 1) * _toward(scene, player, -1, 1)


def good_downright(scene: Scene, player: Player) -> float:
    """Moving down and right leaves a way out and serves the goal."""
    return _clear(scene, player, 1, 1) * _toward(scene, player, 1, 1)
