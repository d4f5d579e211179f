CLIMB = 1  # the five moves of a goal: labels, not thresholds
LEAP_RIGHT = 2
LEAP_LEFT = 3
STAY = 5
FRUIT_WINDOW = 4
EDGE = 2
TREE_X = 148
DESCENT_X = 153
MONKEY_BLOCK = 12
MONKEY_LANDING = 22
DUCK_GAP = 22
LOW_GAP_MIN = 12
MIDDLE_GAP_MIN = 21
JUMP_GAP_MAX = 30
HOP_GAP = 58
WINDUP_GAP = 45
DROP_WIDTH = 3
DROP_BLOCK = 7
DROP_HEIGHT = 40
DROP_ROOM = 6
NEAR_MONKEY = 32
NEAR_THROWN = 45
NEAR_DROP_Y = 48
DESCEND = 6
GO_BOTTOM = 68
DIP_BOTTOM = 44
RACE_CLIMB = 5.5
CLIMB_MARGIN = 4
HANG_TIME = 11
LEAP_DROP = 80
LEAP_REACH = 18


def _grounded(player):
    return not player.jumping and not player.climbing


def _own_platform(scene, p):
    left = min((f.left for f in scene.all(Platform) if f.top == p.bottom and f.left <= p.x <= f.right), default=16)
    right = max((f.right for f in scene.all(Platform) if f.top == p.bottom and f.left <= p.x <= f.right), default=144)
    return left, right


def _leg(scene, player):
    if scene.level == 1: return _level1(scene, player)
    if scene.level == 2: return _level2(scene, player)
    return _level3(scene, player)


def _goal(scene, p):
    lo, hi, move = _leg(scene, p)
    x = min((c.x for c in scene.all(FallingCoconut) if _coming_down(p, c, 999)), default=0)
    bait = any(any(unsafe_ladder(p, k, c) for k in scene.all(Ladder)) for c in scene.all(FallingCoconut))
    if move == CLIMB and lo - 4 < x <= hi - 4: return x + 4, hi, move
    if move == CLIMB and hi - 4 < x < hi + 4: return lo, x - 4, move
    if move == CLIMB and bait: return lo, lo + 4, STAY
    return lo, hi, move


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


def hold_on_ladder(scene: Scene, p: Player) -> float:
    """Hang while a throw passes overhead, or just below level 1's floor 76 until a monkey has passed that floor."""
    monkey = scene.level == 1 and p.bottom == 84 and _monkey_descending(scene, GO_BOTTOM)
    drop = any(_drop_time(p, c, 42) < HANG_TIME for c in scene.all(FallingCoconut))
    throw = any(p.top - 8 < c.y <= p.top and -4 <= c.x - p.x <= DUCK_GAP + 4 for c in scene.all(ThrownCoconut))
    return p.climbing and (throw or (monkey and not drop))


def goal_right(scene: Scene, player: Player) -> float:
    """The player is grounded, the goal's window lies to the right, and a step that way is safe."""
    lo, hi, move = _goal(scene, player)
    return _grounded(player) and player.x < lo and not _blocked(scene, player, 1)


def goal_left(scene: Scene, player: Player) -> float:
    """The player is grounded, the goal's window lies to the left, and a step that way is safe."""
    lo, hi, move = _goal(scene, player)
    return _grounded(player) and player.x > hi and not _blocked(scene, player, -1)


def at_climb(scene: Scene, p: Player) -> float:
    """The player stands at the foot of the route's ladder, and would not climb into a throw."""
    throw = any(8 < p.bottom - c.y < 32 and -3 <= c.x - p.x <= 2.5 * (p.bottom - c.y) + 2
                for c in scene.all(ThrownCoconut))
    return _at_goal(scene, p, CLIMB) and not throw


def at_hop(scene: Scene, p: Player) -> float:
    """A fruit hangs within a hop overhead, and the falling coconut leaves time for it."""
    fruit = any(abs(f.x - p.x) <= FRUIT_WINDOW and 24 < p.bottom - f.top <= 40 for f in scene.all(Fruit))
    drop = any(_drop_time(p, c, p.top - 26) < HANG_TIME + 4 for c in scene.all(FallingCoconut))
    return _grounded(p) and fruit and not drop


def at_leap_right(scene: Scene, player: Player) -> float:
    """The player stands where the route leaps right, and the leap is safe."""
    return _at_goal(scene, player, LEAP_RIGHT) and _leap_safe(scene, player, 1)


def at_leap_left(scene: Scene, player: Player) -> float:
    """The player stands where the route leaps left, and the leap is safe."""
    return _at_goal(scene, player, LEAP_LEFT) and _leap_safe(scene, player, -1)


def must_clear_delay(scene: Scene, p: Player) -> float:
    """A jump delay is left, a leap comes next, and down would duck rather than descend a ladder."""
    lo, hi, move = _leg(scene, p)
    ladder = any(p.bottom == k.top and -5 <= p.x - k.x <= 6 for k in scene.all(Ladder))
    return _grounded(p) and p.jump_delay > 0 and (move == LEAP_RIGHT or move == LEAP_LEFT) and not ladder


def must_duck(player: Player, coconut: ThrownCoconut) -> float:
    """The player is grounded, and a high coconut is arriving."""
    return _grounded(player) and 16 <= player.bottom - coconut.y < 24 and -4 <= coconut.x - player.x <= DUCK_GAP


def must_jump(p: Player, coconut: ThrownCoconut) -> float:
    """A low or a middle coconut is at the distance from which a jump clears it, allowing for the jump delay."""
    height = p.bottom - coconut.y
    nearest = LOW_GAP_MIN if height < 8 else MIDDLE_GAP_MIN
    return _grounded(p) and 0 < height < 16 and nearest <= coconut.x - p.x <= JUMP_GAP_MAX + 4 * p.jump_delay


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


def _monkey_time(m):
    if m.x >= DESCENT_X and m.vy > 0: return (76 - m.bottom) / 2 + (88 if m.bottom >= 76 else 24)
    inbound = abs(m.bottom - 76) < 2 and m.vy >= 0 and (m.vx < 0 or (m.x <= 112 and m.vx == 0))
    return (m.x - 137) / 0.75 if inbound else 999


def _monkey_descending(scene, limit):
    return any(m.x >= DESCENT_X and m.vy > 0 and DIP_BOTTOM <= m.bottom < limit for m in scene.all(Monkey))


def _level1(scene, p):
    need = max(133 - p.x, 0) * 0.75 + RACE_CLIMB
    if p.bottom == 124 and p.x >= 47 and any(f.x < 50 for f in scene.all(Fruit)): return 47, 54, LEAP_LEFT
    if p.bottom == 124: return 21, 28, CLIMB
    if p.bottom != 76 or all(_monkey_time(m) >= need for m in scene.all(Monkey)): return 133, 140, CLIMB
    if _monkey_descending(scene, 76): return 28, 28, DESCEND
    return 21, 25, STAY


def _level2(scene, p):
    left, right = _own_platform(scene, p)
    if p.bottom == 172: return 20, 40, LEAP_RIGHT
    if p.bottom == 140: return 121, 128, CLIMB
    if p.bottom == 124 and p.x >= 48: return 52, 55, LEAP_LEFT
    if p.bottom == 124: return 25, 32, CLIMB
    if p.bottom == 84: return 117, 124, CLIMB
    if p.bottom == 76 and p.x >= 80: return 84, 87, LEAP_LEFT
    if p.bottom == 76: return 40, 64, LEAP_LEFT
    if p.bottom == 44: return 129, 136, CLIMB
    return right - EDGE, right, LEAP_RIGHT


def _level3(scene, p):
    left, right = _own_platform(scene, p)
    if p.bottom == 172: return 99, 120, LEAP_RIGHT
    if p.bottom in (148, 84) or (p.bottom == 92 and p.x < 60): return right - EDGE, right, LEAP_RIGHT
    if p.bottom == 140: return 95, 104, LEAP_RIGHT
    if p.bottom == 132: return 114, 124, LEAP_RIGHT
    if p.bottom == 108: return 60, 72, LEAP_LEFT
    if p.bottom == 92: return 133, 140, CLIMB
    if p.bottom == 76: return 121, 128, CLIMB
    if p.bottom == 60: return 105, 112, CLIMB
    return left, left + EDGE, LEAP_LEFT


def _drop_time(p, c, y):
    if c.dropping: return (y - c.y) / 4 if under_coconut(p, c) else 999
    return max(p.x - 3 - c.x, 0) + 2 + max(y - 10, 0) / 4


def _leap_safe(scene, p, side):
    drop = any(_coming_down(p, c, LEAP_DROP) and -3 <= side * (c.x - p.x) <= LEAP_REACH
               for c in scene.all(FallingCoconut))
    meet = side < 0 and p.bottom <= 76 and any(not c.dropping and p.x - c.x <= 28 for c in scene.all(FallingCoconut))
    monkey = side > 0 and any(m.x < TREE_X and 0 <= m.x - p.x <= MONKEY_LANDING and -8 <= p.bottom - m.bottom < 25
                              for m in scene.all(Monkey))
    return p.jump_delay <= 0 and not drop and not meet and not monkey


def unsafe_ladder(p: Player, ladder: Ladder, coconut: FallingCoconut) -> float:
    """The player is at the foot or low on this ladder, and the coconut would hit before the climb is over."""
    rest = p.bottom - ladder.top
    here = -3 <= p.x - ladder.x <= 4 and p.bottom <= ladder.bottom and rest > (16 if p.climbing else 0)
    need = (rest - 8) * 0.6 + (CLIMB_MARGIN / 2 if p.climbing else CLIMB_MARGIN)
    return here and _drop_time(p, coconut, ladder.top - 34) < need


def ladder_rush(scene: Scene, p: Player) -> float:
    """In level 1's race, the jump delay lets upright walk on and catch the last ladder at its first pixel."""
    last = p.bottom == 76 and 131 <= p.x < 133 and p.jump_delay > 1.5 and goal_right(scene, p)
    return scene.level == 1 and last


def at_descent(scene: Scene, p: Player) -> float:
    """The player stands where it dips below floor 76, and no coconut is dropping there."""
    drop = any(c.dropping and abs(c.x - p.x) <= DROP_WIDTH and c.y <= p.top + 15 for c in scene.all(FallingCoconut))
    return _at_goal(scene, p, DESCEND) and not drop


def enemy_near(scene: Scene, p: Player) -> float:
    """A monkey, a thrown coconut or the dropping coconut is close."""
    monkey = any(m.x < DESCENT_X and abs(m.bottom - p.bottom) <= 20 and abs(m.x - p.x) <= NEAR_MONKEY
                 for m in scene.all(Monkey))
    throw = any(-4 <= c.x - p.x <= NEAR_THROWN and -8 < p.bottom - c.y < 32 for c in scene.all(ThrownCoconut))
    drop = any(_coming_down(p, c, NEAR_DROP_Y) and abs(c.x - p.x) <= DROP_WIDTH for c in scene.all(FallingCoconut))
    return monkey or throw or drop
