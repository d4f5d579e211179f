STEP = 4
TOP_LANE = 73.5
WORK_OFFSET = 3.5
SHARK_RX = 12.5
SHARK_RY = 8
SUB_RX = 14
SUB_RY = 10
MISSILE_RX = 12
MISSILE_RY = 6.5
PATROL_RX = 13
LOW_OXYGEN = 9
REFILL_STEPS = 37
WAIT_Y = 60
PASS_UNDER_X = 118
STANDOFF = 32
ON_LINE = 5
LEFT_EDGE = 36
RIGHT_EDGE = 130
TURN_COST = 10
Y_DEAD_ZONE = 1.6
X_DEAD_ZONE = 4
Y_LOSS = 0.012
X_LOSS = 0.008
AIM_SLACK = 0.1
NEAR_X = 18
NEAR_Y = 13
NEVER = 999
HORIZON = 5
DISCOUNT = 0.6
STEADY = 0.25
CATCH_BONUS = 0.06
ROAM = 80
HUNT_SPEED = 11


def _lane(thing):
    return TOP_LANE + 24 * ((thing.y - 60) // 24)


def _safety(scene, player, mx, my):
    """Chance to survive the move, begun 0 to 2 frames late, times the worth of its best follow-up (fx, fy)."""
    ly = clamp(player.dy, -1, 1) if abs(player.dy) > 1 else 0
    x, y, v = _diver_track(scene, player)
    now = sum(max(0.75 * 0.25 ** lag, 0.06) * _step_risk(scene, player, mx, my, ly, lag) for lag in (0, 1, 2))
    straight = max(_plan(scene, player, mx, my, ly, 0, fy, x, y, v) for fy in (-12, -8, -4, 0, 4, 8, 12))
    side = max(max(_plan(scene, player, mx, my, ly, fx, fy, x, y, v) for fy in (-16, -8, 0, 8, 16)) for fx in (-1, 1))
    return (1 - now) * max(straight, side)


def _oxygen(scene):
    return min((bar.value for bar in scene.all(OxygenBar)), default=64)


def _must_go_up(scene):
    return scene.divers >= 6 or (scene.divers >= 1 and _oxygen(scene) <= LOW_OXYGEN)


def _surface_clear(scene, player):
    """The patrol cannot reach us during a refill here. An absent one may enter on the right at any time."""
    patrol = min((p.x for p in scene.all(SurfaceSubmarine)), default=163)
    reach = PATROL_RX + REFILL_STEPS * (2 if scene.level >= 5 else 1)
    return scene.level <= 1 or _oxygen(scene) <= 1 or patrol < player.x - 12 or patrol > player.x + reach


def _surface_goal(scene, player):
    patrol = min((p.x for p in scene.all(SurfaceSubmarine)), default=163)
    clear = _surface_clear(scene, player)
    x = player.x if clear else (patrol + 22 if patrol < PASS_UNDER_X else LEFT_EDGE)
    return x, (45 if clear or player.y > WAIT_Y + 10 else WAIT_Y)


def _diver_cost(scene, player, diver):
    """Steps to reach the diver; over NEVER / 2 if he will be out of range by then."""
    v = diver.facing * clamp(abs(diver.vx), _speed(scene) / 2, _speed(scene))
    closing = STEP + abs(v) if (player.x - diver.x) * v > 0 else max(STEP - abs(v), 0.5)
    across = max(abs(diver.x - player.x) - 10, 0) / closing
    climb = max(abs(diver.y - player.y) - 5, 0) / STEP
    gone = (diver.x + v * max(across, climb) - 84) * diver.facing > _roam(scene) + 12
    return NEVER / 2 + 1 + climb if gone else max(across, climb) + min(across, climb) / 4


def _enemy_cost(scene, player, enemy):
    leaving = (enemy.x - 84) * enemy.facing > min(59, 80 - 5 * _speed(scene))
    turn = 0 if (enemy.x - player.x) * player.facing > 0 else TURN_COST
    return NEVER if leaving else abs(_lane(enemy) - WORK_OFFSET - player.y) + 0.1 * abs(enemy.x - player.x) + turn


def _hunt_goal(scene, player):
    """The work line of the handiest enemy, turning to face it once there; else the nearest corridor."""
    best = min((_enemy_cost(scene, player, e) for e in scene.all(Shark | Submarine)), default=NEVER) + 0.001
    prey = min((e.x for e in scene.all(Shark | Submarine) if _enemy_cost(scene, player, e) <= best), default=84)
    lane = min((_lane(e) for e in scene.all(Shark | Submarine) if _enemy_cost(scene, player, e) <= best), default=0)
    line = lane - WORK_OFFSET - (2 if any(abs(s.y - lane) < 1 for s in scene.all(Submarine)) else 0)
    aim = player.x if (prey - player.x) * player.facing > 0 else player.x - 2 * STEP * player.facing
    x = aim if abs(line - player.y) <= ON_LINE else 84 + clamp(player.x - 84, -_roam(scene) / 2, _roam(scene) / 2)
    hunting = best < NEVER and _speed(scene) < HUNT_SPEED
    return (x if hunting else 84), (line if hunting else 85.5 + 24 * clamp((player.y - TOP_LANE) // 24, 0, 2))


def _entry_x(scene, player, x, y):
    """Until we are on the line y, shifts x out of that lane's slow wave to a spot from which to shoot it."""
    low = min((e.x for e in scene.all(Shark | Submarine) if abs(e.y - y) < 9), default=NEVER) - STANDOFF
    high = max((e.x for e in scene.all(Shark | Submarine) if abs(e.y - y) < 9), default=-NEVER) + STANDOFF
    use_low = high > RIGHT_EDGE + STEP or (low >= LEFT_EDGE - STEP and player.x < (low + high) / 2)
    return (low if use_low else high) if low < x < high and abs(y - player.y) > ON_LINE and _speed(scene) < 8 else x


def _goal(scene, player):
    """The surface, else a diver, else a place to hunt or wait; the faster the waves, the nearer the middle."""
    up_x, up_y = _surface_goal(scene, player)
    cost, diver_x, diver_y, v = _target(scene, player)
    hunt_x, hunt_y = _hunt_goal(scene, player)
    meet = diver_x + v * max((abs(diver_y - player.y) - 5) / STEP, 1) if cost < NEVER / 2 else 84
    y = diver_y + 1.5 - WORK_OFFSET if cost < NEVER else hunt_y
    x = up_x if _must_go_up(scene) else _entry_x(scene, player, meet if cost < NEVER else hunt_x, y)
    roam = 60 if _must_go_up(scene) and player.y <= WAIT_Y + 10 else _roam(scene)
    return clamp(x, 84 - roam, 84 + roam), (up_y if _must_go_up(scene) else y)


def _pull(offset, move, dead_zone, loss):
    return 1 - loss * abs(move - (0 if abs(offset) <= dead_zone else (1 if offset > 0 else -1)))


def _shot(scene, player, side):
    seen = any((e.facing != side or 8 <= e.x + 2 * e.vx <= 160) and (e.x - player.x) * side > 0
               and abs(player.y - e.y + 2) <= 4 + min(AIM_SLACK * abs(e.x - player.x), 6)
               for e in scene.all(Shark | Submarine))
    return seen or any(d.facing == -side and abs(d.y - 2 - player.y) <= 5 for d in scene.all(Diver))


def shot_left(scene: Scene, player: Player) -> float:
    """A torpedo fired to the left is likely to hit."""
    return _shot(scene, player, -1)


def shot_right(scene: Scene, player: Player) -> float:
    """A torpedo fired to the right is likely to hit."""
    return _shot(scene, player, 1)


def shot_ahead(scene: Scene, player: Player) -> float:
    """A torpedo fired the way the player faces is likely to hit."""
    return _shot(scene, player, player.facing)


def danger_near(player: Player, threat: Shark | Submarine | EnemyMissile | SurfaceSubmarine) -> float:
    """The threat is at about our depth, and beside us now or within three steps."""
    return abs(threat.y - player.y) <= NEAR_Y and any(abs(threat.x + t * threat.vx - player.x) <= NEAR_X
                                                      for t in (0, 3))


def _speed(scene):
    return 1.5 + scene.difficulty / 4


def _roam(scene):
    return clamp(ROAM - 3.3 * _speed(scene), 22, 47)


def _bob(scene):
    way = sum(clamp(s.dy, -1, 1) for s in scene.all(Shark))
    return clamp(way, -1, 1) if way != 0 else (1 if any(s.y - _lane(s) < -1.5 for s in scene.all(Shark)) else -1)


def _y_at(thing, bob, t):
    ahead = thing.y - _lane(thing) + bob * t
    return _lane(thing) + clamp(max(min(ahead, 5 - ahead), -11 - ahead), -5, 2)


def _meeting(gap, drift, reach, span):
    rate = drift if abs(drift) > 0.1 else 0.1
    return max(-gap / rate - reach / abs(rate), 0), min(-gap / rate + reach / abs(rate), span)


def _hit(thing, v, bob, rx, ry, x, y, vx, dy, start, span, rise, sink):
    """Chance to touch the thing on one leg; each sticky frame puts us `rise` pixels higher or `sink` lower."""
    enter, leave = _meeting(thing.x + v * start - x, v - vx, rx, span)
    first = y + clamp(dy, -STEP * enter, STEP * enter) - _y_at(thing, bob, start + enter)
    last = y + clamp(dy, -STEP * leave, STEP * leave) - _y_at(thing, bob, start + leave)
    room = max(min(first, last), -max(first, last)) - ry
    slip = 0.25 ** (max(room, 0) / (rise if first > 0 else sink)) * DISCOUNT ** clamp(enter - abs(dy) / STEP, 0, span)
    touch = (0.8 + 0.03 * clamp(-room, 0, 6)) * 0.85 ** min(enter, span)
    return 0 if enter > leave else (0.8 * slip if room > 0 else touch)


def _danger(scene, x, y, vx, dy, start, span, rise, sink):
    v = _speed(scene)
    bob = _bob(scene)
    sharks = max((_hit(s, s.facing * v, bob, SHARK_RX, SHARK_RY, x, y, vx, dy, start, span, rise, sink)
                  for s in scene.all(Shark)), default=0)
    subs = max((_hit(s, s.facing * v, 0, SUB_RX, SUB_RY, x, y, vx, dy, start, span, rise, sink)
                for s in scene.all(Submarine)), default=0)
    missiles = max((_hit(m, clamp(NEVER * m.facing + m.vx, -1, 1) * (v + 2.5), 0, MISSILE_RX, MISSILE_RY,
                         x, y, vx, dy, start, span, rise, sink) for m in scene.all(EnemyMissile)), default=0)
    patrol = max((_hit(p, -2 if scene.level >= 6 else -1, 0, PATROL_RX, 8, x, y, vx, dy, start, span, rise, sink)
                  for p in scene.all(SurfaceSubmarine)), default=0)
    return max(max(sharks, subs), max(missiles, patrol))


def _step_risk(scene, player, mx, my, ly, lag):
    x = clamp(player.x + (mx if lag == 0 else lag * player.dx / STEP), 29, 142)
    y = min(player.y + (my if lag == 0 else lag * ly), 146.5)
    vx = clamp(x + STEP * mx, 29, 142) - x
    return _danger(scene, x, y, vx, min(STEP * my, 146.5 - y), max(lag, 1) / 4, 1 - max(lag, 1) / 4, STEADY, STEADY)


def _catch(gap, drift, offset, dy, span):
    enter, leave = _meeting(gap, drift, 9, span)
    first = offset + clamp(dy, -STEP * enter, STEP * enter)
    last = offset + clamp(dy, -STEP * leave, STEP * leave)
    return 0.9 ** min(enter, span) if enter <= leave and min(first, last) <= 6.5 and max(first, last) >= -6.5 else 0


def _plan(scene, player, mx, my, ly, fx, fy, diver_x, diver_y, diver_v):
    x = clamp(player.x + STEP * mx, 29, 142)
    y = min(player.y + STEP * my, 146.5)
    vx = (clamp(x + STEP * fx * HORIZON, 29, 142) - x) / HORIZON
    dy = clamp(y + fy, min(y, 56.5), 146.5) - y
    way = clamp(dy, -1, 1)
    rise = max(max(my - ly, way - my), max(-way, STEADY))
    sink = max(max(ly - my, my - way), max(way, STEADY))
    caught = max(_catch(diver_x - player.x, diver_v - STEP * mx, player.y - diver_y, STEP * my, 1),
                 0.9 * _catch(diver_x + diver_v - x, diver_v - vx, y - diver_y, dy, HORIZON))
    return (1 - _danger(scene, x, y, vx, dy, 1, HORIZON, rise, sink)) * (1 + CATCH_BONUS * caught)


def _rating(scene, player, mx, my):
    x, y = _goal(scene, player)
    pull = _pull(y - player.y, my, Y_DEAD_ZONE, Y_LOSS) * _pull(x - player.x, mx, X_DEAD_ZONE, X_LOSS)
    barred = my < 0 and player.y < WAIT_Y and not (_must_go_up(scene) and _surface_clear(scene, player))
    return 0 if barred else pull * (0.03 + 0.8 * _safety(scene, player, mx, my))


def _target(scene, player):
    best = min((_diver_cost(scene, player, d) for d in scene.all(Diver)), default=NEVER) + 0.001
    y = min((d.y for d in scene.all(Diver) if _diver_cost(scene, player, d) <= best), default=NEVER)
    x = sum(d.x for d in scene.all(Diver) if d.y == y)
    v = sum(d.facing * clamp(abs(d.vx), _speed(scene) / 2, _speed(scene)) for d in scene.all(Diver) if d.y == y)
    return best, x, y, v


def _diver_track(scene, player):
    cost, x, y, v = _target(scene, player)
    way = 1 if v > 0 else -1
    lead = min((abs(x - s.x) for s in scene.all(Shark) if abs(s.y - y) < 9 and (x - s.x) * way > 0), default=NEVER) - 4
    chased = lead < min((player.x - x) * way - 9, 2 * _speed(scene))
    return (x - way * lead if chased else x), (NEVER if _must_go_up(scene) else y), way * _speed(scene) if chased else v


def good_stay(scene: Scene, player: Player) -> float:
    """How safe and useful it is not to move."""
    return _rating(scene, player, 0, 0)


def good_up(scene: Scene, player: Player) -> float:
    """How safe and useful it is to move up."""
    return _rating(scene, player, 0, -1)


def good_down(scene: Scene, player: Player) -> float:
    """How safe and useful it is to move down."""
    return _rating(scene, player, 0, 1)


def good_left(scene: Scene, player: Player) -> float:
    """How safe and useful it is to move left."""
    return _rating(scene, player, -1, 0)


def good_right(scene: Scene, player: Player) -> float:
    """How safe and useful it is to move right."""
    return _rating(scene, player, 1, 0)


def good_upleft(scene: Scene, player: Player) -> float:
    """How safe and useful it is to move up and left."""
    return _rating(scene, player, -1, -1)


def good_upright(scene: Scene, player: Player) -> float:
    """How safe and useful it is to move up and right."""
    return _rating(scene, player, 1, -1)


def good_downleft(scene: Scene, player: Player) -> float:
    """How safe and useful it is to move down and left."""
    return _rating(scene, player, -1, 1)


def good_downright(scene: Scene, player: Player) -> float:
    """How safe and useful it is to move down and right."""
    return _rating(scene, player, 1, 1)
