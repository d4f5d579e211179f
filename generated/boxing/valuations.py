AIM_Y = 15
Y_TOL = 2
HIT_MIN_Y = 11
REACH = 34
AIM_X = 13
MIN_X = 15
RING_TOP = 62
RING_BOTTOM = 150
ARM_READY = 6
ARM_COMMIT = 40
NEAR = 40
FIRE_MIN_Y = 5
FIRE_MAX_Y = 26
GUARD_Y = 9
STACK_Y = 24
ENGAGE_X = 34
SAFE_X = 33
ARM_STUNNED = 41
ARM_HELPLESS = 16
ARM_SPEED = 32
WALK_SPEED = 4
PUNCH_STEPS = 1.75
SIDE_LEAD = 2.5


def _fire_held(scene):
    straight = scene.last_action == "fire" or scene.last_action == "leftfire" or scene.last_action == "rightfire"
    rising = scene.last_action == "upfire" or scene.last_action == "upleftfire" or scene.last_action == "uprightfire"
    sinking = scene.last_action == "downleftfire" or scene.last_action == "downrightfire"
    return straight or rising or sinking or scene.last_action == "downfire"


def enemy_right(player: Player, enemy: Enemy) -> float:
    """The enemy is to the right of the player."""
    return enemy.x > player.x


def too_far(player: Player, enemy: Enemy) -> float:
    """There is room to close in horizontally."""
    return abs(enemy.x - player.x) > AIM_X


def stacked(player: Player, enemy: Enemy) -> float:
    """One boxer is over the other, so that their bodies block lining up."""
    return abs(enemy.x - player.x) < MIN_X and abs(enemy.y - player.y) > STACK_Y


def in_reach(player: Player, enemy: Enemy) -> float:
    """A punch thrown while advancing would reach the enemy."""
    return abs(enemy.x - player.x) <= REACH


def near(player: Player, enemy: Enemy) -> float:
    """The boxers are close enough to trade blows; the value fades with distance."""
    return sigmoid((NEAR - hypot(enemy.x - player.x, enemy.y - player.y)) / 3)


def _stunned(boxer):
    return boxer.left_arm_length == ARM_STUNNED and boxer.right_arm_length == ARM_STUNNED


def _flying(enemy):
    return _stunned(enemy) and abs(enemy.dy) > WALK_SPEED


def _walk(enemy):
    return 0 if _stunned(enemy) or abs(enemy.dy) > WALK_SPEED else enemy.dy


def _arm(player, side):
    return player.right_arm_length if side > 0 else player.left_arm_length


def _side(scene, player, enemy):
    if _flying(enemy):
        return 1 if enemy.dy > 0 else -1
    if _fire_held(scene) or _stunned(enemy):
        return 1 if enemy.y > player.y else -1
    side = 1 if enemy.y + SIDE_LEAD * _walk(enemy) > player.y else -1
    if enemy.y - HIT_MIN_Y <= RING_TOP:
        return -1
    if enemy.y + HIT_MIN_Y >= RING_BOTTOM:
        return 1
    if _arm(player, side) > ARM_HELPLESS and _arm(player, -side) <= ARM_READY:
        return -side
    return side


def _impact_y(scene, player, enemy, side):
    if _flying(enemy):
        return clamp(player.y + side * AIM_Y, RING_TOP, RING_BOTTOM)
    spent = _arm(player, side) / ARM_SPEED if _fire_held(scene) else 0
    lead = max(PUNCH_STEPS - spent, 0.25)
    return clamp(enemy.y + lead * _walk(enemy), RING_TOP, RING_BOTTOM)


def _engaged(scene, player, enemy):
    close = abs(enemy.x - player.x) <= ENGAGE_X
    in_band = abs(enemy.y - player.y) >= GUARD_Y and abs(enemy.x - player.x) <= REACH
    return close or in_band or _fire_held(scene) or _stunned(enemy)


def _goal_y(scene, player, enemy):
    side = _side(scene, player, enemy)
    armed = _arm(player, side) <= ARM_READY or _fire_held(scene) or _stunned(enemy)
    if armed and _engaged(scene, player, enemy):
        return _impact_y(scene, player, enemy, side) - side * AIM_Y
    return enemy.y + _walk(enemy)


def goal_above(scene: Scene, player: Player, enemy: Enemy) -> float:
    """The place to guard or punch from is higher up."""
    return player.y - _goal_y(scene, player, enemy) > Y_TOL


def goal_below(scene: Scene, player: Player, enemy: Enemy) -> float:
    """The place to guard or punch from is lower down."""
    return _goal_y(scene, player, enemy) - player.y > Y_TOL


def will_land(scene: Scene, player: Player, enemy: Enemy) -> float:
    """A punch begun now uses the proper arm, and the player can line it up before it arrives."""
    side = _side(scene, player, enemy)
    gap = side * (_impact_y(scene, player, enemy, side) - player.y)
    drift = enemy.dy / 2 if _flying(enemy) else 0
    crossed = side * (enemy.y + drift - player.y) > 0
    return crossed and FIRE_MIN_Y <= gap <= FIRE_MAX_Y and _engaged(scene, player, enemy)


def arm_free(scene: Scene, player: Player, enemy: Enemy) -> float:
    """The punching arm is back, or its punch is still on the way out."""
    arm = _arm(player, _side(scene, player, enemy))
    return arm <= ARM_READY or (_fire_held(scene) and arm < ARM_COMMIT)


def exposed(scene: Scene, player: Player, enemy: Enemy) -> float:
    """The enemy can hit the player, whose arm on that side is not back yet."""
    open_head = abs(enemy.y - player.y) >= GUARD_Y and abs(enemy.x - player.x) < SAFE_X
    return open_head and _arm(player, enemy.y - player.y) > ARM_READY and not _fire_held(scene)


def helpless(enemy: Enemy) -> float:
    """The enemy is stunned, or has neither arm ready."""
    return min(enemy.left_arm_length, enemy.right_arm_length) > ARM_HELPLESS


def enemy_left(player: Player, enemy: Enemy) -> float:
    """The enemy is not to the right of the player."""
    return enemy.x <= player.x
