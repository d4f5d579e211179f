ALIGN = 1  # a climb starts within this distance of a ladder
TOP_FLOOR = 6

# The x of the usual ladder of each floor.
ROUTE_X_2 = 82
ROUTE_X_3 = 90
ROUTE_X_4 = 70
ROUTE_X_5 = 110
ROUTE_X_6 = 78
PASSED = 8

# Distances to barrels that hand over to the network.
NEAR = 16
NEAR_FADE = 3
BEHIND = 10
FALL_RANGE = 14
FALL_HEIGHT = 32
FALL_BELOW = 4
# Layout and speeds.
LEFT_END = 36
RIGHT_END = 124
FLOOR_5_Y = 81
FLOOR_1_Y = 193
FLOOR_GAP = 28
SLOPE = 12
ROLL_SPEED = 2
FALL_SPEED = 4
FLOOR_STEPS = 49.5  # a barrel's steps for one floor and the drop at its end
PACE = 0.75  # the player's steps for one pixel
NEVER = 999

# A barrel's reach.
TOUCH_STEPS = 3.5
JUST_PASSED = -0.5
FOOT_SAFE = 9
TOP_SAFE = 15
LAST_RISE = 4
KEEP_BACK = 11
WALK_MARGIN = 0.2
GO_MARGIN = 1
UP_MERIT = 1000
DOWN_MERIT = 500
ONWARD_WEIGHT = 2

# Do not arrive at a ladder just as a barrel may come down it, unless the bonus has fallen to PATIENCE.
DROP_BEFORE = 15
DROP_AFTER = 4
PATIENCE = 3500
REST_DEPTH = 16
FOOT_SOON = 10
SIDE = 8
SIDE_BAND = 0.5
ASIDE_HORIZON = 22
ASIDE_GRACE = 3
ASIDE_LOW = 5
RETURN_STEPS = 13.5
HOLD_FLOOR = 4  # the floor from which the long crossing starts
CLEARED = 6  # the climb may go on once a barrel is this far past the ladder's top
STEP_OFF = 3  # pixels below a ladder's top at which to start steering
TURN_BACK = 1.5  # steps that may be lost before a crossing is given up
DESPERATE = 3000  # from this bonus down, risk staying on the ladder to catch a short gap
GAMBLE_SPAN = 13  # a gap that is longer by more steps than this can be caught from beside the ladder


def _onward_x(ladder):
    """The x of the usual ladder of the floor that this ladder leads to."""
    if ladder.floor <= 2:
        return ROUTE_X_2 if ladder.floor == 1 else ROUTE_X_3
    return ROUTE_X_4 if ladder.floor == 3 else (ROUTE_X_5 if ladder.floor == 4 else ROUTE_X_6)


def _cost(player, ladder):
    """Pixels to the ladder and on to the next one; the exposed second walk counts extra."""
    return abs(player.x - ladder.x) + ONWARD_WEIGHT * abs(ladder.x - _onward_x(ladder))


def _depth(player, ladder):
    """How far the player's feet are below the ladder's top."""
    return player.bottom - ladder.top


def _to_go(barrel, thing):
    """How far the barrel has yet to roll to reach the thing's x; negative once it has gone by."""
    return (thing.x - barrel.x) * barrel.facing


def is_climbing(player: Player) -> float:
    """The player is between the two ends of a ladder."""
    return player.climbing


def holds_hammer(player: Player) -> float:
    """The player holds the hammer, and so cannot climb."""
    return player.has_hammer


def target_ladder(scene: Scene, player: Player, ladder: Ladder) -> float:
    """The player is on a floor, and this is the best ladder to leave it by."""
    best = max((_merit(scene, player, other) for other in scene.all(Ladder)), default=0)
    return not player.climbing and _merit(scene, player, ladder) >= best - 0.01


def at_ladder(player: Player, ladder: Ladder) -> float:
    """The player is on the ladder or at its foot."""
    return ladder.floor == player.floor and abs(player.x - ladder.x) <= ALIGN


def barrel_near(player: Player, barrel: Barrel) -> float:
    """The barrel is close on the floor where the player stands, and has not yet gone by; fades with distance."""
    coming = barrel.floor == player.floor and _to_go(barrel, player) >= -BEHIND
    close = sigmoid((NEAR - abs(player.x - barrel.x)) / NEAR_FADE)
    return not player.climbing and coming and close


def barrel_overhead(player: Player, barrel: Barrel) -> float:
    """The barrel is coming down a ladder or off a floor's end, onto or beside the player."""
    above = -FALL_BELOW <= player.bottom - barrel.bottom <= FALL_HEIGHT
    return barrel.falling and above and abs(player.x - barrel.x) <= FALL_RANGE


def _way(floor):
    """The direction in which barrels roll on the floor."""
    return 1 if floor in (2, 4, 6) else -1


def _rolled(floor, x):
    """How far x is from the upstream end of the floor."""
    return x - LEFT_END if _way(floor) > 0 else RIGHT_END - x


def _eta(barrel, floor, x):
    """Steps until the barrel reaches x on the floor, if it takes no further ladder."""
    rolled = _rolled(barrel.floor, barrel.x)
    ground = min(FLOOR_5_Y + FLOOR_GAP * (5 - barrel.floor) + rolled / SLOPE, FLOOR_1_Y)
    fall = max(ground - barrel.bottom, 0) / FALL_SPEED if barrel.falling else 0
    return fall + (barrel.floor - floor) * FLOOR_STEPS + (_rolled(floor, x) - rolled) / ROLL_SPEED


def _due(barrel, floor, mark, passed):
    """The barrel is not yet `passed` pixels beyond the mark on the floor."""
    return barrel.floor > floor or (barrel.floor == floor and (mark - barrel.x) * _way(floor) > -passed)


def _first(scene, floor, x, mark, passed):
    """Steps until the first barrel that is still due at the mark reaches x on the floor."""
    return min((_eta(b, floor, x) for b in scene.all(Barrel) if _due(b, floor, mark, passed)), default=NEVER)


def _walk(start, end):
    """Pixels to walk from start until a ladder at end can be used."""
    return max(abs(start - end) - ALIGN, 0)


def _height(player, ladder):
    """How far the player has climbed the ladder."""
    return ladder.bottom - player.bottom if player.climbing else 0


def _merit(scene, player, ladder):
    """Rank a ladder: up in time, then down in time, then the least late."""
    leads_up = ladder.floor == player.floor
    rise = (LAST_RISE if ladder.floor == TOP_FLOOR else FOOT_SAFE) if leads_up else TOP_SAFE
    steps = (_walk(player.x, ladder.x) + rise) * PACE
    slack = _first(scene, player.floor, ladder.x, player.x, PASSED) - TOUCH_STEPS - steps
    in_time = (UP_MERIT if leads_up else DOWN_MERIT) - _cost(player, ladder)
    merit = in_time if slack >= WALK_MARGIN else slack
    return merit if leads_up or ladder.floor == player.floor - 1 else -NEVER


def _drop_risk(scene, ladder, steps, spare):
    """There is bonus enough to wait, and a barrel may come down floor 5's ladder before the player is past it."""
    exposed = any(
        _due(b, TOP_FLOOR, ROUTE_X_5, JUST_PASSED) and -DROP_BEFORE <= _eta(b, TOP_FLOOR, ROUTE_X_5) - steps <= spare
        for b in scene.all(Barrel)
    )
    return ladder.floor == HOLD_FLOOR and scene.time > PATIENCE and exposed


def _side_x(ladder):
    """The waiting spot, just upstream of the ladder's foot."""
    return ladder.x - _way(ladder.floor) * (SIDE + SIDE_BAND)


def _rest_depth(scene, player, ladder):
    """How far below the top to rest; higher on a short ladder when a barrel is about to pass the foot."""
    foot = _first(scene, ladder.floor, ladder.x, player.x, PASSED)
    top = _first(scene, ladder.floor + 1, ladder.x, player.x, PASSED)
    return min(REST_DEPTH, ladder.h - FOOT_SAFE - 1) if foot <= FOOT_SOON and foot < top else REST_DEPTH


def _off_goal(scene, player, ladder):
    """Pixels still to walk to the ladder (its right half on floor 4) or its waiting spot; positive is rightward."""
    aside = wait_aside(scene, player, ladder)
    shift = SIDE_BAND if ladder.floor == HOLD_FLOOR else 0
    goal = _side_x(ladder) if aside else ladder.x + shift
    band = SIDE_BAND if aside else ALIGN - shift
    return goal - clamp(goal, player.x - band, player.x + band)


def way_open(scene: Scene, player: Player, ladder: Ladder) -> float:
    """There is time to climb this ladder, cross the floor above and get safely up the next ladder."""
    upper = ladder.floor + 1
    onward = _onward_x(ladder)
    mark = clamp(player.x, ladder.x - ALIGN, ladder.x + ALIGN)
    steps = (_walk(player.x, ladder.x) + ladder.h - _height(player, ladder) + _walk(mark, onward)) * PACE
    rise = LAST_RISE if upper == TOP_FLOOR else FOOT_SAFE
    slack = _first(scene, upper, onward, mark, CLEARED) - TOUCH_STEPS - steps - rise * PACE
    return slack >= GO_MARGIN and not _drop_risk(scene, ladder, steps, DROP_AFTER)


def wait_aside(scene: Scene, player: Player, ladder: Ladder) -> float:
    """A barrel will soon pass the ladder's top, and there is time to wait for it beside the foot and get back."""
    top = _first(scene, ladder.floor + 1, ladder.x, ladder.x, JUST_PASSED)
    foot = _first(scene, ladder.floor, ladder.x, player.x, PASSED)
    height = _height(player, ladder)
    in_time = height < ASIDE_LOW or (height + abs(player.x - _side_x(ladder))) * PACE <= top + ASIDE_GRACE
    worth_it = top <= ASIDE_HORIZON and foot - TOUCH_STEPS - top >= RETURN_STEPS
    stay = _hold_ladder(scene, ladder, top) or way_open(scene, player, ladder)
    return ladder.floor == player.floor and worth_it and in_time and not stay


def below_rest(scene: Scene, player: Player, ladder: Ladder) -> float:
    """The player is lower on the ladder than the resting height."""
    return _depth(player, ladder) > _rest_depth(scene, player, ladder)


def above_rest(scene: Scene, player: Player, ladder: Ladder) -> float:
    """The player is higher on the ladder than the resting height."""
    return _depth(player, ladder) < _rest_depth(scene, player, ladder) - 1


def at_top(player: Player, ladder: Ladder) -> float:
    """The player stands at the ladder's top."""
    return ladder.floor == player.floor - 1 and abs(player.x - ladder.x) <= ALIGN


def goal_to_left(scene: Scene, player: Player, ladder: Ladder) -> float:
    """The ladder, or its waiting spot when that is wanted, is to the left."""
    return _off_goal(scene, player, ladder) < 0


def goal_to_right(scene: Scene, player: Player, ladder: Ladder) -> float:
    """The ladder, or its waiting spot when that is wanted, is to the right."""
    return _off_goal(scene, player, ladder) > 0


def flows_right(player: Player) -> float:
    """Barrels roll rightward on the player's floor."""
    return _way(player.floor) > 0


def falling_on(player: Player, barrel: Barrel) -> float:
    """The barrel is coming down within reach of the standing player, who can still get upstream of it."""
    downstream = (player.x - barrel.x) * _way(player.floor)
    return not player.climbing and barrel.falling and barrel.floor == player.floor and -SIDE < downstream <= ALIGN


def blocks_left(player: Player, barrel: Barrel) -> float:
    """The barrel is just left of the player, and has yet to roll clear."""
    return barrel.floor == player.floor and _way(player.floor) < 0 and 0 < player.x - barrel.x <= KEEP_BACK


def blocks_right(player: Player, barrel: Barrel) -> float:
    """The barrel is just right of the player, and has yet to roll clear."""
    return barrel.floor == player.floor and _way(player.floor) > 0 and 0 < barrel.x - player.x <= KEEP_BACK


def _hold_ladder(scene, ladder, top):
    """Stay on the ladder for a quick start: a gap follows this barrel, and the one ahead keeps it from coming down."""
    last = not any(b.floor == TOP_FLOOR for b in scene.all(Barrel))
    shielded = any(b.floor == HOLD_FLOOR and _eta(b, HOLD_FLOOR, RIGHT_END) > top for b in scene.all(Barrel))
    next_spawn = min((_eta(b, 1, LEFT_END) for b in scene.all(Barrel)), default=0)
    gamble = scene.time <= DESPERATE and 0 < next_spawn - top <= GAMBLE_SPAN
    return ladder.floor == HOLD_FLOOR and last and (shielded or gamble)


def near_top(player: Player, ladder: Ladder) -> float:
    """The player is about to finish climbing this ladder onto another floor."""
    return player.climbing and at_ladder(player, ladder) and ladder.floor < TOP_FLOOR and (
        _depth(player, ladder) <= STEP_OFF)


def drop_ahead(scene: Scene, player: Player, ladder: Ladder) -> float:
    """Walking on from this ladder's top would bring the player under a barrel that may come down."""
    steps = _walk(player.x, ROUTE_X_5) * PACE
    return _drop_risk(scene, ladder, steps, DROP_AFTER - TURN_BACK)
