ALIGN = 1  # a climb starts within this distance of a ladder
TOP_FLOOR = 6

# The x of the usual ladder of each floor.
ROUTE_X_2 = 82
ROUTE_X_3 = 90
ROUTE_X_4 = 70
ROUTE_X_5 = 110
ROUTE_X_6 = 78

# Depths of the player's feet below a ladder's top.
HOLD_MIN = 15
HOLD_MAX = 18
RETREAT_MIN = 9

# Distances to barrels that decide whether to wait on a ladder.
PASSED = 8
TOP_RANGE = 42
FOOT_RANGE = 20
FOOT_CLEAR = 10

# Distances to barrels that hand over to the network.
NEAR = 34
NEAR_FADE = 3
BEHIND = 10
FALL_RANGE = 24
FALL_HEIGHT = 32
FALL_BELOW = 4
LADDER_NEAR = 28


def _onward_x(ladder):
    """The x of the usual ladder of the floor that this ladder leads to."""
    if ladder.floor == 1:
        return ROUTE_X_2
    if ladder.floor == 2:
        return ROUTE_X_3
    if ladder.floor == 3:
        return ROUTE_X_4
    if ladder.floor == 4:
        return ROUTE_X_5
    return ROUTE_X_6


def _cost(player, ladder):
    """Pixels to walk to the ladder, climb it, and walk on to the next one."""
    return abs(player.x - ladder.x) + ladder.h + abs(ladder.x - _onward_x(ladder))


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
    """The ladder is on the player's floor, and no other there gives a shorter way onward."""
    best = min((_cost(player, other) for other in scene.all(Ladder) if other.floor == player.floor), default=0)
    return ladder.floor == player.floor and _cost(player, ladder) <= best


def at_ladder(player: Player, ladder: Ladder) -> float:
    """The player is on the ladder or at its foot."""
    return ladder.floor == player.floor and abs(player.x - ladder.x) <= ALIGN


def ladder_to_left(player: Player, ladder: Ladder) -> float:
    """The ladder is too far left to climb."""
    return ladder.x < player.x - ALIGN


def ladder_to_right(player: Player, ladder: Ladder) -> float:
    """The ladder is too far right to climb."""
    return ladder.x > player.x + ALIGN


def at_hold_height(player: Player, ladder: Ladder) -> float:
    """The player is climbing this ladder, just below the reach of barrels on the upper floor."""
    return player.climbing and at_ladder(player, ladder) and HOLD_MIN <= _depth(player, ladder) <= HOLD_MAX


def just_too_high(player: Player, ladder: Ladder) -> float:
    """The player is climbing this ladder, within reach of the upper floor but only a few steps above safety."""
    on_it = player.climbing and at_ladder(player, ladder)
    return on_it and ladder.floor < TOP_FLOOR and RETREAT_MIN <= _depth(player, ladder) < HOLD_MIN


def nearing_top(ladder: Ladder, barrel: Barrel) -> float:
    """The barrel is about to pass the ladder's top, or has not yet cleared it."""
    return barrel.floor == ladder.floor + 1 and -PASSED <= _to_go(barrel, ladder) <= TOP_RANGE


def threat_below(player: Player, barrel: Barrel) -> float:
    """The barrel is about to pass beneath the climbing player, who is still low enough to be hit."""
    coming = barrel.floor == player.floor and -PASSED <= _to_go(barrel, player) <= FOOT_RANGE
    return player.climbing and coming and barrel.bottom - player.bottom < FOOT_CLEAR


def barrel_near(player: Player, barrel: Barrel) -> float:
    """The barrel is close on the floor where the player stands, and has not yet gone by; fades with distance."""
    coming = barrel.floor == player.floor and _to_go(barrel, player) >= -BEHIND
    close = sigmoid((NEAR - abs(player.x - barrel.x)) / NEAR_FADE)
    return not player.climbing and coming and close


def barrel_overhead(player: Player, barrel: Barrel) -> float:
    """The barrel is coming down a ladder or off a floor's end, onto or beside the player."""
    above = -FALL_BELOW <= player.bottom - barrel.bottom <= FALL_HEIGHT
    return barrel.falling and above and abs(player.x - barrel.x) <= FALL_RANGE


def ladder_danger(player: Player, barrel: Barrel) -> float:
    """The player is climbing, and the barrel is close and not yet past at either end of the ladder."""
    at_an_end = barrel.floor == player.floor or barrel.floor == player.floor + 1
    return player.climbing and at_an_end and -PASSED <= _to_go(barrel, player) <= LADDER_NEAR
