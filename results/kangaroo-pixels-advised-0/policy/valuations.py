CLIMB = 1  # the five moves of a goal: labels, not thresholds
LEAP_RIGHT = 2
LEAP_LEFT = 3
HOP = 4
STAY = 5
FRUIT_RANGE = 40
FRUIT_WINDOW = 4
FARM_TIME = 900
EDGE = 2
TREE_X = 148
DESCENT_X = 153
MONKEY_BLOCK = 12
MONKEY_CLOSE = 9
MONKEY_LANDING = 22
DUCK_GAP = 22
LOW_GAP_MIN = 12
MIDDLE_GAP_MIN = 21
JUMP_GAP_MAX = 30
HOP_GAP = 48
WINDUP_GAP = 45
DROP_WIDTH = 4
DROP_BLOCK = 8
DROP_HEIGHT = 40
DROP_ROOM = 6
NEAR_MONKEY = 32
NEAR_THROWN = 45
NEAR_DROP_X = 8
NEAR_DROP_Y = 48


def _grounded(player):
    return not player.jumping and not player.climbing


def _own_platform(scene, p):
    left = min((f.left for f in scene.all(Platform) if f.top == p.bottom and f.left <= p.x <= f.right), default=16)
    right = max((f.right for f in scene.all(Platform) if f.top == p.bottom and f.left <= p.x <= f.right), default=144)
    return left, right


def _level2_lower(player):
    if player.bottom == 172: return 20, 40, LEAP_RIGHT
    if player.bottom == 164: return 40, 52, LEAP_RIGHT
    if player.bottom == 156: return 68, 80, LEAP_RIGHT
    if player.bottom == 148: return 96, 108, LEAP_RIGHT
    if player.bottom == 140: return 121, 128, CLIMB
    if player.x >= 48: return 52, 56, LEAP_LEFT
    return 25, 32, CLIMB


def _level2_upper(player):
    if player.bottom == 108: return 45, 48, LEAP_RIGHT
    if player.bottom == 100: return 73, 76, LEAP_RIGHT
    if player.bottom == 92: return 101, 104, LEAP_RIGHT
    if player.bottom == 84: return 117, 124, CLIMB
    if player.bottom == 76 and player.x >= 80: return 84, 88, LEAP_LEFT
    if player.bottom == 76: return 40, 64, LEAP_LEFT
    if player.bottom == 68: return 53, 56, LEAP_RIGHT
    if player.bottom == 60: return 81, 84, LEAP_RIGHT
    if player.bottom == 52: return 109, 112, LEAP_RIGHT
    return 129, 136, CLIMB


def _level3_lower(player):
    if player.bottom == 172: return 99, 120, LEAP_RIGHT
    if player.bottom == 164: return 107, 113, LEAP_LEFT
    if player.bottom == 156: return 83, 88, LEAP_LEFT
    if player.bottom == 148: return 77, 80, LEAP_RIGHT
    if player.bottom == 140 and player.x < 60: return 37, 44, CLIMB
    if player.bottom == 140: return 95, 104, LEAP_RIGHT
    if player.bottom == 132: return 114, 124, LEAP_RIGHT
    if player.bottom == 124: return 123, 126, LEAP_LEFT
    return 99, 104, LEAP_LEFT


def _level3_upper(player):
    if player.bottom == 108: return 60, 72, LEAP_LEFT
    if player.bottom == 100: return 47, 52, LEAP_LEFT
    if player.bottom == 92 and player.x < 60: return 41, 44, LEAP_RIGHT
    if player.bottom == 84: return 64, 72, LEAP_RIGHT
    if player.bottom == 92: return 133, 140, CLIMB
    if player.bottom == 76: return 121, 128, CLIMB
    if player.bottom == 60: return 105, 112, CLIMB
    if player.bottom == 52: return 75, 81, LEAP_LEFT
    if player.bottom == 44: return 69, 73, LEAP_RIGHT
    return 79, 88, LEAP_RIGHT


def _leg(scene, player):
    if scene.level == 1 and player.bottom == 124: return 21, 28, CLIMB
    if scene.level == 1: return 133, 140, CLIMB
    if scene.level == 2 and player.bottom >= 124: return _level2_lower(player)
    if scene.level == 2: return _level2_upper(player)
    if player.bottom >= 116: return _level3_lower(player)
    return _level3_upper(player)


def _fruit_gap(player, fruit, left, right):
    reachable = left <= fruit.x <= right and player.bottom - 40 <= fruit.top < player.bottom
    return abs(fruit.x - player.x) if reachable else 999


def _fruit_goal(scene, player):
    left, right = _own_platform(scene, player)
    gap = min((_fruit_gap(player, f, left, right) for f in scene.all(Fruit)), default=999)
    x = min((f.x for f in scene.all(Fruit) if _fruit_gap(player, f, left, right) == gap), default=0)
    high = any(f.x == x and player.bottom - 40 <= f.top < player.bottom - 24 for f in scene.all(Fruit))
    return gap, max(x - FRUIT_WINDOW, left + EDGE), min(x + FRUIT_WINDOW, right - EDGE), (HOP if high else STAY)


def _goal(scene, player):
    gap, lo, hi, move = _fruit_goal(scene, player)
    bell_floor = scene.level == 1 and player.bottom == 76
    if gap <= FRUIT_RANGE: return lo, hi, move
    if bell_floor and any(b.ringing for b in scene.all(Bell)): return 62, 67, STAY
    if bell_floor and scene.time >= FARM_TIME and any(b.value > 0 for b in scene.all(Bell)): return 92, 97, HOP
    return _leg(scene, player)


def _at_goal(scene, player, wanted):
    lo, hi, move = _goal(scene, player)
    return _grounded(player) and lo <= player.x <= hi and move == wanted


def _monkey_ahead(player, monkey, side, reach):
    overlap = monkey.top < player.bottom and monkey.bottom > player.top
    return monkey.x < TREE_X and overlap and 0 <= side * (monkey.x - player.x) <= reach


def _coming_down(player, coconut, height):
    return coconut.dropping and player.top - height <= coconut.y <= player.top + 7


def _blocked(scene, p, side):
    left, right = _own_platform(scene, p)
    edge = (side > 0 and p.x + EDGE > right) or (side < 0 and p.x - EDGE < left)
    monkey = any(_monkey_ahead(p, m, side, MONKEY_BLOCK) for m in scene.all(Monkey))
    drop = any(_coming_down(p, c, DROP_HEIGHT) and 1 <= side * (c.x - p.x) <= DROP_BLOCK
               for c in scene.all(FallingCoconut))
    return edge or monkey or drop


def _escape_side(scene, player, coconut):
    left, right = _own_platform(scene, player)
    threat = _grounded(player) and _coming_down(player, coconut, DROP_HEIGHT) and under_coconut(player, coconut)
    room_left = coconut.x - DROP_ROOM >= max(left, 20)
    if threat and coconut.x + DROP_ROOM <= min(right, 140) and (coconut.x <= player.x or not room_left): return 1
    return -1 if threat and room_left else 0


def airborne(player: Player) -> float:
    """The player is in a jump."""
    return player.jumping


def flying_right(scene: Scene, player: Player) -> float:
    """The player is in a leap to the right."""
    return player.jumping and player.facing > 0 and (scene.last_action == "right" or scene.last_action == "upright")


def flying_left(scene: Scene, player: Player) -> float:
    """The player is in a leap to the left."""
    return player.jumping and player.facing < 0 and (scene.last_action == "left" or scene.last_action == "upleft")


def on_ladder(player: Player) -> float:
    """The player is climbing."""
    return player.climbing


def hold_on_ladder(scene: Scene, player: Player) -> float:
    """Wait just below level 1's floor 76, so that a descending monkey passes it instead of stopping there."""
    below = scene.level == 1 and player.climbing and player.bottom == 84
    monkey = any(m.x >= DESCENT_X and m.bottom < 76 for m in scene.all(Monkey))
    drop = any(c.x <= player.x + DROP_WIDTH and c.y <= player.top + 7 for c in scene.all(FallingCoconut))
    return below and monkey and not drop and not any(b.value > 0 for b in scene.all(Bell))


def goal_right(scene: Scene, player: Player) -> float:
    """The player is grounded, and the goal's window lies to the right."""
    lo, hi, move = _goal(scene, player)
    return _grounded(player) and player.x < lo


def goal_left(scene: Scene, player: Player) -> float:
    """The player is grounded, and the goal's window lies to the left."""
    lo, hi, move = _goal(scene, player)
    return _grounded(player) and player.x > hi


def at_climb(scene: Scene, player: Player) -> float:
    """The player stands at the foot of the route's ladder."""
    return _at_goal(scene, player, CLIMB)


def at_hop(scene: Scene, player: Player) -> float:
    """The player stands under the fruit or the bell that it wants."""
    return _at_goal(scene, player, HOP)


def at_leap_right(scene: Scene, player: Player) -> float:
    """The player stands where the route leaps right, and can jump at once."""
    return _at_goal(scene, player, LEAP_RIGHT) and player.jump_delay <= 0


def at_leap_left(scene: Scene, player: Player) -> float:
    """The player stands where the route leaps left, and can jump at once."""
    return _at_goal(scene, player, LEAP_LEFT) and player.jump_delay <= 0


def must_clear_delay(scene: Scene, player: Player) -> float:
    """A jump delay is left from a climb, and the goal or a monkey on this floor may call for a jump."""
    lo, hi, move = _goal(scene, player)
    monkey = any(m.x < DESCENT_X and abs(m.bottom - player.bottom) < 2 for m in scene.all(Monkey))
    return _grounded(player) and player.jump_delay > 0 and (move != CLIMB or monkey)


def at_ladder_top(player: Player, ladder: Ladder) -> float:
    """Down might descend this ladder instead of ducking."""
    return player.bottom == ladder.top and -5 <= player.x - ladder.x <= 6


def blocked_right(scene: Scene, player: Player) -> float:
    """An edge, a monkey or the dropping coconut makes a step to the right unsafe."""
    return _blocked(scene, player, 1)


def blocked_left(scene: Scene, player: Player) -> float:
    """An edge, a monkey or the dropping coconut makes a step to the left unsafe."""
    return _blocked(scene, player, -1)


def must_duck(player: Player, coconut: ThrownCoconut) -> float:
    """The player is grounded, and a high coconut is arriving."""
    return _grounded(player) and 16 <= player.bottom - coconut.y < 24 and -4 <= coconut.x - player.x <= DUCK_GAP


def must_jump(player: Player, coconut: ThrownCoconut) -> float:
    """A low or a middle coconut is at the distance from which a jump straight up clears it."""
    height = player.bottom - coconut.y
    nearest = LOW_GAP_MIN if height < 8 else MIDDLE_GAP_MIN
    return _grounded(player) and 0 < height < 16 and nearest <= coconut.x - player.x <= JUMP_GAP_MAX


def throw_coming(scene: Scene, player: Player) -> float:
    """A throw could arrive during a hop."""
    flying = any(-3 <= c.x - player.x <= HOP_GAP and 0 < player.bottom - c.y < 40 for c in scene.all(ThrownCoconut))
    return flying or any(m.throwing and abs(m.bottom - player.bottom) < 2 and 0 <= m.x - player.x <= WINDUP_GAP
                         for m in scene.all(Monkey))


def under_coconut(player: Player, coconut: FallingCoconut) -> float:
    """The coconut is dropping in the player's column and has not yet passed."""
    return coconut.dropping and abs(coconut.x - player.x) <= DROP_WIDTH and coconut.y <= player.top + 7


def escape_right(scene: Scene, player: Player, coconut: FallingCoconut) -> float:
    """The dropping coconut is about to hit, and right is the way out."""
    return _escape_side(scene, player, coconut) > 0


def escape_left(scene: Scene, player: Player, coconut: FallingCoconut) -> float:
    """The dropping coconut is about to hit, and left is the way out."""
    return _escape_side(scene, player, coconut) < 0


def monkey_too_close(player: Player, monkey: Monkey) -> float:
    """The player is grounded, and a monkey on the right is about to touch it."""
    return _grounded(player) and _monkey_ahead(player, monkey, 1, MONKEY_CLOSE)


def monkey_at_landing(player: Player, monkey: Monkey) -> float:
    """A leap to the right would end at or beside this monkey."""
    return monkey.x < TREE_X and 0 <= monkey.x - player.x <= MONKEY_LANDING and -8 <= player.bottom - monkey.bottom < 25


def monkey_near(player: Player, monkey: Monkey) -> float:
    """A monkey is close at about the player's height; the value fades with distance."""
    level = monkey.x < DESCENT_X and abs(monkey.bottom - player.bottom) <= 20
    return level and sigmoid((NEAR_MONKEY - abs(monkey.x - player.x)) / 3)


def thrown_near(player: Player, coconut: ThrownCoconut) -> float:
    """A thrown coconut is approaching at about the player's height; the value fades with distance."""
    gap = coconut.x - player.x
    return gap >= -4 and -8 < player.bottom - coconut.y < 32 and sigmoid((NEAR_THROWN - gap) / 4)


def falling_near(player: Player, coconut: FallingCoconut) -> float:
    """The dropping coconut is close above the player."""
    return _coming_down(player, coconut, NEAR_DROP_Y) and abs(coconut.x - player.x) <= NEAR_DROP_X
